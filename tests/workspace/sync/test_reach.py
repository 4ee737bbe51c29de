"""An import writes `eidos.toml`, and a later one adds to it without disturbing its author's text."""

import tomllib
from pathlib import Path

import pytest

SETTINGS = Path("eidos.toml")
ABOUT = "# These keep to the hosts that they had. Delete a line to build one for all.\n"
HEAD = '# Ours.\ntargets = [\n  "claude",  # first\n  "gemini",\n]\n'


@pytest.fixture
def adopted(cli, write):
    write(".claude/agents/a.md", "---\nname: a\ndescription: d\n---\nOne.\n")
    write(".gemini/agents/b.md", "---\nname: b\ndescription: d\n---\nTwo.\n")
    assert cli("import").status == 0
    write(".claude/agents/new.md", "---\nname: new\ndescription: d\n---\nThree.\n")


def test_the_first_settings_keep_each_agent_to_its_hosts(adopted):
    assert SETTINGS.read_text() == (
        'schema_version = 1\nsources = ["agents"]\ntargets = ["claude", "gemini"]\n\n'
        f'{ABOUT}[only]\na = ["claude"]\nb = ["gemini"]\n'
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", f'\n{ABOUT}[only]\nnew = ["claude"]\n'),
        ('out = "only/.."', f'out = "only/.."\n\n{ABOUT}[only]\nnew = ["claude"]\n'),
        ("[only]  # few\na=[ ]  # why", '[only]  # few\na=[ ]  # why\nnew = ["claude"]\n'),
        ('only.a = []\nout = "."\n', 'only.a = []\nonly.new = ["claude"]\nout = "."\n'),
    ],
)
def test_a_new_agent_is_added_and_the_rest_stays(adopted, cli, before, after, newline):
    Path("only").mkdir()
    SETTINGS.write_text(HEAD + before, newline=newline)
    assert cli("import", ".").status == 0
    assert SETTINGS.read_bytes() == (HEAD + after).replace("\n", newline).encode()


def test_a_new_agent_is_added_to_an_inline_table(adopted, cli):
    SETTINGS.write_text(HEAD + "only = { a = [] }  # few\n")
    assert cli("import", ".").status == 0
    text = SETTINGS.read_text()
    assert tomllib.loads(text)["only"] == {"a": [], "new": ["claude"]}
    assert (text.startswith(HEAD), text.endswith("}  # few\n")) == (True, True)


def test_settings_in_pyproject_are_left_to_their_author(adopted, cli, write):
    SETTINGS.unlink()
    pyproject = write("pyproject.toml", f"[tool.eidos]\n{HEAD}")
    assert "list them under `only`" in cli("import").err
    assert (pyproject.read_text(), SETTINGS.exists()) == (f"[tool.eidos]\n{HEAD}", False)
