"""A build fails where the agent that it would write is not the one that was declared."""

import json
from pathlib import Path

import pytest

HEAD = "name: a\ndescription: Does things.\n"
CLAUDE, COPILOT = Path(".claude/agents/a.md"), Path(".github/agents/a.agent.md")
PAGE = "---\nname: a\ndescription: D\n{}---\n{}\n"


def edit(path, old, new):
    assert old in Path(path).read_text()
    Path(path).write_text(Path(path).read_text().replace(old, new))


@pytest.mark.parametrize(
    ("tool", "target"),
    [
        ("claude:Skill", "copilot"),
        ("copilot:vscode/extensions", "claude"),
        ("claude:Skill", "gemini"),
    ],
)
def test_an_agent_that_would_get_none_of_its_tools_is_refused(cli, write, tool, target):
    write("agents/a.yaml", f"{HEAD}tools: ['{tool}']")
    for flags in ((), ("--force",), ("--check",)):
        result = cli("build", "--target", target, *flags)
        assert (result.status, "It gets no tools at all" in result.err) == (1, True)
    assert list(Path().rglob("*.md")) == []


def test_an_agent_may_declare_that_it_has_no_tools(cli, write):
    write("agents/a.yaml", f"{HEAD}tools: {{allow: []}}")
    assert cli("build", "--target", "copilot").status == 0


def test_a_name_that_the_host_keeps_for_its_own_agent_is_refused_unless_adopted(cli, write):
    write("new.yaml", "name: explore\ndescription: D")
    result = cli("build", "new.yaml", "--target", "copilot")
    assert (result.status, Path(".github").exists()) == (1, False)
    assert "Rename the agent" in result.err
    page = write(".github/agents/explore.agent.md", "---\ndescription: D\n---\nOld.\n")
    cli("import", ".github")
    edit("agents/explore.yaml", "Old.", "New.")
    assert (cli("build").status, "New." in page.read_text()) == (0, True)


@pytest.mark.parametrize(
    "keys",
    [
        "constraints:\n  - Never post in #general or share keys.",
        "constraints:\n  - description: Never merge PR #42 alone.",
        "constraints:\n  - Never use ## headings.",
        "constraints:\n  - Never post in\n    #general or share keys.",
        "goals:\n  - Close issue #7 first.",
        "briefing: Post in #ops only.",
        "include: ../shared.yaml",
    ],
)
def test_text_that_a_hash_cuts_short_is_not_built(cli, write, keys):
    write("shared.yaml", "constraints:\n  - Never post in #general.")
    write("agents/a.yaml", HEAD + keys)
    write("agents/b.yaml", "name: b\ndescription: D\nconstraints:\n  - Never deploy.  # Why.")
    result = cli("build", "--target", "claude")
    assert (result.status, "error[cut-by-comment]" in result.err) == (1, True)
    assert [path.name for path in CLAUDE.parent.iterdir()] == ["b.md"]


def test_a_cut_in_what_the_settings_include_spares_the_built_files(cli, write):
    write("agents/a.yaml", HEAD)
    write("eidos.toml", 'targets = ["claude"]\ninclude = ["house.yaml"]')
    write("house.yaml", "constraints:\n  - Never post in public.")
    cli("build")
    edit("house.yaml", "public", "#general")
    result = cli("build", "--prune")
    assert (result.status, "house.yaml:2:19: error" in result.err) == (1, True)
    assert "Never post in public." in CLAUDE.read_text()


def test_a_hash_in_a_hosts_own_file_does_not_stop_its_adoption(cli, write):
    write(CLAUDE, "---\nname: a\ndescription: Fixes issue #42\n---\nGo.\n")
    assert [cli(*words).status for words in (["import"], ["build"], ["build", "--check"])] == [
        0
    ] * 3


def test_the_check_fails_on_a_stale_file_of_a_host_that_targets_leaves_out(cli, write):
    write(CLAUDE, PAGE.format("", "Help."))
    cli("import")
    cli("build", "--target", "copilot")
    assert cli("build", "--check").status == 0
    edit("agents/a.yaml", "Help.", "Never push.")
    assert cli("build").status == 0
    result = cli("build", "--check")
    assert (result.status, f"stale     {COPILOT}" in result.out) == (1, True)
    assert cli("build", "--check", "--target", "claude").status == 0
    Path("agents/a.yaml").unlink()
    cli("build", "--prune")
    assert f"leftover  {COPILOT}" in cli("build", "--check").out


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("opencode.json", json.dumps({"agent": {"a": {"description": "D", "prompt": "Help."}}})),
        ("opencode.jsonc", '// Ours.\n{"agent": {"a": {"description": "D", "prompt": "Help."}}}'),
        ("config/agents.yaml", "a: {role: R, goal: G, backstory: Help.}"),
    ],
)
def test_the_check_fails_on_a_stale_file_that_was_only_imported(cli, write, name, text):
    write(name, text)
    write(".claude/agents/b.md", "---\nname: b\ndescription: B\n---\nHi.\n")
    cli("import")
    assert cli("build", "--check").status == 0
    edit("agents/a.yaml", "Help.", "Never push.")
    result = cli("build", "--check")
    assert (result.status, f"{name}:1:1: error" in result.err) == (1, True)
    edit(name, "Help.", "Never push.")
    assert cli("build", "--check").status == 0


