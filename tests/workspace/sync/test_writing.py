import json
from pathlib import Path

import pytest
import yaml
from host_rights import MCP, NEUTRAL, allowed, declared, gained
from hypothesis import given, settings
from hypothesis import strategies as st
from inline_snapshot import snapshot
from samples import FULL, assert_valid_card, descriptors

from eidos import AgentDescriptor, render
from eidos.hosts.access import Access
from eidos.hosts.native import format as native
from eidos.hosts.native.writing import descriptor_text
from eidos.hosts.permissions.fitting import Fitting
from eidos.hosts.registry import HOSTS
from eidos.hosts.source import SourceFile
from eidos.project.reading import read_source
from eidos.workspace.sync.writing.host_file import write
from eidos.workspace.sync.writing.names import file_path, legal_name

CODING = ["claude", "copilot", "opencode", "gemini", "codex"]
PLAIN = AgentDescriptor(name="a", description="D", briefing="Body.")

_names = st.lists(st.sampled_from([*NEUTRAL, *MCP[:3], "mcp:git", "mcp:*"]), unique=True)
policies = st.fixed_dictionaries(
    {}, optional={"allow": _names, "deny": _names.map(lambda n: n[:3])}
)
_effects = st.sampled_from(
    ["allow", "ask", "deny", {"*": "ask", "git *": "allow"}, {"rm *": "deny"}]
)
rules = st.dictionaries(
    st.sampled_from(["*", "bash", "edit", "read", "grep", "task", "git_*", "git_push"]), _effects
)


def written(agent, target):
    return write(agent, target, agent.id, Path(file_path(agent.id, HOSTS[target])))


def header(result):
    return yaml.safe_load(result.text.split("---\n")[1])


def from_host(host, keys):
    text = f"---\n{yaml.safe_dump({'name': 'a', 'description': 'D'} | keys, sort_keys=False)}---\nBody."
    return read_source(SourceFile(Path("a.md"), text, []), HOSTS[host]).agents[0].agent, text


@settings(max_examples=150)
@given(policies)
def test_no_policy_widens_on_any_host_or_on_the_way_to_a_second(policy):
    for target in CODING:
        first = written(PLAIN.replace(tools=policy), target)
        rights = allowed(target, first.text)
        assert first.refusal or not gained(declared(policy), rights), target
        for onward in CODING:
            second = written(first.reading, onward)
            # Gemini's and Codex's lack of a tool is no restriction that anyone declared.
            lacking = {"gemini": {"delegate"}, "codex": {"web-fetch"}}.get(target, set())
            assert second.refusal or gained(rights, allowed(onward, second.text)) <= lacking


@given(policies)
def test_a_tool_that_goes_missing_is_listed_and_a_refusal_has_a_cause(policy):
    for target in CODING[:4]:
        result = written(PLAIN.replace(tools=policy), target)
        rights = allowed(target, result.text)
        lost = declared(policy) - rights - ({"delegate"} if target == "gemini" else set())
        assert result.losses or not lost
        assert gained(declared(policy), rights) or not rights or not result.refusal


@settings(max_examples=150)
@given(rules, st.sampled_from(NEUTRAL))
def test_opencodes_rules_never_widen_elsewhere_nor_when_narrowed_at_home(permission, taken):
    agent, text = from_host("opencode", {"permission": permission})
    before = allowed("opencode", text)
    policy = agent.tools.to_dict() if agent.tools else {}
    narrower = agent.replace(tools=policy | {"deny": [*policy.get("deny", ()), taken]})
    for target in CODING:
        result = written(agent, target)
        # With grep allowed, listing files shows nothing new: that is reported, not refused.
        reported = {
            "search" for loss in result.losses if loss.startswith("search is granted whole")
        }
        assert result.refusal or gained(before, allowed(target, result.text)) <= reported, target
    result = written(narrower, "opencode")
    assert result.refusal or not gained(
        before - {taken, f"?{taken}"}, allowed("opencode", result.text)
    )


