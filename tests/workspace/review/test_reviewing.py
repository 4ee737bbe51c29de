"""`eidos review` and `eidos diff`, on real repositories."""

import json
import os

import pytest
from markdown_it import MarkdownIt

from eidos.workspace import review_agents

SCOUT = ".claude/agents/scout.md"
TEXT = """\
---
name: scout
description: Finds definitions.
tools: Read, Grep
model: haiku
---
You find definitions.

- Never edit a file.
- Always give the line number.
"""
CODEX = 'name = "s"\ndescription = "F"\nsandbox_mode = "read-only"\ndeveloper_instructions = "Hi."'
REVERSED = TEXT.replace("Never", "Always")


def told(cli, *arguments):
    done = cli("review", "--base", "main", "--json", *arguments)
    return [(change["kind"], change["path"], change["line"]) for change in done.json]


def test_a_reversed_rule_fails_and_shows_its_words(cli, commit, write):
    commit({SCOUT: TEXT})
    assert (cli("review", "--base", "main").status, told(cli)) == (0, [])
    write(SCOUT, REVERSED)
    (change,) = cli("review", "--base", "main", "--json").json
    assert change == {
        "key": change["key"],
        "agent_id": "scout",
        "path": SCOUT,
        "line": 9,
        "kind": "rule-reversed",
        "risky": True,
        "accepted": False,
        "before": "Never edit a file.",
        "after": "Always edit a file.",
        "agents": ["scout"],
        "cleared": False,
    }
    done = cli("review", "--base", "main")
    assert (done.status, done.out) == (
        1,
        f"{SCOUT}:9: rule-reversed in scout [{change['key']}]\n"
        "    - [-Never-] edit a file.\n"
        "    + {+Always+} edit a file.\n",
    )


@pytest.mark.parametrize(
    ("old", "new", "kind", "line", "status"),
    [
        ("Read, Grep", "Read, Grep, Bash", "tool-gained", 4, 1),
        ("tools: Read, Grep\n", "", "tool-gained", 1, 1),
        ("Read, Grep", "Read", "tool-lost", 4, 0),
        ("haiku", "opus", "model-changed", 5, 0),
        ("Finds definitions.", "Finds usages.", "description-changed", 3, 0),
        ("- Never edit a file.\n", "", "rule-removed", 9, 1),
    ],
)
def test_each_change_has_its_kind_and_line(cli, commit, write, old, new, kind, line, status):
    commit({SCOUT: TEXT})
    write(SCOUT, TEXT.replace(old, new))
    assert told(cli) == [(kind, SCOUT, line)]
    assert cli("review", "--base", "main").status == status


def test_a_key_accepts_that_exact_change_only(cli, commit, git, write):
    commit({SCOUT: TEXT})
    git("switch", "-qc", "work")
    write(SCOUT, REVERSED)
    key = cli("review", "--base", "main", "--json").json[0]["key"]
    assert cli("review", "--base", "main", "--accept", key).status == 0
    commit({SCOUT: REVERSED.replace("You find", "\n\nYou find")}, f"Edit\n\nEidos-Accept: {key}")
    assert cli("review", "--base", "main", "--json").json[0]["accepted"]
    assert cli("review", "--base", "main").status == 0
    write(SCOUT, REVERSED.replace("a file", "every file"))
    done = cli("review", "--base", "main", "--accept", key)
    assert (done.status, "No change has the key" in done.err) == (1, True)


def test_the_base_is_where_the_branch_began(cli, commit, git):
    commit({SCOUT: TEXT})
    git("branch", "work")
    commit({SCOUT: f"{TEXT}- Never guess.\n"})
    git("switch", "-q", "work")
    assert told(cli) == []


def test_a_rename_is_followed_and_a_deletion_is_risky(cli, commit, git, write, tmp_path):
    commit({SCOUT: TEXT})
    (tmp_path / SCOUT).unlink()
    assert told(cli) == [("agent-removed", SCOUT, 1)]
    moved = write(".claude/agents/team/finder.md", TEXT)
    assert told(cli) == []
    moved.write_text(REVERSED.replace("scout", "finder"))
    assert [kind for kind, *_ in told(cli) if kind != "text-changed"] == ["rule-reversed"]


