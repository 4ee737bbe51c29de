"""Copilot's concrete and older tool names, on their way to another host."""

import re
from pathlib import Path

import pytest

CLAUDE = Path(".claude/agents/a.md")


@pytest.fixture
def build(cli, write):
    """Imports an agent of Copilot's with these tools, and builds it for Claude too."""

    def run(tools):
        write(".github/agents/a.agent.md", f"---\ndescription: D\ntools: [{tools}]\n---\nWork.\n")
        cli("import")
        return cli("build", "--target", "copilot", "claude")

    return run


@pytest.mark.parametrize(
    ("copilots", "claudes"),
    [
        ("edit/editFiles, execute/runInTerminal, codebase", "Edit Write Bash Grep Glob"),
        ("read, edit/createDirectory, edit/createFile", "Read Write"),
    ],
)
def test_each_is_carried_by_what_it_does(build, copilots, claudes):
    assert build(copilots).status == 0
    listed = re.search(r"tools:(.*)", CLAUDE.read_text())[1]
    assert set(re.findall(r"\w+", listed)) == set(claudes.split())


@pytest.mark.parametrize("tool", ["createDirectory", "editNotebook", "createJupyterNotebook"])
def test_a_tool_for_folders_or_notebooks_does_not_become_one_for_every_file(build, tool):
    result = build(f"read, edit/{tool}")
    assert result.err.splitlines()[-1].startswith("1 unchanged, 1 refused.")
    assert "accept_widening" in result.err
    assert not CLAUDE.exists()