@pytest.mark.parametrize("target", CODING[:4])
def test_no_tools_and_all_tools_stay_distinct(target):
    assert allowed(target, written(PLAIN.replace(tools=[]), target).text) == set()
    assert allowed(target, written(PLAIN.replace(tools=["adk:x"]), target).text) == set()
    assert header(written(PLAIN, target)).keys() <= {"name", "description", "mode"}


def test_a_deny_list_becomes_an_allow_list():
    result = written(PLAIN.replace(tools={"deny": ["shell", "write"]}), "copilot")
    assert (header(result)["tools"], result.refusal) == (
        ["read", "search", "web", "agent", "todo"],
        None,
    )
    assert tuple(result.losses) == snapshot(
        (
            "Copilot cannot give edit without write.",
            "The deny list became an allow list for Copilot, without its other tools and MCP servers.",
        )
    )


def test_a_widening_is_refused_until_that_very_one_is_accepted():
    agent = PLAIN.replace(tools=["web-fetch", "write"])
    assert written(agent, "copilot").refusal == snapshot(
        "The file would allow more than the descriptor: edit and web-search. Change `tools`, or add `accept_widening: {copilot: [edit, web-search]}`."
    )
    assert written(agent.replace(accept_widening={"copilot": ["edit"]}), "copilot").refusal
    assert written(
        agent.replace(accept_widening={"gemini": ["edit", "web-search"]}), "copilot"
    ).refusal
    accepted = written(
        agent.replace(accept_widening={"copilot": ["edit", "web-search"]}), "copilot"
    )
    assert (header(accepted)["tools"], accepted.refusal) == (["web", "edit"], None)
    assert "It gains edit" in " ".join(accepted.losses)


@pytest.mark.parametrize("tool", ["mcp:git", "mcp:git/push", "claude:Skill"])
def test_a_tool_that_only_the_file_names_is_a_widening(tool):
    host = HOSTS["claude"]
    fitting = Fitting(PLAIN.replace(tools={"allow": ["read"]}), host)
    assert fitting.widenings(Access.of_lists(("read", tool))) == {
        tool: "the descriptor allows less"
    }


def test_codex_gets_a_sandbox_that_is_reported_as_unenforced():
    agent = PLAIN.replace(tools=["read", "search"])
    line = written(agent, "codex").refusal.split("`")[-2]
    result = written(agent.replace(**yaml.safe_load(line)), "codex")
    assert (result.refusal, 'sandbox_mode = "read-only"' in result.text) == (None, True)
    assert "unenforced" in " ".join(result.losses)


def test_a_spelling_is_kept_only_for_what_is_still_allowed():
    agent, _ = from_host(
        "claude", {"tools": "Grep, Bash(git *), Skill", "memory": "user", "model": "opus"}
    )
    assert header(written(agent, "claude"))["tools"] == "Grep, Bash(git *), Skill"
    narrowed = header(written(agent.replace(tools=["search", "shell"]), "claude"))
    assert narrowed == {
        "name": "a",
        "description": "D",
        "tools": "Grep, Bash(git *)",
        "model": "opus",
    }
    elsewhere = written(agent, "gemini")
    assert "model" not in header(elsewhere)
    assert tuple(elsewhere.losses) == snapshot(
        (
            "Gemini CLI cannot be given claude:Skill.",
            "Only claude gets hosts.claude.memory and hosts.claude.model.",
            "shell is granted whole, though in hosts.claude, it is written 'Bash(git *)'.",
        )
    )


def test_denying_an_ability_removes_the_editors_own_tools_for_it():
    agent, _ = from_host("copilot", {"tools": ["read", "runCommands", "problems"]})
    narrowed = agent.replace(tools=agent.tools.replace(deny=["shell"]))
    assert header(written(narrowed, "copilot"))["tools"] == ["read", "problems"]