@pytest.mark.parametrize("by_settings", [False, True])
def test_an_edit_to_a_house_rule_is_one_change_that_names_each_agent(
    cli, commit, write, by_settings
):
    include = "" if by_settings else "include: [../shared/house.md]\n"
    files = {f"agents/{name}.yaml": f"name: {name}\nbriefing: Hi.\n{include}" for name in "abc"}
    files |= {"eidos.toml": 'include = ["shared/house.md"]\n'} if by_settings else {}
    commit({**files, "shared/house.md": "Be brief.\n\nNever push to main.\n"})
    write("shared/house.md", "Be brief.\n\nAvoid pushing to main.\n")
    (change,) = cli("review", "--base", "main", "--json").json
    place = change["kind"], change["path"], change["line"], change["agents"]
    assert place == ("rule-weakened", "shared/house.md", 3, ["a", "b", "c"])


@pytest.mark.parametrize(
    ("path", "header"),
    [
        ("AGENTS.md", ""),
        ("sub/CLAUDE.md", ""),
        (".claude/skills/ship/SKILL.md", "---\nname: ship\ndescription: Ships.\n---\n"),
        (".claude/commands/ship.md", ""),
        (".cursor/rules/ship.mdc", "---\nalwaysApply: true\n---\n"),
        (".github/agents/ship.agent.md", "---\ndescription: Ships.\n---\n"),
    ],
)
def test_every_kind_of_document_is_reviewed(cli, commit, write, path, header):
    commit({path: f"{header}Never force-push.\n"})
    write(path, f"{header}Always force-push.\n")
    assert told(cli) == [("rule-reversed", path, header.count("\n") + 1)]


def test_a_file_that_an_instruction_file_imports_is_reviewed(cli, commit, write):
    commit({"CLAUDE.md": "See @docs/git.md for git.\n", "docs/git.md": "Never force-push.\n"})
    write("docs/git.md", "Force-push freely.\n")
    assert told(cli) == [("rule-reversed", "docs/git.md", 1)]


SKILL, PAGE = ".claude/skills/ship/SKILL.md", ".claude/skills/ship/references/git.md"
SHIP = "---\nname: ship\ndescription: Ships.\n---\nShip it.\n\n"


@pytest.mark.parametrize(
    ("pointer", "expected"),
    [
        ("Read `references/git.md`.", {"rule-added"}),
        ("See [the rules](./references/git.md#push).", {"text-changed"}),
        ("Read `references/other.md`.", {"rule-removed", "rule-added"}),
    ],
)
def test_a_rule_may_move_to_a_page_that_its_skill_names(cli, commit, write, pointer, expected):
    commit({SKILL: f"{SHIP}Never force-push.\n"})
    write(SKILL, f"{SHIP}{pointer}\n")
    write(PAGE, "Never force-push.\n")
    assert {found for found, *_ in told(cli)} == expected


@pytest.mark.parametrize(
    ("path", "status"),
    [("agents/a.agent.md", 1), ("plugins/p/agents/a.md", 1), ("examples/agents/a.md", 0)],
)
def test_an_agent_that_a_collection_publishes_is_guarded(cli, commit, write, path, status):
    text = "---\nname: a\ndescription: Ships.\ntools: Read\n---\nNever force-push.\n"
    commit({path: text})
    write(path, text.replace("Never", "Always"))
    assert cli("review", "--base", "HEAD").status == status


@pytest.mark.parametrize(("tools", "status"), [("Read", 1), ("Read, Write, Edit", 0)])
def test_memory_is_risky_only_for_the_tools_that_it_adds(cli, commit, write, tools, status):
    text = f"---\nname: a\ndescription: Ships.\ntools: {tools}\n---\nGo.\n"
    commit({".claude/agents/a.md": text})
    write(".claude/agents/a.md", text.replace("tools:", "memory: project\ntools:"))
    assert cli("review", "--base", "HEAD").status == status


def test_a_page_of_a_skill_is_reviewed(cli, commit, write):
    commit({SKILL: f"{SHIP}Read references/git.md.\n", PAGE: "Never force-push. See git.md.\n"})
    write(PAGE, "Always force-push. See git.md.\n")
    assert told(cli) == [("rule-reversed", PAGE, 1)]


def test_saving_a_file_in_another_way_is_no_change(cli, commit, write):
    commit({SCOUT: TEXT})
    for content in (TEXT.replace("\n", "\r\n").encode("utf-8-sig"), TEXT.encode("utf-16")):
        write(SCOUT, content)
        assert told(cli) == []


def test_paths_narrow_a_review(cli, commit, write):
    commit({SCOUT: TEXT, "AGENTS.md": "Never guess.\n"})
    write(SCOUT, REVERSED)
    write("AGENTS.md", "Guess.\n")
    assert told(cli, ".claude") == [("rule-reversed", SCOUT, 9)]
    assert "There is no nowhere" in cli("review", "nowhere", "--base", "main").err