def test_a_built_file_does_not_excuse_the_stale_settings_that_its_host_mixes_in(cli, write):
    write("opencode.json", json.dumps({"agent": {"a": {"description": "D", "prompt": "Help."}}}))
    cli("import")
    edit("agents/a.yaml", "Help.", "Never push.")
    assert cli("build", "--target", "opencode").status == 0
    assert cli("build", "--target", "opencode", "--check").status == 1


COMMENT = "<!-- eidos: ignore missing-file (ticket 12) -->"


@pytest.mark.parametrize("target", ["claude", "copilot", "gemini", "opencode", "codex", "a2a"])
def test_comments_to_eidos_stay_out_of_a_new_file(cli, write, target):
    rule = f"constraints: ['Never push. {COMMENT}']"
    write("agents/a.yaml", f"{HEAD}{rule}\nbriefing: |\n  {COMMENT}\n  Read x.md.\n")
    (row,) = cli("build", "--target", target, "--json").json
    assert "ticket" not in Path(row["path"]).read_text()
    assert cli("build", "--target", target, "--check").status == 0


def test_an_adopted_file_keeps_its_own_comments_and_gets_no_new_one(cli, write):
    text = PAGE.format("", f"{COMMENT}\nRead x.md.")
    write(CLAUDE, text)
    cli("import")
    assert (cli("build").err, CLAUDE.read_text()) == ("1 unchanged.\n", text)
    edit("agents/a.yaml", "x.md", "y.md")
    assert cli("build", "--target", "claude", "copilot").status == 0
    assert CLAUDE.read_text() == text.replace("x.md", "y.md")
    assert "ticket" not in COPILOT.read_text()
    edit("agents/a.yaml", "y.md.", "y.md. <!-- eidos: rule -->")
    assert (cli("build").status, "eidos: rule" in CLAUDE.read_text()) == (0, False)


def test_a_file_in_a_guessed_encoding_is_never_rewritten(cli, write):
    raw = PAGE.format("", "Réponds en français, s'il te plaît. Très bref.").encode("cp1252")
    write(CLAUDE, raw)
    cli("import")
    assert cli("build").status == 0
    edit("agents/a.yaml", "description: D", "description: E")
    result = cli("build")
    assert (result.status, CLAUDE.read_bytes(), "Save it as UTF-8" in result.err) == (1, raw, True)


def test_an_edit_is_not_taken_into_a_descriptor_in_a_guessed_encoding(cli, write):
    raw = f"# Réponds en français, s'il te plaît.\n{HEAD}briefing: Look.\n".encode("cp1252")
    descriptor = write("agents/a.yaml", raw)
    cli("build", "--target", "claude")
    edit(CLAUDE, "Look.", "See.")
    assert (cli("import", "--update").status, descriptor.read_bytes()) == (1, raw)


OLD, NEW = "ghp_" + "q7Rt2Lm9Xw4Zk8Vb3Nc6Hy5P", "ghp_" + "z3Kd8Wp1Fs6Jx9Tb4Gn7Mv2Q"


@pytest.mark.parametrize(
    ("header", "body", "old", "new"),
    [
        ("", "Use {} to sign in.", OLD, NEW),
        ("mcpServers:\n- db:\n    env:\n      DB_PASSWORD: {}\n", "Go.", "open-sesame", "shut-it"),
        ("mcpServers:\n- db:\n    args: [--token, {}]\n", "Go.", "open-sesame", "shut-it"),
    ],
)
def test_no_diff_shows_a_secret(cli, write, header, body, old, new):
    write(CLAUDE, PAGE.format(header, body).format(old))
    cli("import")
    edit(CLAUDE, old, new)
    results = [cli("import"), cli("import", "--json"), cli("build"), cli("build", "--check")]
    edit("agents/a.yaml", old, old[::-1].replace("_phg", "").replace("P5", "ghp_P5"))
    results.append(cli("import", "--update"))
    Path("agents/a.yaml").rename("a.txt")
    results.append(cli("build", "--check", "--json"))
    Path("a.txt").rename("agents/a.yaml")
    Path(".eidos-manifest.json").unlink()
    results.append(cli("import"))
    for result in results:
        assert (result.status, "*******" in result.out) == (1, True)
        assert not any(secret in result.out + result.err for secret in (old, new))


