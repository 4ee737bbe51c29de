import json

import pytest

from eidos.project.loading import read_files


@pytest.fixture
def read(write):
    """The format, the agents as data, and the problems of a file with this name and text."""

    def read_file(name, text):
        (file,) = read_files([write(name, text)])
        hosts = {one.host for one in file.agents}
        return hosts, [one.agent.to_dict() for one in file.agents], file.problems

    return read_file


def test_crewai_braces_are_literal_but_for_its_variables(cli, cases):
    (agent,) = cli("show", cases / "braces-backstory").json
    assert (agent["id"], agent["variables"], agent["tools"]) == (
        "stock_clerk",
        ["warehouse"],
        {"allow": []},
    )
    prompt = cli("render", cases / "braces-backstory", "--var", "warehouse=Hall=2")
    assert "Count the bolts in Hall=2" in prompt.out
    assert "You are Stock clerk." in prompt.out
    assert '{"bin": {"row": 4, "count": 12}}' in prompt.out
    assert prompt.err == ""
    assert cli("render", cases / "braces-backstory", "--var", "warehouse").status == 2


def test_crewai_keeps_its_own_keys_and_names_what_it_lacks(read):
    hosts, (first, second), problems = read(
        "config/agents.yaml",
        "a: {role: R, goal: G, backstory: B, llm: x/y, tools: [scrape]}\nb: {role: R, goal: G}\n",
    )
    assert (hosts, second["briefing"]) == ({"crewai"}, "You are R.")
    assert (first["tools"], first["hosts"]["crewai"]["llm"]) == (
        {"allow": ["crewai:scrape"]},
        "x/y",
    )
    assert [(p.field, p.severity) for p in problems] == [("backstory", "warning")]


def test_adk_marks_of_other_tools_come_through(cli, cases):
    prompt = cli("render", cases / "braces-instruction")
    assert "${basket}" in prompt.out
    assert "{{surname}}" in prompt.out
    (warning,) = prompt.err.splitlines()
    assert "ADK takes {{surname}} for the variable 'surname'" in warning


def test_adk_tools_state_and_sub_agents(read):
    hosts, (agent,), problems = read(
        "root_agent.yaml",
        """
        name: lead
        static_instruction: Keep {this}.
        instruction: Review {draft}.
        tools: [{name: google_search}, {name: os.system}]
        sub_agents: [{config_path: gone.yaml}]
        """,
    )
    assert (hosts, agent["variables"]) == ({"adk"}, ["draft"])
    assert agent["briefing"] == "Keep {this}.\n\nReview {draft}."
    assert agent["tools"] == {"allow": ["web-search", "adk:os.system"]}
    assert [(p.code, p.line) for p in problems] == [("unknown-agent", 5)]


def test_casehub_fields_defaults_and_leftovers(read):
    hosts, (agent,), problems = read(
        "descriptors.yaml",
        """
        descriptors:
          - agentId: seeds
            name: Seed Librarian
            slot: reviewer
            tenancyId: allotments
            axisVocabularies: {CONFLICT_MODE: "urn:casehub:vocab:thomas-kilmann"}
            disposition:
              riskAppetite: [{term: measured, weight: 0.3}, {term: conservative, weight: 0.7}]
              delegation: false
            capabilities: [{name: check, latencyHintP50Ms: 20, epistemicDomains: {ferns: 0.2}}]
            goals: [{name: g, description: Keep seed., priority: SECONDARY}]
            constraints: [{name: c, description: No names., visibility: PRIVATE}]
            templates: [{ref: manners}]
        """,
    )
    assert (hosts, agent["id"], agent["tenant"]) == ({"casehub"}, "seeds", "allotments")
    assert agent["disposition"] == {"risk_appetite": "conservative", "can_delegate": False}
    assert agent["capabilities"][0]["latency_hint_ms"] == 20
    assert [agent[key][0]["visibility"] for key in ("goals", "constraints")] == [
        "public",
        "private",
    ]
    assert agent["hosts"]["casehub"]["templates"] == [{"ref": "manners"}]
    assert [p.field for p in problems] == ["disposition.riskAppetite", "templates"]


def test_a_casehub_error_is_told_in_its_own_keys(read):
    text = "descriptors:\n- agentId: a\n  name: A\n  slot: s\n  capabilities:\n  - {name: c, qualityHint: 80}"
    _, agents, (problem,) = read("descriptors.yaml", text)
    assert (agents, problem.field, problem.line) == ([], "capabilities[0].qualityHint", 6)


@pytest.mark.parametrize(
    ("header", "tools"),
    [
        ("tools: {}", None),
        ("tools: {bash: false, write: false}", {"deny": ["edit", "write", "shell"]}),
        ("tools: {bash: false}\npermission: {bash: ask}", None),
        ("permission: {'*': deny, read: allow, 'git_*': allow}", {"allow": ["read", "mcp:git"]}),
        ("permission: {read: allow, '*': deny}", {"allow": []}),
        ("permission: deny", {"allow": []}),
        ("permission: {bash: {'git *': allow, '*': deny}}", {"deny": ["shell"]}),
        ("permissions: [{action: shell, resource: '*', effect: deny}]", {"deny": ["shell"]}),
        ("permissions: {bash: deny}", None),
        ("tools: Read, Grep", {"allow": []}),
    ],
)
def test_opencode_rules_give_the_effective_tools(read, header, tools):
    _, (agent,), _ = read(".opencode/agents/team/a.md", f"---\n{header}\n---\nBody.")
    assert (agent["id"], agent.get("tools")) == ("team/a", tools)