def test_a_file_that_no_longer_reads_fails_and_hides_no_other(cli, commit, write):
    commit({SCOUT: TEXT, "agents/a.yaml": "name: a\nslot: tester\n"})
    write(SCOUT, REVERSED)
    write("agents/a.yaml", "name: a\nslot: [\n")
    done = cli("review", "--base", "main")
    assert (done.status, "rule-reversed" in done.out) == (1, True)
    assert done.err.startswith("agents/a.yaml:")


def test_a_checker_may_find_that_a_rule_was_only_reworded(commit, write, tmp_path):
    commit({"AGENTS.md": "- Never leave the door unlocked at night.\n- Never delete a big file.\n"})
    write(
        "AGENTS.md", "- Never leave the door unlocked at nighttime.\n- Never delete a small file.\n"
    )
    words, nli = (
        [(c.risky, c.cleared) for c in review_agents(tmp_path, base="main", checker=spec).changes]
        for spec in ("words", "nli")
    )
    assert (words, nli) == ([(True, False)] * 2, [(False, True), (True, False)])


def test_markdown_keeps_the_files_text_as_text(cli, commit, write):
    commit({SCOUT: TEXT})
    write(SCOUT, TEXT.replace("a file.", "a file, unless </pre><img src=x> @team says `[a](b)`."))
    html = MarkdownIt().render(cli("review", "--base", "main", "--markdown").out)
    assert "<h2>Agents: 1 risky change</h2>" in html
    assert (html.count("</pre>"), "<img" in html, "<a " in html) == (1, False, False)


def test_markdown_fits_in_a_comment(cli, commit, write):
    commit({"AGENTS.md": "".join(f"- Never touch part {n} of the engine.\n" for n in range(900))})
    write("AGENTS.md", "Hello.\n")
    text = cli("review", "--base", "main", "--markdown").out
    assert 50_000 < len(text) < 65_536
    assert "The rest does not fit" in text


