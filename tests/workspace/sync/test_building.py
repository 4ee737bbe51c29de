import json
import shutil
from pathlib import Path

import pytest
import yaml
from host_rights import allowed
from inline_snapshot import snapshot

CLAUDE = Path(".claude/agents/scout.md")
SCOUT = "name: scout\ndescription: Finds things.\ntools: [read, search]\nbriefing: Look.\n"
HOSTS_FILES = {
    ".claude/agents/team/odd name.md": "\ufeff---\r\nname: a\r\n# mine\r\ndescription: One: two\r\ntools: Read, Bash\r\n---\r\nA.",
    ".github/agents/b.md": "---\ndescription: B\ntools: [read, shell]\n---\nB.",
    ".github/chatmodes/c.chatmode.md": "C.",
    ".opencode/agent/x/d.md": "---\npermission: {bash: ask}\n---\nD.",
    ".gemini/agents/e.md": "---\nname: e\ndescription: E\ntools: [read_file, run_shell_command]\n---\nE.",
    ".gemini/agents/dead.md": "---\nname: dead\ndescription: Z\nversion: 1\n---\nZ.",
    ".codex/agents/f.toml": "name = 'f'\ndescription = 'F'\ndeveloper_instructions = 'F.'",
    ".well-known/agent-card.json": '{"name": "G", "url": "https://g.example", "skills": []}',
    "crew/config/agents.yaml": "h: {role: R, goal: G, backstory: B}",
}


