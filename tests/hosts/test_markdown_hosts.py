import pytest

from eidos import EidosWarning, load, load_all
from eidos.project.loading import read_files


def read(path):
    (file,) = read_files([path])
    return file.agents[0].agent, [str(problem).partition(" ")[2] for problem in file.problems]


@pytest.fixture
def claude(write):
    return lambda header: read(write(".claude/agents/file.md", f"---\n{header}\n---\nBody.\n"))


@pytest.fixture
def copilot(write):
    return lambda header: read(write("file.agent.md", f"---\n{header}\n---\nBody.\n"))


NAMED = "name: a\ndescription: d\n"


def test_a_bom_reaches_no_field(cases):
    with pytest.warns(EidosWarning, match="byte-order mark, which can hide the agent"):
        agent = load(cases / "bom")
    assert (agent.id, agent.tools.allow) == ("tide-reader", ("read", "search"))


def test_an_unquoted_colon_loads_with_a_warning(cases):
    with pytest.warns(EidosWarning, match="loaf-doctor.md:3:1: warning.loose-front-matter"):
        doctor, timer = load_all(cases / "unquoted-colon", host="claude")
    assert 'baker: "My rye sank"' in doctor.description
    assert (doctor.tools.allow, doctor.hosts["claude"]["model"]) == (("read",), "haiku")
    assert timer.id == "oven-timer"


def test_no_tools_and_all_tools_stay_distinct(cases):
    none, every = load_all(cases / "empty-tools", host="claude")
    assert (none.tools.allow, every.tools) == ((), None)


def test_claudes_tools_become_neutral_and_the_originals_are_kept(claude):
    tools = "Grep, Agent(a, b), Bash(git *), mcp__db__query, mcp__gh__*, LS"
    agent, warnings = claude(f"{NAMED}tools: {tools}\ndisallowedTools: [Write]\nmaxTurns: 3")
    assert agent.tools.to_dict() == {
        "allow": ["search", "delegate", "shell", "mcp:db/query", "mcp:gh", "claude:LS"],
        "deny": ["write"],
    }
    assert agent.hosts == {"claude": {"tools": tools, "disallowedTools": ("Write",), "maxTurns": 3}}
    assert ["'LS', which Claude Code has retired" in warning for warning in warnings] == [True]


def test_copilots_tools_are_never_promoted_by_a_prefix(copilot):
    agent, _ = copilot(f"{NAMED}tools: [Edit, execute/testFailure, 'gh/*', db/query, codebase]")
    assert agent.tools.allow == (
        *("edit", "write", "copilot:execute/testFailure"),
        *("mcp:gh", "mcp:db/query", "search"),
    )
    assert copilot(f"{NAMED}tools: ['*']")[0].tools is None


def test_identity_is_what_the_host_goes_by(claude, copilot):
    assert claude("name: Odd Name\ndescription: d")[0].id == "Odd Name"
    assert claude("description: d")[0].id == "file"
    agent, _ = copilot("name: Shown\ndescription: d")
    assert (agent.id, agent.name) == ("file", "Shown")


@pytest.mark.parametrize(
    ("header", "warning"),
    [
        (f"{NAMED}allowedTools: Read", "gets every tool. Did you mean 'tools'?"),
        (f"{NAMED}allowed-tools: Read", "gets every tool. Did you mean 'tools'?"),
        (f"{NAMED}max_turns: 3", "Did you mean 'maxTurns'?"),
        (f"{NAMED}tools: read", "Did you mean 'Read'?"),
        (f"{NAMED}tools:", "read as no tools"),
        (f"{NAMED}color: teal", "knows red, blue"),
        (f"{NAMED}name: b", "also on line 2"),
        ("name: 'a:b'\ndescription: d", "skips this agent"),
        ("name: a", "description is missing"),
    ],
)
def test_what_claude_would_ignore_or_skip_is_a_warning(claude, header, warning):
    (only,) = claude(header)[1]
    assert only.startswith("warning")
    assert warning in only


def test_a_body_over_copilots_limit_loads_whole(write):
    agent, (warning,) = read(write("a.agent.md", f"---\ndescription: d\n---\n{'x' * 30_001}"))
    assert len(agent.briefing) == 30_001
    assert "at most 30,000" in warning


@pytest.mark.parametrize(
    ("description", "text"),
    [
        ("Use: now", "Use: now"),
        ('"Quoted" start', '"Quoted" start'),
        ("'It's mine'", "It's mine"),
        ("*Bold* claim", "*Bold* claim"),
        ("Cases:\n  user: hi\n  - one", "Cases:\nuser: hi\n- one"),
        (
            'See: this\n<example>\nContext: x\nbaker: "y"\n</example>\nuser: z',
            'See: this\n<example>\nContext: x\nbaker: "y"\n</example>\nuser: z',
        ),
    ],
)
def test_loose_front_matter_keeps_the_text_and_the_keys_after_it(claude, description, text):
    agent, (warning,) = claude(f"name: a\ndescription: {description}\ntools: Read\ncolor: red")
    assert (agent.description, agent.tools.allow) == (text, ("read",))
    assert agent.hosts["claude"]["color"] == "red"
    assert "loose-front-matter" in warning


@pytest.mark.parametrize("tools", ["[Read, Grep", "\n\t- Read\n\t- Grep", "Read Grep"])
def test_a_damaged_tool_list_never_becomes_all_tools(claude, tools):
    assert claude(f"{NAMED}tools: {tools}")[0].tools.allow == ("read", "search")


def test_a_chat_mode_with_no_header_is_all_body(write):
    agent, _ = read(write("a.chatmode.md", "role: system\n---\nBe kind."))
    assert (agent.id, agent.briefing) == ("a", "role: system\n---\nBe kind.")


@pytest.mark.parametrize("key", ["allowedTools", "Tools"])
def test_a_loose_description_does_not_swallow_a_misspelt_tools_key(claude, key):
    agent, warnings = claude(f"name: a\ndescription: Use: x <example>y\n{key}: Read")
    assert agent.description == "Use: x <example>y"
    assert "gets every tool" in warnings[-1]