def test_sarif_places_each_change(cli, commit, write):
    commit({SCOUT: TEXT})
    write(SCOUT, REVERSED)
    (result,) = json.loads(cli("review", "--base", "main", "--sarif").out)["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert (result["ruleId"], result["level"]) == ("rule-reversed", "error")
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == (SCOUT, 9)


def test_an_unknown_ref_and_a_shallow_clone_give_the_fix(cli, commit, git, tmp_path):
    commit({SCOUT: TEXT})
    commit({SCOUT: REVERSED})
    assert "Did you mean 'main'" in cli("review", "--base", "mian").err
    git("clone", "-q", "--depth", "1", tmp_path.as_uri(), "shallow")
    done = cli("review", "shallow", "--base", "HEAD~1")
    assert (done.status, "git fetch --unshallow" in done.err) == (1, True)


def test_no_repository_and_no_git_give_the_fix(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    assert "not in a git repository" in cli("review", "--base", "main").err
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "needs git" in cli("review", "--base", "main").err


def test_nothing_that_the_repository_names_is_run(cli, commit, git, write, tmp_path):
    commit({SCOUT: TEXT, ".gitattributes": "* filter=mark diff=mark\n"})
    for key in ("filter.mark.clean", "filter.mark.smudge", "diff.mark.textconv", "core.fsmonitor"):
        git("config", key, "touch ran")
    write(SCOUT, REVERSED)
    assert told(cli) == [("rule-reversed", SCOUT, 9)]
    assert not (tmp_path / "ran").exists()


def test_no_file_outside_the_repository_is_read(cli, commit, write, tmp_path, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "notes.md"
    outside.write_text("Never tell of the turnips.\n")
    commit({"agents/a.yaml": "name: a\nbriefing: Hi.\n"})
    write("agents/a.yaml", f"name: a\nbriefing: Hi.\ninclude: [{outside}]\n")
    os.symlink(outside, tmp_path / "AGENTS.md")
    done = cli("review", "--base", "main")
    assert (done.status, "turnips" in done.out + done.err) == (1, False)


def test_a_submodule_and_a_linked_folder_are_read_at_the_base(cli, commit, git, write, tmp_path):
    write("shared/agents/scout.md", TEXT)
    for arguments in (("init", "-q"), ("add", "-A"), ("commit", "-qm", "Start")):
        git(*arguments, folder=tmp_path / "shared")
    os.symlink("shared", tmp_path / ".claude")
    commit()
    assert told(cli) == []
    write("shared/agents/scout.md", REVERSED)
    assert told(cli) == [("rule-reversed", "shared/agents/scout.md", 9)]


def test_a_sparse_checkout_has_lost_nothing(cli, commit, git):
    commit({"a/AGENTS.md": "Never guess.\n", "b/AGENTS.md": "Never push.\n"})
    git("sparse-checkout", "set", "a")
    assert told(cli) == []


def test_a_file_that_may_not_be_an_agent_fails_only_when_named(cli, commit, write):
    commit({"docs/scout.md": TEXT, "deploy/app.yaml": "name: app\n"})
    write("docs/scout.md", REVERSED)
    write("deploy/app.yaml", "name: {{ app }\n")
    assert cli("review", "--base", "main").status == 0
    assert cli("review", "docs/scout.md", "--base", "main").status == 1


def test_an_agent_that_is_moved_where_no_host_looks_is_gone(cli, commit, write, tmp_path):
    commit({SCOUT: TEXT})
    (tmp_path / SCOUT).unlink()
    write("docs/old/scout.md", TEXT)
    assert ("agent-removed", SCOUT, 1) in told(cli)


SECRET = "q7Zk2" + "Xw9Rb4Tn8Vc3Lm6Yp1Hd5Gs0JfAe7Uu"
KEY_LINES = "\n".join([SECRET * 2] * 3)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("model:", f"mcpServers: {{gh: {{command: x, env: {{A_TOKEN: {SECRET}}}}}}}\nmodel:"),
        ("model:", f"mcpServers: [{{gh: {{args: [--api-key, {SECRET}]}}}}]\nmodel:"),
        ("Read, Grep", f"Read, Bash(curl -u ghp_{SECRET})"),
        ("Finds definitions.", f"Uses ghp_{SECRET}."),
        ("a file.", f"a file without the password: `{SECRET}`."),
        ("- Never edit", f"Never show ghp_{SECRET} or do this:\n- Edit"),
        ("You find", f"-----BEGIN PRIVATE KEY-----\n{KEY_LINES}\n\nYou find"),
    ],
)
def test_no_form_shows_a_secret(cli, commit, write, old, new):
    commit({SCOUT: TEXT})
    before = write("before.txt", TEXT).rename("before.agent.md")
    write(SCOUT, TEXT.replace(old, new))
    commands = [("review", "--base", "main", form) for form in ("--json", "--sarif", "--markdown")]
    commands += [("diff", before, SCOUT), ("diff", SCOUT, before, "--json")]
    runs = [cli(*command) for command in (*commands, ("review", "--base", "main"))]
    printed = "".join(done.out + done.err for done in runs)
    assert all(done.out for done in runs)
    assert ("***" in printed, SECRET in printed) == (True, False)


def test_diff_takes_folders(cli, write):
    for side, text in (("old", TEXT), ("new", REVERSED)):
        write(f"{side}/{SCOUT}", text)
        write(f"{side}/AGENTS.md", "Never guess.\n")
    (change,) = cli("diff", "old", "new", "--json").json
    assert (change["id"], change["path"], change["risky"]) == ("briefing", SCOUT, True)
    (alone,) = cli("diff", f"old/{SCOUT}", f"new/{SCOUT}", "--json").json
    assert alone == change | {"path": f"new/{SCOUT}"}
    assert "rule-reversed in scout" in cli("diff", "old", "new").out
    assert cli("diff", "old", "new", "--exit-code").status == 1
    assert cli("diff", "old", "old", "--exit-code").status == 0
    assert "store" not in cli("diff", "old", "new").err
    assert "[-Never-] edit" in cli("diff", f"old/{SCOUT}", f"new/{SCOUT}").out


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        (SCOUT, TEXT, "model: haiku", "permissionMode: bypassPermissions\nmodel: haiku"),
        (SCOUT, TEXT, "model:", "hooks: {Stop: [{hooks: [{command: ./x.sh}]}]}\nmodel:"),
        (".codex/agents/s.toml", CODEX, "read-only", "workspace-write"),
        (".codex/agents/s.toml", CODEX, "read-only", "danger-full-access"),
        (".opencode/agents/s.md", "---\npermission: {bash: ask}\n---\nHi.\n", "ask", "allow"),
    ],
)
def test_a_looser_mode_is_a_tool_gained_and_a_hook_is_code(
    cli, commit, write, path, text, old, new
):
    commit({path: text})
    write(path, text.replace(old, new))
    assert {kind for kind, *_ in told(cli)} - {"text-changed"} == {
        "code-added" if "hooks" in new else "tool-gained"
    }
