from pathlib import Path

import pytest
from host_rights import allowed

AGENT = "name: scout\ndescription: Finds things.\nbriefing: Look.\n"
CODING_HOSTS = ("claude", "copilot", "opencode", "gemini", "codex")


@pytest.fixture
def build(cli, write):
    """Builds one descriptor, with these lines added, for these hosts."""

    def run(lines, *targets):
        write("agents/scout.yaml", AGENT + lines)
        return cli("build", "agents", "--json", "--target", *targets).json

    return run


def rights(row):
    return {tool.lstrip("?") for tool in allowed(row["target"], Path(row["path"]).read_text())}


@pytest.mark.parametrize(
    ("host", "keys", "withheld"),
    [
        ("codex", "sandbox_mode: read-only", "write"),
        ("claude", "disallowedTools: Bash", "shell"),
        ("claude", "tools: Read", "shell"),
        ("copilot", "tools: [read]", "shell"),
        ("copilot", "agents: []", "delegate"),
        ("gemini", "tools: [read_file]", "shell"),
        ("opencode", "permission: {bash: deny}", "shell"),
    ],
)
def test_without_tools_a_hosts_own_restriction_holds_on_every_host(build, host, keys, withheld):
    rows = build(f"hosts: {{{host}: {{{keys}}}}}", *CODING_HOSTS)
    written = {row["target"]: rights(row) for row in rows if not row["error"]}
    assert written.keys() >= set(CODING_HOSTS[:-1])  # Codex can withhold only the shell.
    assert not any(withheld in tools for tools in written.values())


def test_a_host_keeps_its_own_list_and_another_gets_what_all_allow(build):
    lines = "hosts: {claude: {tools: 'Read, Bash'}, copilot: {tools: [read, search]}}"
    rows = build(lines, "claude", "copilot", "gemini")
    assert list(map(rights, rows)) == [{"read", "shell"}, {"read", "search"}, {"read"}]


def test_tools_that_undo_a_hosts_list_are_reported(build, cli):
    (row,) = build("tools: {deny: [shell]}\nhosts: {claude: {tools: Read}}", "claude")
    assert "which withheld search, edit, write" in " ".join(row["losses"])
    (problem,) = cli("check", "agents", "--json").json
    assert (problem["code"], problem["line"]) == ("contradiction", 5)


def test_an_edit_that_lifts_every_restriction_is_not_undone_by_another_hosts_keys(build, cli):
    lines = "tools: {deny: [shell]}\nhosts: {opencode: {permission: {bash: deny}}}"
    (row,) = build(lines, "claude")
    free = "---\nname: scout\ndescription: Finds things.\n---\nLook.\n"
    Path(row["path"]).write_text(free)
    assert cli("import", ".", "--update").status == 0
    assert cli("build", "agents", "--target", "claude").status == 0
    assert Path(row["path"]).read_text() == free


@pytest.mark.parametrize(
    ("lines", "code", "advice"),
    [
        ("hosts: {cluade: {model: haiku}}", "unknown-host", "Did you mean 'claude'?"),
        ("hosts: {zed: {model: x}}", "unknown-host", "Use one of:"),
        ("tools: {deny: ['mpc:github']}", "unknown-host", "Did you mean 'mcp'?"),
        ("tools: ['copliot:changes']", "unknown-host", "Did you mean 'copilot'?"),
        ("accept_widening: {codex: ['mpc:*']}", "unknown-host", "Did you mean 'mcp'?"),
        ("tools: {deny: ['claude:Bash']}", "unknown-tool", "Write shell,"),
    ],
)
def test_check_warns_of_a_name_that_would_have_no_effect(cli, write, lines, code, advice):
    (problem,) = cli("check", write("scout.yaml", AGENT + lines), "--json").json
    assert (problem["severity"], problem["code"], problem["line"]) == ("warning", code, 4)
    assert advice in problem["message"]


def test_real_prefixes_get_no_warning(cli, write):
    lines = "tools: ['mcp:git/log', 'claude:Skill', 'opencode:lsp', 'crewai:scrape', 'adk:exit']"
    assert cli("check", write("scout.yaml", AGENT + lines), "--json").json == []


def test_check_warns_of_a_gemini_agent_that_fails_every_run(cli, write):
    text = "---\nname: a\ndescription: A\n---\nAnswer ${query} from ${HOME}."
    (problem,) = cli("check", write(".gemini/agents/a.md", text), "--json").json
    assert "Write $HOME or {HOME}" in problem["message"]


@pytest.mark.parametrize("host", ["claude", "copilot", "gemini", "opencode"])
def test_a_header_below_a_blank_line_fails(found, agent, host):
    files = {path: f"\n{text}" for path, text in agent("Go.", host=host).items()}
    assert [problem.severity for problem in found(files, "loose-front-matter")] == ["error"]


@pytest.mark.parametrize(
    ("keys", "severity"),
    [("disallowedTools: bash", "error"), ("tools: Read\ndisallowedTools: bash", "warning")],
)
def test_a_misspelt_denial_fails_if_the_agent_keeps_the_tool(found, agent, keys, severity):
    assert [problem.severity for problem in found(agent("Go.", keys), "unknown-tool")] == [severity]


@pytest.mark.parametrize(
    ("host", "keys"),
    [
        ("claude", "tools: Read, Bash(psql postgres://administrator:{}@db/x)"),
        ("claude", "tools: Read, Bash(PGPASSWORD={} psql:*)"),
        ("claude", "model: 'see postgres://administrator:{}@db.example/x'"),
        ("opencode", 'permission: {{bash: {{"*": ask, "curl -H X-Api-Key={} *": allow}}}}'),
    ],
)
def test_a_message_that_is_cut_short_shows_no_part_of_a_secret(cli, found, agent, host, keys):
    secret = "Zq8Lm3Vt7Rk2Wx9P" + "b4Nc6Hd1Jf5Gs0Yu"
    assert found(agent("Go.", keys.format(secret), host), "secret")
    for command in ("check", "permissions"):
        done = cli(command, ".", "--json")
        assert secret[:6] not in done.out + done.err


def test_no_command_shows_a_secret_that_a_comment_cuts_off(cli, write):
    token = "ghp_" + "u8Kq2Zr7Lm4Xv9Bn3Tc6Wd1Hs5Jf0GpYe7Ra"
    write("z.yaml", f"name: z\nconstraints:\n  - Log in to #ops {token} only\n")
    for command in (["render"], ["build", "--target", "claude", "--json"]):
        done = cli(command[0], "z.yaml", *command[1:])
        assert "cut-by-comment" in done.err
        assert token[4:12] not in done.out + done.err


def test_diff_shows_no_secret_that_stands_in_a_key(cli, write):
    secret = "Zq8Lm3Vt7Rk2Wx9P" + "b4Nc6Hd1Jf5Gs0Yu"
    for name, rule in (("a", ""), ("b", f', "curl --token {secret} *": allow')):
        header = f'description: Finds.\npermission: {{bash: {{"*": ask{rule}}}}}'
        write(f"{name}/.opencode/agents/s.md", f"---\n{header}\n---\nGo.\n")
    for flags in ((), ("--json",)):
        shown = cli("diff", "a", "b", *flags).out
        assert ("curl --token" in shown, secret[:6] in shown) == (True, False)