def files(root=Path()):
    return {str(path): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def statuses(result):
    return result.status, [row["status"] for row in result.json]


@pytest.fixture
def build(cli, write):
    """Builds `agents`, which holds one descriptor, for Claude."""
    write("agents/scout.yaml", SCOUT)
    return lambda *flags: cli(
        "build", "agents", "--target", "claude", "--out", ".", "--json", *flags
    )


@pytest.fixture
def adopted(cli, write):
    """A repository with every host's files, imported. Gives those files as they were."""
    for name, text in HOSTS_FILES.items():
        write(name, text.encode())
    before = files()
    assert cli("import", ".").status == 0
    return before


def test_a_build_writes_once_and_then_changes_nothing(build):
    (row,) = build().json
    assert row == snapshot(
        {
            "agent_id": "scout",
            "target": "claude",
            "path": ".claude/agents/scout.md",
            "changed": True,
            "losses": [],
            "status": "written",
            "error": None,
            "diff": None,
        }
    )
    assert CLAUDE.read_text() == snapshot("""\
---
name: "scout"
description: "Finds things."
tools: "Read, Grep, Glob"
---

Look.
""")
    before = files()
    assert (statuses(build()), statuses(build("--check"))) == ((0, ["unchanged"]),) * 2
    assert files() == before


def test_check_shows_drift_and_writes_nothing(build):
    assert statuses(build("--check")) == (1, ["stale"])
    build()
    edit("agents/scout.yaml", "Look.", "Look twice.")
    before, result = files(), build("--check")
    assert (result.status, result.json[0]["changed"], files()) == (1, True, before)
    assert "-Look.\n+Look twice." in result.json[0]["diff"]


def test_an_edited_or_unknown_file_needs_force(build, write):
    write(CLAUDE, "My notes.")
    assert (statuses(build()), CLAUDE.read_text()) == ((1, ["refused"]), "My notes.")
    assert statuses(build("--force")) == (0, ["written"])
    edit(CLAUDE, "Look.", "Mine.")
    assert "import --update" in build().json[0]["error"]
    assert "Mine." in CLAUDE.read_text()


def test_a_comment_added_by_hand_is_kept_and_still_counts_as_an_edit(build):
    build()
    edit(CLAUDE, "tools:", "# why\ntools:")
    assert statuses(build()) == (0, ["unchanged"])
    edit("agents/scout.yaml", "Look.", "New.")
    assert statuses(build()) == (1, ["refused"])


def test_a_checkout_with_other_newlines_is_no_edit(build):
    build()
    CLAUDE.write_bytes(CLAUDE.read_bytes().replace(b"\n", b"\r\n"))
    edit("agents/scout.yaml", "Look.", "New.")
    assert statuses(build()) == (0, ["written"])


def test_a_refusal_says_whether_an_older_file_is_live_and_spares_other_files(cli, write):
    write("a.yaml", "name: a\ndescription: D\ntools: [web-fetch]")
    command = "build", "a.yaml", "--target", "copilot", "gemini"
    first = cli(*command)
    assert (first.status, "No older file is live" in first.err) == (1, True)
    assert (Path(".gemini/agents/a.md").exists(), Path(".github").exists()) == (True, False)
    edit("a.yaml", "web-fetch", "web-fetch, web-search")
    assert cli(*command).status == 0
    edit("a.yaml", ", web-search", "")
    assert ".github/agents/a.agent.md is still live" in cli(*command, "--force", "--prune").err
    assert Path(".github/agents/a.agent.md").exists()


@pytest.mark.parametrize("scanned", ["agents", "."])
def test_a_deleted_agents_file_fails_the_check_until_it_is_pruned(build, cli, scanned):
    build()
    Path("agents/scout.yaml").unlink()
    command = "build", scanned, "--target", "claude", "--json"
    assert statuses(cli(*command, "--check")) == (1, ["leftover"])
    assert statuses(cli(*command)) == (0, ["leftover"])
    assert (statuses(cli(*command, "--prune")), CLAUDE.exists()) == ((0, ["removed"]), False)


def test_prune_spares_edited_files_and_those_of_broken_or_unnamed_descriptors(build, cli, write):
    write("agents/other.yaml", "name: other")
    build()
    assert statuses(
        cli("build", "agents/other.yaml", "--target", "claude", "--prune", "--json")
    ) == (0, ["unchanged"])
    write("agents/scout.yaml", "name: [")
    assert statuses(build("--prune")) == (1, ["unchanged"])
    Path("agents/scout.yaml").unlink()
    edit(CLAUDE, "Look.", "Mine.")
    assert (statuses(build("--prune")), CLAUDE.exists()) == ((1, ["unchanged", "leftover"]), True)


def test_a_new_id_leaves_the_old_file_over(build):
    build()
    edit("agents/scout.yaml", "name: scout", "name: ranger")
    assert statuses(build("--prune")) == (0, ["written", "removed"])
    assert statuses(build("--check")) == (0, ["unchanged"])


def test_neither_a_manifest_nor_a_link_leads_a_build_elsewhere(build, cli, write, tmp_path):
    build()
    shutil.copy(CLAUDE, "notes.md")
    edit(".eidos-manifest.json", str(CLAUDE), "notes.md")
    edit("agents/scout.yaml", "name: scout", "name: ranger")
    build("--prune")
    assert Path("notes.md").exists()
    (tmp_path / "outside").mkdir()
    (tmp_path / "root").mkdir()
    (tmp_path / "root/.claude").symlink_to(tmp_path / "outside")
    assert cli("build", "agents", "--target", "claude", "--out", "root").status == 1
    assert files(tmp_path / "outside") == {}


@pytest.mark.parametrize(
    ("text", "words"), [("<<<<<<<", "merge conflict"), ('{"schema_version": 2}', "Upgrade")]
)
def test_a_manifest_that_cannot_be_read_stops_the_build(build, write, text, words):
    write(".eidos-manifest.json", text)
    result = build()
    assert (result.status, words in result.err, CLAUDE.exists()) == (1, True, False)


def test_a_hosts_folder_may_be_a_link_within_the_repository(cli, write):
    real = write("shared/x.md", "---\nname: a\ndescription: D\n---\nOld.")
    Path(".claude").mkdir()
    Path(".claude/agents").symlink_to("../shared")
    cli("import", ".")
    edit("agents/a.yaml", "Old.", "New.")
    assert (statuses(cli("build", "--json")), "New." in real.read_text()) == (
        (0, ["written"]),
        True,
    )
    assert len(cli("show", ".").json) == 1


def test_names_that_collide_are_refused_and_the_legal_one_wins(cli, write):
    write(
        "a.yaml",
        "agents:\n- {id: A B, name: x, briefing: One.}\n- {id: a-b, name: y, briefing: Two.}",
    )
    result = cli("build", "a.yaml", "--target", "gemini", "--json")
    assert statuses(result) == (1, ["refused", "written"])
    assert "collides" in result.json[0]["error"]


def test_an_agent_that_is_switched_off_is_not_built_elsewhere(cli, write):
    write(".opencode/agents/a.md", "---\ndescription: D\ndisable: true\n---\nB")
    assert statuses(cli("build", ".", "--target", "claude", "--json")) == (0, ["skipped"])
    assert not Path(".claude").exists()


def test_targets_may_be_repeated_listed_or_followed_by_a_path(build, cli):
    for words in (
        ["--target", "claude", "--target", "gemini", "agents"],
        ["agents", "--target", "claude,gemini"],
    ):
        assert [row["target"] for row in cli("build", *words, "--json").json] == [
            "claude",
            "gemini",
        ]
    assert [
        cli("build", *words).status for words in ([], ["agents"], ["agents", "--target", "crewai"])
    ] == [2] * 3


def test_adopting_changes_nothing_and_counts_nothing_twice(adopted, cli):
    after_import = files()
    assert statuses(cli("build", "--json")) == (0, ["unchanged"] * 8)
    assert (cli("build", "--check").status, cli("import", ".").status) == (0, 0)
    assert files() == after_import
    assert adopted.items() <= after_import.items()
    assert len(cli("show", ".").json) == len(HOSTS_FILES)
    errors = [row for row in cli("check", ".", "--json").json if row["severity"] == "error"]
    assert [Path(row["path"]).stem for row in errors] == ["dead"]  # Gemini cannot load that one.


def test_a_file_that_means_the_same_is_found_without_a_manifest(adopted, cli):
    Path(".eidos-manifest.json").unlink()
    assert statuses(cli("build", "--json")) == (0, ["unchanged"] * 8)


@pytest.mark.parametrize(
    ("agent", "host", "path"),
    [
        (name, host, path)
        for name, host, path in zip(
            ["a", "b", "c", "x-d", "e"],
            ["claude", "copilot", "copilot", "opencode", "gemini"],
            HOSTS_FILES,
            strict=False,
        )
    ],
)
def test_import_narrow_build_narrows_the_file_where_it_lies(adopted, cli, agent, host, path):
    descriptor = Path(f"agents/{agent}.yaml")
    descriptor.write_text(
        yaml.safe_dump(yaml.safe_load(descriptor.read_text()) | {"tools": ["read"]})
    )
    assert [row["path"] for row in cli("build", "--json").json if row["changed"]] == [path]
    assert allowed(host, Path(path).read_text()) == {"read"}


def test_a_rejected_file_comes_to_life_only_when_asked(adopted, cli):
    edit("agents/dead.yaml", "Z.", "Y.")
    assert "still rejects" in cli("build", "--force").err
    dead = adopted[".gemini/agents/dead.md"].replace(b"Z.", b"Y.")
    edit("agents/dead.yaml", "description: Z", "description: Y")
    assert "would reject" in cli("build", "--force").err
    edit("agents/dead.yaml", "version: 1", "max_turns: 1")
    assert "come to life" in cli("build").err
    assert Path(".gemini/agents/dead.md").read_bytes() == dead
    assert cli("build", "--force").status == 0


@pytest.mark.parametrize("case", ["bom", "unquoted-colon", "empty-tools", "snake-case-card"])
def test_the_cases_read_back_from_an_empty_folder(cli, cases, case):
    target = "a2a" if "card" in case else "claude"
    assert cli("import", cases / case, "--out", "agents").status == 0
    rows = cli("build", "agents", "--target", target, "--out", "new", "--json").json
    built, imported = cli("show", "new"), cli("show", "agents")
    assert (built.err, len(built.json)) == ("", len(rows))
    assert [one | {"hosts": 0} for one in built.json] == [
        one | {"hosts": 0} for one in imported.json
    ]
    assert not any(b"\xef\xbb\xbf" in data for data in files().values())


def test_permissions_show_each_host_beside_the_declaration(cli, write):
    write("a.yaml", "name: a\ndescription: D\ntools: [read, write, 'mcp:git']")
    assert cli("permissions", "a.yaml").out == snapshot("""\
a           read  search  edit  write  shell  web-fetch  web-search  delegate  todo  mcp:*
  declared  yes   -       -     yes    -      -          -           -         -     -
  claude    yes   -       -     yes    -      -          -           -         -     -
  copilot   yes   -       yes!  yes    -      -          -           -         -     -
  opencode  yes   -       yes!  yes    -      -          -           -         -     -
  gemini    yes   -       -     yes    -      -          -           -         -     -
  codex     yes   yes!    yes!  yes    yes!   -          yes!        yes!      yes!  yes!
  declared: mcp:git: yes
  claude: mcp:git: yes
  claude: Copilot runs this file too, and gives it edit, unless the agent has a file for copilot that loads and has its name.
  claude: Cursor is said to run this file too, and to read no list of tools in it.
  copilot: mcp:git: yes
  copilot: Copilot gives edit and write only together.
  copilot: It gains edit, though the descriptor allows less.
  copilot: not built: The file would allow more than the descriptor: edit. Change `tools`, or add `accept_widening: {copilot: [edit]}`.
  opencode: mcp:git: yes
  opencode: OpenCode gives edit and write only together.
  opencode: An agent's `allow` overrides your own rules in OpenCode, such as the prompt before a .env file is read.
  opencode: git_* also matches any MCP server whose name starts with git_.
  opencode: It gains edit, though the descriptor allows less.
  opencode: not built: The file would allow more than the descriptor: edit. Change `tools`, or add `accept_widening: {opencode: [edit]}`.
  gemini: mcp:git: yes
  codex: Codex has no web-fetch.
  codex: Codex gives edit and write only together.
  codex: Codex gives read, search and shell only together.
  codex: It gains search, edit, shell, web-search, delegate, todo and mcp:*, though the descriptor allows less.
  codex: not built: The file would allow more than the descriptor: search, edit, shell, web-search, delegate, todo and mcp:*. Change `tools`, or add `accept_widening: {codex: [search, edit, shell, web-search, delegate, todo, "mcp:*"]}`.

claude: read, not observed
copilot: observed in Copilot CLI 1.0.102
opencode: observed in OpenCode 1.19.5
gemini: observed in Gemini CLI 0.72.0
codex: observed in Codex 0.177.3
""")
    rows = json.loads(cli("permissions", "a.yaml", "--target", "copilot", "--json").out)
    assert [(row["target"], row["widenings"]) for row in rows] == [
        ("declared", []),
        ("copilot", ["edit"]),
    ]
