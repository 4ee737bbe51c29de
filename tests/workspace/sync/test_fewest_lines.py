import difflib
from pathlib import Path

import pytest
import yaml

CLAUDE, COPILOT = ".claude/agents/a.md", ".github/agents/a.agent.md"
OPENCODE, CODEX = ".opencode/agents/a.md", ".codex/agents/a.toml"
RULE = {"constraints": ["Never guess."]}
SHELL = {"tools": {"allow": ["read", "shell"]}}


@pytest.fixture
def changed(cli, write):
    """Imports a file, sets keys of its descriptor, builds, and gives the lines that changed."""

    def run(name, text, keys):
        path, descriptor = write(name, text.encode()), Path("agents/a.yaml")
        assert cli("import").status == 0
        fields = yaml.safe_load(descriptor.read_text()) | keys
        descriptor.write_text(yaml.safe_dump(fields, sort_keys=False))
        assert (cli("build").status, cli("build", "--check").status) == (0, 0)
        lines = difflib.ndiff(text.split("\n"), path.read_bytes().decode().split("\n"))
        return [line for line in lines if line[0] in "+-"]

    return run


def page(*header):
    return "\n".join(["---", "# Ours.", *header, "color: red", "name: 'a'", "---", "Look.", ""])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (CLAUDE, page("description: One: two", "tools: Grep,Read")),
        (CLAUDE, "---\nname: a\ndescription: D\n---\n\n\n# Title\n\n```\nopen"),
        (CLAUDE, "---\nname: a\ndescription: D\n---\nA zero\u200bwidth space.  \n\n\n"),
        (CLAUDE, page("description: D", "tools: Bash(git *)")),
        (COPILOT, "Only a body.\n"),
        (COPILOT, "---\ntools: ['edit/editFiles', odd]\nmodel: [A, B]\n---\nLook."),
        (OPENCODE, "---\npermission:\n  bash: {'rm *': deny, '*': allow}\n---\nLook.\n"),
        (".gemini/agents/a.md", "---\nname: a\ndescription: D\nversion: 1\n---\nLook.\n"),
        (CODEX, "# Ours.\nname = 'a'\ndeveloper_instructions = '''\nLook.\n'''\ndescription = 'D'"),
        (CODEX, 'name = "a"\ndescription = "D"\ndeveloper_instructions = """\nA "b" \\\\d\n"""\n'),
    ],
)
def test_a_rule_adds_itself_and_nothing_else(changed, name, text):
    assert sorted(changed(name, text, RULE)) == ["+ ", "+ Never guess."]


def test_a_file_keeps_its_line_ends_and_its_mark(changed):
    text = "\ufeff---\r\nname: a\r\ndescription: D\n---\r\nOne.\r\n\nTwo.\r\n"
    assert changed(CLAUDE, text, RULE) == ["+ Never guess.\r", "+ \r"]


def test_a_soft_rule_stays_soft(changed):
    rule = {"constraints": [{"description": "Be brief.", "severity": "soft"}]}
    assert "+ You should follow this rule: Be brief." in changed(
        CLAUDE, page("description: D"), rule
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("description: Old.  # why", "description: It's new.  # why"),
        ("description: 'Old.'", "description: 'It''s new.'"),
        ('description: "Old."', 'description: "It\'s new."'),
        ("description: |\n    Old.", "description: |\n    It's new."),
        ("description: >-\n  Old, and longer.", "description: >-\n  It's new."),
        ("description: Old: not YAML", "description: It's new."),
    ],
)
def test_a_text_keeps_its_quotes_and_its_comment(changed, old, new):
    changed(CLAUDE, page(old, "tools: Read"), {"description": "It's new."})
    assert Path(CLAUDE).read_text() == page(new, "tools: Read")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("tools: Write, Read  # few", "tools: Read, Bash  # few"),
        ("tools: ['Write', 'Read']", "tools: ['Read', 'Bash']"),
        ("tools:\n- Write\n# x\n- Read  # y", "tools:\n# x\n- Read  # y\n- Bash"),
        ('tools: [\n  "Write",\n  "Read"\n]', 'tools: [\n  "Read",\n  "Bash",\n]'),
    ],
)
def test_a_list_of_tools_keeps_its_form(changed, old, new):
    changed(CLAUDE, page(old, "description: D"), SHELL)
    assert Path(CLAUDE).read_text() == page(new, "description: D")


def test_a_nested_key_changes_alone_and_no_default_is_spelt_out(changed):
    text = "---\noptions:\n  a: 1  # one\n  b: 2\ndescription: D\n---\nLook.\n"
    keys = {"hosts": {"opencode": {"mode": "all", "options": {"a": 1, "b": 3}}}}
    assert changed(OPENCODE, text, keys) == ["-   b: 2", "+   b: 3"]


def test_a_header_on_one_line_is_written_anew_and_right(changed, cli):
    changed(CLAUDE, "---\n{name: a, description: D, tools: Read}\n---\nLook.\n", SHELL)
    assert cli("show", CLAUDE).json[0]["tools"] == SHELL["tools"]


@pytest.mark.parametrize(
    ("briefing", "start"), [("You are a poet.", "Never guess.\n"), ("Rhyme.", "You are a.\n")]
)
def test_a_new_file_introduces_the_agent_only_if_its_briefing_does_not(cli, write, briefing, start):
    write("agents/a.yaml", yaml.safe_dump({"name": "a", "briefing": briefing, **RULE}))
    cli("build", "--target", "claude")
    assert Path(CLAUDE).read_text().partition("---\n\n")[2].startswith(start)


def test_a_file_that_was_built_with_an_introduction_keeps_it(cli, write):
    for briefing in ("Rhyme.", "You are a poet."):
        write("agents/a.yaml", yaml.safe_dump({"name": "a", "briefing": briefing, **RULE}))
        assert cli("build", "--target", "claude").status == 0
    assert "You are a.\n" in Path(CLAUDE).read_text()


def test_a_rule_that_no_card_shows_leaves_an_old_card_alone(changed):
    card = '{"protocolVersion": "0.3.0", "name": "a", "url": "https://a.example", "skills": []}'
    assert changed(".well-known/agent-card.json", card, RULE) == []
