"""Keys that limit nothing, and keys that a host rejects. `tests/conformance` runs the hosts."""

import pytest

OPENCODE = (".opencode/agents/a.md", "---\ndescription: D\n{}\n---\nGo.\n")
CLAUDE = (".claude/agents/a.md", "---\nname: a\ndescription: D\n{}\n---\nGo.\n")
PLUGIN = ("agents/a.md", CLAUDE[1])
COPILOT = (".github/agents/a.agent.md", "---\ndescription: D\n{}\n---\nGo.\n")
CODEX = (".codex/agents/a.toml", 'name="a"\ndescription="D"\ndeveloper_instructions="Go."\n{}\n')


@pytest.mark.parametrize(
    ("host", "file", "header", "advice", "tool"),
    [
        ("opencode", OPENCODE, 'permission: {bash: deny, "*": allow}', "Put '*' first", "shell"),
        ("opencode", OPENCODE, "tools: {multiedit: false}", "Write `edit: deny`", "edit"),
        ("opencode", OPENCODE, 'permission: {"a.db_*": deny}', "Write `a_db_*: deny`", "mcp:*"),
        ("claude", CLAUDE, "tools: Read, Bash(git log:*)", "grants all of Bash", "shell"),
        ("claude", PLUGIN, "permissionMode: plan", "Limit it with `tools`", "write"),
        ("copilot", COPILOT, "tools: [db/execute]", "Write db-execute", "shell"),
        ("copilot", COPILOT, "tools: [create]", "so it can edit too", "edit"),
        ("copilot", COPILOT, "agents: []", "list `tools` without `agent`", "delegate"),
        ("codex", CODEX, 'sandbox_mode = "read-only"', "config.toml", "write"),
        ("codex", CODEX, 'web_search = "disabled"', "config.toml", "web-search"),
    ],
)
def test_it_is_reported_at_its_line_and_earns_no_credit(
    cli, write, host, file, header, advice, tool
):
    path, text = file[0], file[1].format(header)
    write(path, text)
    write(".claude-plugin/plugin.json", '{"name": "kit"}')
    [found] = [f for f in cli("check", ".", "--json").json if f["rule"] == "dead-restriction"]
    assert advice in found["message"]
    assert text.splitlines()[found["line"] - 1] == header
    assert cli("permissions", path, "--target", host, "--json").json[1]["tools"][tool] == "yes"


def test_what_a_dead_key_meant_to_withhold_is_withheld_elsewhere(cli, write):
    write(CODEX[0], CODEX[1].format('sandbox_mode = "read-only"'))
    row = cli("permissions", CODEX[0], "--target", "opencode", "--json").json[1]
    assert row["tools"]["write"] == "no"


def test_permissions_names_the_cause_of_a_cell_and_how_it_knows(cli, write):
    write(CLAUDE[0], CLAUDE[1].format("tools: Grep\nmemory: project"))
    _, claude, codex = cli("permissions", ".", "--target", "claude", "codex", "--json").json
    assert claude["tools"]["write"] == "yes"
    assert any("memory" in cause and "write" in cause for cause in claude["causes"])
    assert (claude["observed"], codex["observed"]) == (None, "Codex 0.177.3")


@pytest.mark.parametrize(
    "own",
    [
        "{temperature: 0.2}",
        "{nickname_candidates: ['Ré!']}",
        "{skills: [a, b]}",
        "{mcp_servers: {notes: {enabled: true}}}",
    ],
)
def test_keys_for_which_codex_drops_an_agent_are_never_written(cli, write, tmp_path, own):
    write("a.yaml", f"name: a\ndescription: D\nbriefing: Go.\nhosts: {{codex: {own}}}")
    [file] = cli("build", "a.yaml", "--target", "codex", "--json").json
    assert file["status"] == "refused"
    assert "skips this agent" in file["error"]
    assert not (tmp_path / ".codex").exists()


def test_a_list_of_models_is_not_written_for_copilot_cli(cli, write, tmp_path):
    write("a.yaml", "name: a\ndescription: D\nbriefing: Go.\nhosts: {copilot: {model: [x, y]}}")
    [file] = cli("build", "a.yaml", "--target", "copilot", "--json").json
    assert "Only the first is written" in " ".join(file["losses"])
    assert 'model: "x"\n' in (tmp_path / COPILOT[0]).read_text()


@pytest.mark.parametrize(
    ("path", "content", "rule"),
    [
        (CLAUDE[0], ("\ufeff" + CLAUDE[1].format("")).encode(), "byte-order-mark"),
        (COPILOT[0], COPILOT[1].format("model: [x, y]"), "bad-host-value"),
        (
            "root_agent.yaml",
            "name: a\nmodel: gemini-2.5-pro\ndescription: D\ninstruction: Greet {{name}}.\n",
            "template-variable",
        ),
    ],
)
def test_what_a_host_rejects_is_reported(cli, write, path, content, rule):
    write(path, content)
    assert rule in [found["rule"] for found in cli("check", ".", "--json").json]


def test_permissions_counts_what_the_settings_accept(cli, write):
    write("agents/a.yaml", "name: a\ndescription: D\nbriefing: Go.\ntools: [edit]")
    assert cli("permissions", "agents", "--target", "copilot", "--json").json[1]["refusal"]
    write("eidos.toml", 'accept_widening = {copilot = ["write"]}')
    assert not cli("permissions", "agents", "--target", "copilot", "--json").json[1]["refusal"]
