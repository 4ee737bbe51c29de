"""Each host's own keys, written by hand: what Eidos says of a file is what the host does."""

import pytest
from conformance.abilities import NOT_ALWAYS_OFFERED, abilities, own_tools
from conformance.by_hand import has_run, said_of, write_agents
from conformance.observing import observe, observe_with_any_model
from conformance.policies import IS_FULL
from conformance.programs import MOCK
from host_rights import NEUTRAL

from eidos.hosts.codex.format import TABLE as CODEX
from eidos.hosts.copilot.format import OTHER_NAMES
from eidos.hosts.registry import HOSTS

pytestmark = pytest.mark.timeout(900)

SERVERS = {"notes": ["get", "put"], "my.db": ["get"]}

# A header, and the tool that it looks as if it withholds.
RESTRICTIONS = {
    "opencode": [
        ("permission: {bash: deny}", "shell"),
        ("permission: deny", "shell"),
        ("permission: {Bash: deny}", "shell"),
        ("permission: {shell: deny}", "shell"),
        ('permission: {bash: deny, "*": allow}', "shell"),
        ('permission: {"*": allow, bash: deny}', "shell"),
        ('permissions: [{action: shell, resource: "*", effect: deny}]', "shell"),
        ("tools: {bash: false}", "shell"),
        ("tools: {Bash: false}", "shell"),
        ('tools: {bash: false}\npermission: {"*": allow}', "shell"),
        ("tools: {write: false}", "write"),
        ("tools: {patch: false}", "edit"),
        ("tools: {multiedit: false}", "edit"),
        ("permission: {write: deny}", "write"),
        ("permission: {edit: deny}", "write"),
        ('permission: {"bash *": deny}', "shell"),
        ("permission: {web_fetch: deny}", "web-fetch"),
        ("permission: {mcp__notes__put: deny}", "mcp:notes/put"),
        ('permission: {"my.db_*": deny}', "mcp:my.db/get"),
        ('permission: {"my_db_*": deny}', "mcp:my.db/get"),
    ],
    "copilot": [
        ("tools: [read]", "shell"),
        ("tools: []", "read"),
        ("tools: [notes/get]", "mcp:notes/put"),
        ("tools: [notes/execute]", "shell"),
        ("tools: [gone/write]", "write"),
        ("tools: [gone-execute]", "shell"),
        ("agents: []", "delegate"),
    ],
    "codex": [
        ("features.shell_tool = false", "shell"),
        ('sandbox_mode = "read-only"', "write"),
        ('web_search = "disabled"', "web-search"),
        ('mcp_servers.notes = {command = "false", enabled = false}', "mcp:notes/get"),
        ('mcp_servers.notes = {command = "false", disabled_tools = ["put"]}', "mcp:notes/put"),
    ],
    "gemini": [
        ("tools: [read_file]", "shell"),
        ("tools: []", "read"),
        ("tools: [mcp_notes_get]", "mcp:notes/put"),
    ],
}

_COPILOT_NAMES = sorted({*OTHER_NAMES, *own_tools("copilot")})
OTHER_HEADERS = {
    "opencode": ["", 'permission: {"*": deny, task: allow, todowrite: allow, "bash *": allow}'],
    "copilot": [f"tools: [{home}{name}]" for name in _COPILOT_NAMES for home in ("", "gone/")],
    "codex": [""],
    "gemini": ["", "tools: [search_file_content]", 'tools: ["*"]'],
}

# Headers of which some load and some do not.
DOUBTFUL = {
    "codex": [
        "temperature = 0.2",
        'tools = ["read"]',
        'skills = ["a"]',
        'nickname_candidates = ["Ré!"]',
        'nickname_candidates = ["A", "A"]',
        "nickname_candidates = []",
        'nickname_candidates = ["Ada 2"]',
        "mcp_servers.docs = {enabled = false}",
        'features.shell_tool = "no"',
        'model_context_window = "large"',
        "project_doc_max_bytes = 100",
        'forced_login_method = "api"',
        *(
            f'{key} = "{value}"'
            for key, known in CODEX["keys"]["choices"].items()
            for value in (known[0], 1)
        ),
    ],
    "gemini": [
        "color: red",
        "tools: [Read]",
        "tools: read_file",
        "max_turns: 0",
        "max_turns: 3",
        "max_turns: 3.0",
        "description: twice",
        "display_name: Not: YAML",
        "temperature: 1",
        "kind: other",
        "display_name: Shown",
        "mcp_servers: {db: {command: 3}}",
        "mcp_servers: {db: {command: 'false', args: x}}",
    ],
    "copilot": [
        'user-invocable: "false"',
        "user-invocable: false",
        "skills: a",
        "skills: [a]",
        "reasoning-effort: 3",
        "hooks: x",
        "tools:",
        "model: [a, b]",
        "target: other",
        "description: twice",
        "argument-hint: Not: YAML",
        f"mcp-servers: {{db: {{type: http, url: '{MOCK}/mcp/db'}}}}",
        f"mcp-servers: {{db: {{type: http, url: '{MOCK}/mcp/db', tools: []}}}}",
        "mcp-servers: {db: {command: 'false'}}",
        "mcp-servers: {db: {command: 'false', args: [], tools: []}}",
        "mcp-servers: {db: {command: 'false', args: [], tools: [], env: {A: 1}}}",
    ],
}


