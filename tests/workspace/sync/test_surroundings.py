"""Hosts read each other's folders, and keep some names for themselves."""

from pathlib import Path

import pytest

SAFE = "name: safe\ndescription: Looks only.\ntools: {deny: [shell, edit, write]}\nbriefing: Look."
BARE = SAFE + "\nhosts: {claude: {disallowedTools: 'Bash, Edit, Write'}}"
EDITOR = "name: editor\ndescription: Edits.\ntools: [read, edit]\nbriefing: Edit."
PAGE = "---\nname: {}\ndescription: D\n---\nBody.\n"


@pytest.fixture
def build(cli, write):
    def run(descriptor, *targets):
        write("agents/a.yaml", descriptor)
        rows = cli("build", "agents", "--json", "--target", *targets).json
        return {row["target"]: row | {"said": " ".join(row["losses"])} for row in rows}

    return run


def test_a_host_that_would_run_the_file_with_more_is_named_on_every_build(build):
    for status in ("written", "unchanged"):
        row = build(BARE, "claude")["claude"]
        assert row["status"] == status
        assert "Copilot runs this file too, and gives it edit, write and shell" in row["said"]


@pytest.mark.parametrize("targets", [("claude", "copilot"), ("copilot", "claude")])
def test_a_file_of_its_own_keeps_a_host_from_another_hosts(build, targets):
    rows = build(BARE, *targets)
    assert tuple(rows) == targets
    assert (rows["claude"]["status"], rows["claude"]["losses"]) == ("written", [])
    assert build(BARE, "claude")["claude"]["losses"] == []


def test_a_file_of_its_own_without_a_description_does_not(build, write):
    write(".github/agents/safe.agent.md", "---\ntools: [read]\n---\nLook.")
    assert "Copilot runs this file too" in build(BARE, "claude")["claude"]["said"]


def test_a_refused_target_is_not_handed_the_agent_through_another_folder(build):
    rows = build(EDITOR, "claude", "copilot")
    assert [row["status"] for row in rows.values()] == ["refused", "refused"]
    assert "so it would run this one, with write" in rows["claude"]["error"]
    assert not Path(".claude").exists()
    accepted = build(EDITOR + "\naccept_widening: {copilot: [write]}", "claude", "copilot")
    assert [row["status"] for row in accepted.values()] == ["written", "written"]


@pytest.mark.parametrize(
    ("target", "older", "text"),
    [
        ("copilot", ".claude/agents/editor.md", PAGE.format("editor")),
        ("copilot", ".github/agents/editor.md", PAGE.format("editor")),
        ("copilot", ".github/chatmodes/editor.chatmode.md", PAGE.format("editor")),
        ("opencode", ".opencode/agent/editor.md", PAGE.format("editor")),
        ("opencode", "opencode.json", '{"agent": {"editor": {"prompt": "Edit."}}}'),
    ],
)
def test_a_refusal_names_the_older_file_in_any_folder_that_the_host_reads(
    build, write, target, older, text
):
    assert "No older file is live." in build(EDITOR, target)[target]["error"]
    write(older, text)
    assert f"{older} is still live." in build(EDITOR, target)[target]["error"]


def test_cursor_is_named_only_where_it_is_used(build):
    assert "Cursor" not in build(SAFE, "claude")["claude"]["said"]
    Path(".cursor").mkdir()
    assert "Cursor is said to run this file too" in build(SAFE, "claude")["claude"]["said"]


@pytest.mark.parametrize(("target", "name"), [("copilot", "explore"), ("gemini", "generalist")])
def test_a_built_in_agents_name_is_reported_before_and_after_a_build(build, cli, target, name):
    descriptor = f"name: {name}\ndescription: D\nbriefing: Look."
    for _ in range(2):
        assert f"runs its built-in agent '{name}'" in build(descriptor, target)[target]["said"]
    for path in ("agents", "."):
        assert [found["rule"] for found in cli("check", path, "--json").json] == ["shadowed-agent"]
    assert build(descriptor, "claude")["claude"]["losses"] == []


