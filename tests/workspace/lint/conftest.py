import pytest

from eidos.workspace import check

HOMES = {
    "claude": ".claude/agents/scout.md",
    "copilot": ".github/agents/scout.agent.md",
    "gemini": ".gemini/agents/scout.md",
    "opencode": ".opencode/agents/scout.md",
}


@pytest.fixture
def found(write, tmp_path, monkeypatch):
    """Writes files into a repository, and gives what one rule, or every rule, finds in it."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".git").mkdir()

    def run(files, rule=None):
        for path, text in files.items():
            write(path, text.encode())
        return [problem for problem in check(".") if rule in (None, problem.rule)]

    return run


@pytest.fixture
def agent():
    """The file of an agent with a prompt and further keys. Its prompt starts at line 6."""

    def file(body, keys="", host="claude"):
        header = f"name: scout\ndescription: Finds things.\n{keys}"
        return {HOMES[host]: f"---\n{header}\n---\n{body}\n"}

    return file
