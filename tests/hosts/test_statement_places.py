"""An agent's statements stand where they were written, in every format."""

import json
from pathlib import Path

import pytest
import tomli_w
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from samples import text_at

from eidos.project.loading import read_files

SENTENCES = ["Never push.", "Read the café's `a_b` first.", "Ask if *unsure*!", "Use 3 lines."]
LEADS = ["", "# ", "- ", "1. ", "> ", "  - "]
prompts = st.lists(
    st.tuples(st.sampled_from(LEADS), st.sampled_from(SENTENCES), st.sampled_from(["\n", "\n\n"])),
    min_size=1,
    max_size=6,
).map(lambda lines: "".join(map("".join, lines)).strip())


def in_yaml(style, **fields):
    return yaml.safe_dump(fields, default_style=style, allow_unicode=True, width=10_000)


FORMS = {
    "front matter": lambda p: {".claude/agents/a.md": f"---\nname: a\ndescription: A\n---\n\n{p}"},
    "plain": lambda p: {"a.txt": f"\n{p}\n"},
    "yaml block": lambda p: {"a.yaml": in_yaml("|", name="a", briefing=p)},
    "yaml quoted": lambda p: {"a.yaml": in_yaml('"', name="a", briefing=p)},
    "json": lambda p: {"a.json": json.dumps({"name": "a", "briefing": p}, ensure_ascii=False)},
    "toml": lambda p: {
        ".codex/agents/a.toml": tomli_w.dumps(
            {"name": "a", "description": "A", "developer_instructions": p}, multiline_strings=True
        )
    },
    "adk": lambda p: {
        "root_agent.yaml": in_yaml("|", name="a", instruction=p, static_instruction=p)
    },
    "opencode": lambda p: {
        "opencode.json": json.dumps({"agent": {"a": {"prompt": p}}}, ensure_ascii=False)
    },
    "include": lambda p: {
        "a.yaml": in_yaml("|", name="a", briefing=p, include=["b.md", "c.yaml"]),
        "b.md": f"---\ntitle: B\n---\n{p}",
        "c.yaml": in_yaml("|", briefing=p, constraints=SENTENCES),
    },
}


def statements(path):
    [file] = read_files([path])
    [loaded] = file.agents
    return loaded.statements


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(prompts)
def test_the_text_at_a_statements_place_is_that_statement(write, form, prompt):
    first, *_ = [write(name, text) for name, text in FORMS[form](prompt).items()]
    found = statements(first)
    assert found
    for statement in found:
        text = Path(statement.place.path).read_text("utf-8")
        assert text_at(text, statement.place) == statement.text


def test_included_text_and_rules_keep_their_own_file(write):
    write("house.yaml", "constraints:\n  - description: Never push.\n")
    write("tone.md", "<!-- House style -->\nBe brief.\n")
    own = "name: a\ninclude: [house.yaml, tone.md]\nbriefing: Go.\nconstraints: Ask first.\n"
    found = statements(write("a.yaml", own))
    assert [(s.text, Path(s.place.path).name, *s.place[1:3], s.is_rule) for s in found] == [
        ("Be brief.", "tone.md", 2, 1, True),
        ("Go.", "a.yaml", 3, 11, True),
        ("Ask first.", "a.yaml", 4, 14, True),
        ("Never push.", "house.yaml", 2, 18, True),
    ]


def test_a_crew_agents_role_and_backstory_are_placed(write):
    text = "scout:\n  role: a scout\n  goal: Find it\n  backstory: >\n    Never\n    guess.\n"
    found = statements(write("agents.yaml", text))
    assert [(s.text, s.place[1:]) for s in found] == [
        ("You are a scout.", (2, 9, 2, 16)),
        ("Never guess.", (5, 5, 6, 11)),
        ("Find it", (3, 9, 3, 16)),
    ]
