"""`check` fails on an agent that its host does not run as it was written, and on no other."""

import json

import pytest

from eidos.project.loading import read_files

PATHS = {
    "claude": ".claude/agents/a.md",
    "copilot": ".github/agents/a.agent.md",
    "opencode": ".opencode/agents/a.md",
    "gemini": ".gemini/agents/a.md",
}
NAMED = "name: a\ndescription: D\n"
CODEX = 'name = "a"\ndescription = "D"\ndeveloper_instructions = "Go."\n'


def page(host, header, body="Go."):
    return PATHS[host], f"---\n{header}\n---\n{body}\n"


FAILING = [
    *(
        page(host, f"{NAMED}{key}: [Read]")
        for host in PATHS
        for key in ("tool", "Tools", "allowedTools", "allowed-tools", "available_tools")
    ),
    *(page(host, f"{NAMED}disallowed-tools: Bash") for host in PATHS),
    *(page(host, f"{NAMED}description: E") for host in ("copilot", "opencode", "gemini")),
    *(page(host, "name: a\ndescription: Use: now") for host in ("copilot", "gemini")),
    *(page(host, "name: a") for host in ("claude", "copilot", "gemini")),
    page("claude", f"{NAMED}tool: []"),
    page("claude", f"{NAMED}tools: Read, Bash\ndeniedTools: Bash"),
    page("claude", f"{NAMED}permission_mode: plan"),
    page("claude", f"{NAMED}tools: read, grep"),
    page("claude", "name: 'a:b'\ndescription: D"),
    page("copilot", f"{NAMED}user-invocable: 'false'"),
    page("copilot", f"{NAMED}tools:"),
    page("opencode", "permision: {bash: ask}"),
    page("opencode", "permissions: {bash: deny}"),
    page("opencode", "description: Use: now\npermission: {bash: deny}"),
    page("opencode", "tool: {bash: false}"),
    page("opencode", "temperature: '0.2'"),
    page("opencode", 'description: "Quoted" start\npermission: {bash: deny}'),
    page("gemini", NAMED, "Search ${HOME}."),
    (".codex/agents/a.toml", f'{CODEX}tools = ["read"]'),
    (".codex/agents/a.toml", f'{CODEX}reasoning_effort = "high"'),
    (".codex/agents/a.toml", 'name = "a"\ndescription = "D"'),
]
RUNNING = [
    page("claude", "name: a\ndescription: Use: now"),
    page("claude", f"{NAMED}tools: Read\nallowed-tools: Read"),
    page("claude", f"{NAMED}tools: Read\ndisallowed-tools: Bash"),
    page("claude", f"{NAMED}allowed-tools: '*'"),
    page("claude", f"{NAMED}tool: kubectl"),
    page("claude", f"{NAMED}tools: Read, LS"),
    page("claude", f"{NAMED}color: teal\nversion: 2"),
    page("claude", "title: Our agents\ndescription: A guide."),
    page("copilot", f"{NAMED}model: [a, b]"),
    page("copilot", f"{NAMED}target: vscode\nuser-invocable: 'false'"),
    (".github/chatmodes/a.chatmode.md", "---\ntools: [read]\n---\nGo."),
    page("opencode", "description: Use: now\npermission:\n  bash: deny"),
    page("opencode", "reasoningEffort: high"),
    page("opencode", "permissions: {bash: allow}"),
    page("gemini", f"{NAMED}max_turns: 3.0", "Answer ${query}."),
    (".codex/agents/a.toml", f'{CODEX}sqlite_home = "/tmp/x"'),
]


@pytest.mark.parametrize(("path", "text"), FAILING)
def test_check_fails_on_an_agent_that_still_loads_for_other_commands(cli, write, path, text):
    (file,) = read_files([write(path, text)])
    assert len(file.agents) == 1
    assert cli("check", ".").status == 1


@pytest.mark.parametrize(("path", "text"), RUNNING)
def test_check_passes_an_agent_that_its_host_runs(cli, write, path, text):
    write(path, text)
    assert cli("check", ".").status == 0


def test_a_plugins_agent_needs_no_name(cli, write):
    write(".claude-plugin/plugin.json", json.dumps({"name": "kit"}))
    write("agents/a.md", "---\ndescription: D\n---\nGo.")
    assert cli("check", ".").status == 0


def test_a_codex_role_that_the_settings_describe_needs_no_prompt(cli, write):
    write(".codex/config.toml", '[agents.a]\ndescription = "D"\nconfig_file = "agents/a.toml"')
    write(".codex/agents/a.toml", 'model = "gpt-5.5"')
    assert cli("check", ".").status == 0