@pytest.mark.parametrize("denied", [["shell"], ["edit", "write"], ["delegate"], ["mcp:*"]])
def test_copilot_gives_no_denied_tool_by_a_new_claude_file(cli, write, denied):
    write("agents/a.yaml", f"{HEAD}tools: {{deny: {denied}}}")
    assert cli("build", "--target", "claude").status == 0
    (as_copilot,) = cli("show", CLAUDE, "--from", "copilot").json
    assert "read" in as_copilot["tools"]["allow"]
    assert set(denied).isdisjoint(as_copilot["tools"]["allow"])


@pytest.mark.parametrize("denied", ["edit", "write", "web-fetch", "web-search"])
def test_a_denied_tool_that_copilot_would_give_with_another_must_be_accepted(cli, write, denied):
    keys = f"{HEAD}tools: {{deny: [{denied}]}}\n"
    write("agents/a.yaml", keys)
    assert (cli("build", "--target", "claude").status, CLAUDE.exists()) == (1, False)
    write("agents/a.yaml", f"{keys}accept_widening: {{copilot: [{denied}]}}")
    assert cli("build", "--target", "claude").status == 0


def test_a_mark_that_fails_every_run_on_gemini_is_refused_in_new_and_adopted_files(cli, write):
    text = PAGE.format("", "Go home.")
    page = write(".gemini/agents/a.md", text)
    cli("import")
    edit("agents/a.yaml", "home", "to ${HOME}")
    assert (cli("build").status, cli("build", "--force").status, page.read_text()) == (1, 1, text)
    assert (cli("build", "--out", "new").status, Path("new").exists()) == (1, False)


@pytest.mark.parametrize("target", ["copilot", "gemini", "opencode", "codex"])
def test_a_shell_does_not_lose_the_hook_that_guarded_it(cli, write, target):
    hook = "hooks: {PreToolUse: [{matcher: Bash, hooks: [{type: command, command: ./ok.sh}]}]}\n"
    write(CLAUDE, PAGE.format(f"tools: Read, Bash\n{hook}", "Query."))
    cli("import")
    assert cli("build").status == 0
    (row,) = cli("build", "--target", target, "--json").json
    assert (row["status"], Path(row["path"]).exists()) == ("refused", False)
    assert "shell" in row["error"].partition("accept_widening")[2]


@pytest.mark.parametrize("settings", [None, 'exclude = ["docs/"]'])
def test_a_bare_check_passes_where_there_is_nothing_to_build(cli, write, settings):
    write(CLAUDE, PAGE.format("", "Help."))
    write("agents/pricing.yaml", "name: pricing\nreplicas: 3")
    if settings:
        write("eidos.toml", settings)
    result = cli("build", "--check", "--json")
    assert (result.status, result.json, "nothing to build" in result.err) == (0, [], True)


def test_a_bare_check_without_targets_checks_what_was_built(cli, write):
    write("agents/a.yaml", f"{HEAD}briefing: Help.")
    cli("build", "--target", "claude")
    assert cli("build", "--check").status == 0
    edit("agents/a.yaml", "Help.", "Never push.")
    assert cli("build", "--check").status == 1


def test_other_programs_data_does_not_fail_an_import(cli, write):
    write(CLAUDE, PAGE.format("", "Help."))
    Path(".git").mkdir()
    write("src/tools.json", json.dumps([{"name": "a", "description": "D", "inputSchema": {}}]))
    write("deploy/templates/job.yaml", "name: {{ .Name }}\ndescription: {{- .About }}")
    assert (cli("import", ".").status, Path("agents/a.yaml").exists()) == (0, True)


def test_a_file_that_can_never_run_fails_the_build_unless_it_was_adopted_so(cli, write):
    write(".gemini/agents/a.md", PAGE.format("", "Go to ${HOME}."))
    write("mine.yaml", "name: a\ndescription: D\nbriefing: Go to ${HOME}.")
    result = cli("build", "mine.yaml", "--target", "gemini")
    assert (result.status, "Its host rejects the file" in result.err) == (1, True)
    cli("import", ".gemini")
    assert cli("build").status == 0