@pytest.mark.parametrize(
    ("target", "other", "text", "outcome"),
    [
        ("copilot", ".github/agents/a.agent.md", PAGE.format("safe"), "runs only one"),
        ("opencode", "opencode.json", '{"agent": {"safe": {"prompt": "Old."}}}', "mixes the two"),
    ],
)
def test_another_file_that_answers_to_the_name_is_reported(
    build, write, target, other, text, outcome
):
    write(other, text)
    said = build(SAFE, target)[target]["said"]
    assert f"{other} gives an agent called 'safe' too" in said
    assert outcome in said


def test_check_finds_two_files_that_copilot_calls_by_one_name(cli, write):
    write(".github/agents/one.agent.md", PAGE.format("Planner"))
    write(".github/agents/two.agent.md", PAGE.format("Planner"))
    write("other/.github/agents/three.agent.md", PAGE.format("Planner"))
    found = [row for row in cli("check", ".", "--json").json if row["rule"] == "shadowed-agent"]
    assert [(Path(row["path"]).name, row["line"]) for row in found] == [
        ("one.agent.md", 2),
        ("two.agent.md", 2),
    ]


NO_SHELL = "name: safe\ndescription: D\nbriefing: Go.\ntools: {deny: [shell]}\n"


@pytest.mark.parametrize(
    "hosts",
    [
        "{claude: {disallowedTools: Bash, known_as: other}}",
        "{claude: {disallowedTools: Bash}, copilot: {target: vscode, model: [a, b]}}",
        "{claude: {disallowedTools: Bash}, copilot: {mcp-servers: {db: {command: x}}}}",
        "{claude: {disallowedTools: Bash}, copilot: {user-invocable: 'false'}}",
    ],
)
def test_an_own_file_that_does_not_hide_the_borrowed_one_is_no_excuse(cli, write, hosts):
    write("safe.yaml", f"{NO_SHELL}hosts: {hosts}")
    files = cli("build", "safe.yaml", "--target", "claude", "copilot", "--json").json
    [claude] = [file for file in files if file["target"] == "claude"]
    assert "gives it shell" in " ".join(claude["losses"])


def test_a_chat_mode_hides_no_borrowed_file(cli, write):
    write("safe.yaml", NO_SHELL + "hosts: {claude: {disallowedTools: Bash}}")
    write(".github/chatmodes/safe.chatmode.md", "---\ndescription: D\ntools: [read]\n---\nGo.\n")
    assert "gives it shell" in cli("build", "safe.yaml", "--target", "claude").err


def test_an_agent_in_opencodes_settings_with_comments_is_a_namesake(cli, write):
    write("safe.yaml", NO_SHELL)
    write("opencode.jsonc", '// More.\n{"agent": {"safe": {"permission": {"bash": "allow"}}}}')
    [file] = cli("build", "safe.yaml", "--target", "opencode", "--json").json
    assert "opencode.jsonc gives an agent called 'safe' too" in " ".join(file["losses"])


def test_an_opencode_mode_of_that_name_is_the_agents_live_file(cli, write):
    write("safe.yaml", NO_SHELL)
    write(".opencode/modes/safe.md", "---\npermission: {bash: allow}\n---\nOther.\n")
    [file] = cli("build", "safe.yaml", "--target", "opencode", "--json").json
    assert (file["path"], file["status"]) == (".opencode/modes/safe.md", "refused")


def test_check_reports_a_deny_list_that_copilot_ignores_only_where_copilot_is_used(cli, write):
    def dead():
        return [
            f["path"] for f in cli("check", ".", "--json").json if f["rule"] == "dead-restriction"
        ]

    write(".claude/agents/a.md", "---\nname: a\ndescription: D\ndisallowedTools: Bash\n---\nGo.\n")
    assert dead() == []
    write(".github/agents/b.agent.md", "---\ndescription: Other.\n---\nStop.\n")
    assert dead() == [".claude/agents/a.md"]
    write(".github/agents/a.agent.md", "---\ndescription: Own.\ntools: [read]\n---\nGo.\n")
    assert dead() == []