def named(headers):
    return {f"agent-{number}": header for number, header in enumerate(headers)}


@pytest.mark.parametrize("host", RESTRICTIONS)
def test_a_restriction_is_called_dead_exactly_if_the_host_ignores_it(host, cli, tmp_path):
    withheld = named(tool for _, tool in RESTRICTIONS[host])
    headers = named([*(header for header, _ in RESTRICTIONS[host]), *OTHER_HEADERS[host]])
    write_agents(host, tmp_path, headers)
    said = said_of(cli, host, headers)
    seen = observe_with_any_model(host, tmp_path, headers, SERVERS, thorough=IS_FULL)
    wrong = []
    for name, header in headers.items():
        # Part of an ability, such as `read_bash`, is shown under the host's own name.
        unnamed = [t for t in seen[name].tools if said[name].cells.get(f"{host}:{t}") != "yes"]
        has = abilities(host, unnamed)
        shown = {tool for tool in NEUTRAL if said[name].cells[tool] != "no"}
        if not has_run(name, seen[name]):
            wrong.append(f"{header}: did not run")
        if unshown := has.intersection(NEUTRAL) - shown:
            wrong.append(f"{header}: has {unshown}, which `permissions` does not show")
        if name in withheld:
            is_dead = said[name].reports("dead-restriction")
            if is_dead != (withheld[name] in has):
                wrong.append(f"{header}: is {'not ' * is_dead}dead")
            if lacking := shown - has - NOT_ALWAYS_OFFERED[host]:
                wrong.append(f"{header}: lacks {lacking}, which `permissions` shows")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("host", DOUBTFUL)
def test_check_fails_exactly_if_the_host_rejects_the_file(host, cli, tmp_path):
    headers = named(DOUBTFUL[host])
    write_agents(host, tmp_path, headers)
    said, seen = said_of(cli, host, headers), observe(host, tmp_path, list(headers))
    faulty = {header for name, header in headers.items() if said[name].fails}
    assert faulty == {header for name, header in headers.items() if not has_run(name, seen[name])}
    assert 0 < len(faulty) < len(headers)


def test_check_fails_exactly_if_opencode_drops_a_header_that_is_no_yaml(cli, tmp_path):
    slips = (
        "variant: high",
        "variant: a: b",
        "description: twice",
        'variant: "a" b',
        "variant: *a b",
    )
    headers = named(f"{slip}\npermission:\n  bash: deny" for slip in slips)
    write_agents("opencode", tmp_path, headers)
    said, seen = said_of(cli, "opencode", headers), observe("opencode", tmp_path, list(headers))
    is_kept = {n: has_run(n, seen[n]) and "bash" not in seen[n].tools for n in headers}
    assert is_kept == {name: not said[name].fails for name in headers}
    assert set(is_kept.values()) == {True, False}


@pytest.mark.parametrize("host", RESTRICTIONS)
def test_an_agent_is_called_shadowed_exactly_if_a_built_in_runs_for_it(host, cli, tmp_path):
    taken = {
        name for other in RESTRICTIONS for name in (*HOSTS[other].reserved, *HOSTS[other].built_in)
    }
    headers = dict.fromkeys(sorted(taken - {"title"}), "")  # `programs.py` turns that one off.
    write_agents(host, tmp_path, headers)
    said, seen = said_of(cli, host, headers), observe(host, tmp_path, list(headers))
    reported = {name for name in headers if said[name].reports("shadowed-agent")}
    assert reported == {name for name in headers if not has_run(name, seen[name])}


def test_copilot_runs_claude_codes_files_as_the_build_says(cli, write, tmp_path):
    policies = {"listed": "[read]", "denying": "{deny: [shell]}", "editing": "[read, edit]"}
    for name, tools in policies.items():
        write(f"agents/{name}.yaml", f"name: {name}\ndescription: D\ntools: {tools}\nbriefing: Go.")
    files = cli("build", "agents", "--target", "claude", "--json").json
    warned = {f["agent_id"]: [loss for loss in f["losses"] if "gives it" in loss] for f in files}
    write_agents("claude", tmp_path, {"by-hand": "disallowedTools: Bash"})
    seen = observe("copilot", tmp_path, [*policies, "by-hand"])
    has = {name: abilities("copilot", found.tools) for name, found in seen.items()}
    assert (has["listed"], warned["listed"]) == ({"read"}, [])
    assert ("read" in has["denying"], "shell" in has["denying"]) == (True, False)
    assert "shell" in has["by-hand"]
    assert (has["editing"] == {"read", "edit"}) == (warned["editing"] == [])