def test_a_list_of_callees_reaches_only_a_host_that_can_keep_it():
    agent, _ = from_host("copilot", {"tools": ["agent"], "agents": ["b"]})
    assert header(written(agent, "opencode"))["permission"]["task"] == {"*": "deny", "b": "allow"}
    assert "delegate" in written(agent, "claude").refusal


def test_a_rule_that_its_host_ignores_is_not_revived():
    agent, _ = from_host("opencode", {"permissions": {"bash": "deny"}})
    assert "permission" not in header(written(agent, "opencode"))
    assert "hosts.opencode.permissions" in " ".join(written(agent, "claude").losses)


def test_each_placeholder_and_an_oversized_body_are_reported_and_nothing_is_cut():
    agent = PLAIN.replace(briefing="${basket} ${HOME} {{cwd}} $x " + "word " * 7000)
    for target, marks in {
        "gemini": ["${basket}", "${HOME}"],
        "copilot": ["{{cwd}}", "30,000"],
    }.items():
        result = written(agent, target)
        assert result.reading.briefing == agent.briefing
        said = (*result.losses, *result.rejections)
        assert [sum(mark in text for text in said) for mark in marks] == [1, 1]
        assert bool(result.refusal) == (target == "gemini")


@settings(max_examples=40)
@given(descriptors, st.sampled_from(CODING))
def test_a_body_is_the_markdown_render(agent, target):
    agent = agent.replace(id="a", slot="reviewer")
    assert written(agent, target).reading.briefing == render(agent).content


@given(descriptors)
def test_a_descriptor_file_reads_back_the_same(agent):
    (loaded,) = read_source(
        SourceFile(Path("a.yaml"), descriptor_text(agent), []), native.HOST
    ).agents
    assert loaded.agent.model_dump() == agent.model_dump()


def test_a_built_card_is_valid_and_says_what_it_cannot_hold():
    result = written(FULL, "a2a")
    assert_valid_card(json.loads(result.text))
    assert tuple(result.losses) == snapshot(
        (
            "Required card fields were not declared, so modes are text/plain, the description of 'sprint-planning' is its name and tags are the skill's id.",
            "A card has no place for private goals, private constraints, briefing and tools.",
            "Only claude gets hosts.claude.color.",
        )
    )


@pytest.mark.parametrize("target", [*CODING, "a2a"])
@pytest.mark.parametrize(
    "name",
    ["../../x", "/etc/x", "C:\\x", "..", "CON", "-a:b", "_É c", "日本語", "x" * 255, "README"],
)
def test_any_id_gives_a_file_that_loads_inside_the_hosts_folder(target, name, cli, write, tmp_path):
    write(
        "a.json", json.dumps({"id": name, "name": "A", "description": "D", "capabilities": ["c"]})
    )
    (row,) = cli("build", "a.json", "--target", target, "--out", "out", "--json").json
    home = tmp_path / "out" / HOSTS[target].folders[0]
    assert Path(row["path"]).resolve().is_relative_to(home)
    (agent,) = cli("show", "out").json
    if target != "a2a":
        assert agent["id"] == legal_name(name, HOSTS[target])
        assert (agent["id"] != name) == any("renamed" in loss for loss in row["losses"])


_keys = "tools disallowedTools memory agents handoffs permission permissions mode features sandbox_mode name description display_name kind known_as skills capabilities developer_instructions prompt"
_junk = st.sampled_from(
    [None, True, 3, "", "x", "*", [], [None], [["a"]], [{"a": 1}], {}, {"a": [1]}, {"": None}]
)


@settings(max_examples=300)
@given(
    st.sampled_from([*CODING, "a2a"]),
    st.dictionaries(st.sampled_from(_keys.split()), _junk, max_size=3),
)
def test_whatever_a_hosts_keys_hold_a_file_is_refused_or_gives_no_shell(host, own):
    agent = PLAIN.replace(tools={"deny": ["shell"]}, hosts={host: own})
    for target in {host, "claude"}:
        result = written(agent, target)
        if not result.refusal and target != "a2a":
            assert not {"shell", "?shell"} & allowed(target, result.text)