def test_opencode_agents_in_its_json_file(read):
    text = '{"agent": {"a": {"prompt": "Hello.", "permission": {"edit": "deny"}}}}'
    hosts, (agent,), _ = read("opencode.json", text)
    assert (hosts, agent["briefing"], agent["tools"]) == (
        {"opencode"},
        "Hello.",
        {"deny": ["edit", "write"]},
    )


def test_gemini_names_are_read_and_other_hosts_names_are_not_promoted(read):
    text = "---\nname: a\ndescription: D\nversion: 1\ntools: [read_file, mcp_git_*, Bash]\n---\nB"
    hosts, (agent,), problems = read(".gemini/agents/a.md", text)
    assert (hosts, agent["tools"]) == ({"gemini"}, {"allow": ["read", "mcp:git", "gemini:Bash"]})
    assert [(p.code, p.severity) for p in problems] == [
        ("unknown-key", "warning"),
        ("unknown-tool", "warning"),
    ]


@pytest.mark.parametrize(
    ("keys", "host"),
    [("tools: [read_file]", "gemini"), ("mode: subagent", "opencode"), ("tools: Read", "claude")],
)
def test_a_header_outside_any_hosts_folder_is_known_by_its_shape(read, keys, host):
    assert read("a.md", f"---\nname: a\ndescription: D\n{keys}\n---\nB")[::2] == ({host}, ())


def test_a_gemini_header_may_list_remote_agents(read):
    item = "- kind: remote\n  name: {}\n  agent_card_url: https://agents.example/card\n"
    _, agents, problems = read(
        ".gemini/agents/r.md", f"---\n{item.format('a')}{item.format('b')}---\n"
    )
    assert ([agent["id"] for agent in agents], problems) == (["a", "b"], ())


def test_a_codex_sandbox_is_part_of_the_policy(read):
    text = 'name = "a"\ndescription = "D"\ndeveloper_instructions = "B"\nsandbox_mode = "read-only"'
    hosts, (agent,), problems = read("a.toml", text)
    assert (hosts, agent["tools"], problems) == ({"codex"}, {"deny": ["edit", "write"]}, ())


def test_a_codex_role_takes_its_name_from_the_configuration(read, write):
    role = ".codex/agents/file.toml", 'developer_instructions = "B"'
    assert [p.field for p in read(*role)[2]] == ["name", "description"]
    write(
        ".codex/config.toml", '[agents.scout]\ndescription = "D"\nconfig_file = "agents/file.toml"'
    )
    _, (agent,), problems = read(*role)
    assert (agent["id"], agent["description"], problems) == ("scout", "D", ())


def test_claudes_memory_and_copilots_agents_are_part_of_the_policy(read):
    claude = "---\nname: a\ndescription: D\ntools: Bash\nmemory: user\n---\nB"
    assert read(".claude/agents/a.md", claude)[1][0]["tools"] == {
        "allow": ["shell", "read", "write", "edit"]
    }
    assert read("a.agent.md", "---\ndescription: D\nagents: []\n---\nB")[1][0]["tools"] == {
        "deny": ["delegate"]
    }


def test_a_scan_passes_over_other_toml_and_yaml(cli, write):
    write("pyproject.toml", '[project]\nname = "x"')
    write("broken.toml", "[")
    write("config/tasks.yaml", "research: {description: D, expected_output: E, agent: a}")
    write("ci.yml", "include: [other.yml]\nvariables: {A: b}")
    write("a.yaml", "name: A")
    assert (cli("check", ".", "--json").json, len(cli("show", ".").json)) == ([], 1)


@pytest.mark.parametrize("host", ["opencode", "gemini", "codex", "crewai", "adk", "casehub"])
@pytest.mark.parametrize("value", ["[]", "[[1]]", "{a: [1]}", "[{a: 1}]", "3", "null", "x"])
def test_a_value_of_any_kind_gives_problems_and_no_crash(cli, write, host, value):
    keys = "name description tools permission permissions role goal instruction sub_agents capabilities disposition mode kind goals"
    for key in keys.split():
        line = f"{key}: {value}"
        name, text = {
            "codex": (
                "a.toml",
                f'developer_instructions = "B"\n{key} = {value.replace(":", " =")}',
            ),
            "crewai": ("a.yaml", f"a:\n  backstory: B\n  {line}"),
            "adk": ("a.yaml", line),
            "casehub": ("a.yaml", f"descriptors:\n- agentId: a\n  {line}"),
        }.get(host, ("a.md", f"---\n{line}\n---\nB"))
        (file,) = read_files([write(name, text)], host=host)
        assert file.agents or file.problems


@pytest.mark.parametrize("key", ["instruction", "static_instruction"])
def test_an_adk_prompt_that_is_no_text_is_an_error_at_its_own_key(cli, write, key):
    fields = {"name": "a", "instruction": "Go.", key: ["Go."]}
    write("root_agent.yaml", json.dumps(fields))
    (problem,) = cli("check", "root_agent.yaml", "--json").json
    assert (problem["code"], problem["severity"]) == ("wrong-type", "error")
    assert problem["message"].startswith(f"{key} must be text.")
