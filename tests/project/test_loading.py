import json
from pathlib import Path

import pytest
from samples import FULL

from eidos import AgentValidationError, EidosError, load, load_all
from eidos.project.detection import is_other_data
from eidos.project.loading import read_files

HEADER = "---\nname: a\ndescription: d\n{}---\nBody."


def found(*paths, host=None):
    return [
        (file.path.name, [one.host for one in file.agents], [p.code for p in file.problems])
        for file in read_files(paths, host=host)
    ]


def test_what_show_prints_loads_again(write):
    assert load(write("a.json", json.dumps([FULL.to_dict()]))) == FULL


@pytest.mark.parametrize(
    "text", ["schema_version: 1\nagents: [name: a, name: b]", "name: a\n---\nname: b"]
)
def test_a_file_may_hold_several_agents(write, text):
    path = write("team.yaml", text)
    assert [agent.id for agent in load_all(path)] == ["a", "b"]
    with pytest.raises(EidosError, match="holds 2 agents"):
        load(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("schema_version: 2\nname: a", "Upgrade Eidos"),
        ("name: a\ntools:\n  allow:\n  # - read", r"3:9: .*Write \[\] for no tools"),
        ("agents:\n- name: a\n- name: b\n  goals: [{}]", r"4:11: .*goals\[0\].description"),
        ("just words", "mapping of keys"),
    ],
)
def test_native_faults(write, text, message):
    with pytest.raises(AgentValidationError, match=message):
        load_all(write("a.yaml", text))


@pytest.mark.parametrize(
    ("name", "extra", "host", "codes"),
    [
        (".claude/agents/team/a.md", "", "claude", []),
        (".github/agents/a.md", "", "copilot", []),
        ("copilot/x/a.md", "", "copilot", []),
        ("a.agent.md", "", "copilot", []),
        ("a.md", "tools: Read\n", "claude", []),
        ("a.md", "tools: [execute]\n", "copilot", []),
        ("a.md", "", "claude", ["guessed-format"]),
    ],
)
def test_the_format_is_found_by_folder_then_name_then_shape(write, name, extra, host, codes):
    path = write(name, HEADER.format(extra))
    assert found(path) == [(path.name, [host], codes)]


def test_the_format_can_be_named(write):
    path = write(".claude/agents/a.md", HEADER.format(""))
    assert found(path, host="copilot") == [("a.md", ["copilot"], [])]


def test_a_descriptor_in_a_hosts_folder_is_still_a_descriptor(write):
    assert found(write("a2a/a.json", '{"name": "a", "slot": "b"}')) == [("a.json", ["eidos"], [])]


@pytest.mark.parametrize("name", ["Night shift.md", "Night shift.txt", "Night shift"])
def test_a_plain_prompt_is_an_agent_when_it_is_named(write, name):
    agent = load(write(name, "---\nStay awake.\n---\n"))
    assert agent.to_dict() == {
        "id": "night-shift",
        "name": "Night shift",
        "briefing": "---\nStay awake.\n---",
    }


def test_a_scan_passes_over_what_is_no_agent(write, tmp_path):
    others = {
        "README.md": HEADER.format(""),
        "notes.md": "Plain words.",
        "docs/page.md": "---\ntitle: t\ndescription: d\n---\n",
        "package.json": '{"name": "p", "version": "1"}',
        "data.json": "[1, 2]",
        "compose.yaml": "name: p\nservices: {}\nvolumes: {}",
        "chart/templates/pod.yaml": "kind: Pod\nspec: {{ x }}",
        "terms.yaml": "uri: urn:x\nname: n\nterms: [a]",
        ".github/workflows/ci.yml": "name: CI",
        ".github/agents/NOTES.md": "Plain words.",
        ".claude/agents/notes.md": "Plain words.",
        ".claude/commands/go.md": HEADER.format(""),
        "plugin/skills/x/SKILL.md": HEADER.format(""),
        "node_modules/x/a.yaml": "name: a",
    }
    for name, text in others.items():
        write(name, text)
    write("team/real.yaml", "name: real")
    (tmp_path / "team" / "loop").symlink_to(tmp_path)
    assert found(tmp_path, tmp_path / "team") == [("real.yaml", ["eidos"], [])]


def test_a_scan_reports_broken_agents_and_goes_on(write, tmp_path):
    write("team/a.yaml", "name: a\ncapabilities: [x")
    write("team/b.yaml", "nmae: b\nslot: s")
    write("team/c.yaml", "name: c")
    assert found(tmp_path) == [
        ("a.yaml", [], ["syntax"]),
        ("b.yaml", [], ["missing-field", "unknown-key"]),
        ("c.yaml", ["eidos"], []),
    ]


def test_a_folder_with_no_agents(tmp_path):
    assert load_all(tmp_path) == []
    assert found(tmp_path) == [(tmp_path.name, [], ["no-agents"])]


@pytest.mark.parametrize(
    "text",
    [
        "<!-- made -->\n---\nname: a\ntools: Read\n---\nBody.",
        "name: a\ntools: Read\n---\nBody.",
        "---\nName: a\nTools: Read\n---\nBody.",
    ],
)
def test_keys_that_no_host_would_read_are_never_passed_over_in_silence(write, text):
    path = write(".claude/agents/a.md", text)
    assert found(path.parent) == [("a.md", [], ["unread-keys"])]
    assert found(path) == [("a.md", ["text"], ["unread-keys"])]


@pytest.mark.parametrize(
    ("name", "text", "codes"),
    [
        ("team/a.yaml", "id: a\ndescription: d", ["missing-field"]),
        ("team/a.yaml", "name: a\nrole: reviewer", ["unknown-key"]),
        ("agents/action.yaml", "name: Action", []),
        ("a.yaml", "name: a\nconstraints:\n- Never merge PR #42", ["cut-by-comment"]),
        ("a.yaml", "name: a  # a comment\nconstraints:\n- Note: never deploy", ["unknown-key"]),
    ],
)
def test_a_scan_notices_common_slips(write, tmp_path, name, text, codes):
    write(name, text)
    assert [file[2] for file in found(tmp_path)] == [codes]


@pytest.mark.parametrize(("outer", "is_other"), [("tables", True), ("agents", False)])
def test_long_json_is_known_by_its_outermost_keys(outer, is_other):
    inner = [{"name": "a", "briefing": "b", "capabilities": []}] * 3000
    assert is_other_data(Path("snapshot.json"), json.dumps({outer: inner})) is is_other
