import subprocess

import pytest


@pytest.fixture
def git(tmp_path):
    """Runs git in the test's own folder, which it makes a repository."""

    def run(*arguments, folder=tmp_path):
        settings = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", *settings, "-c", "commit.gpgsign=false", "-C", folder, *arguments]
        return subprocess.run(
            command, check=True, capture_output=True, text=True, timeout=60
        ).stdout

    run("init", "-q", "-b", "main")
    return run


@pytest.fixture
def commit(git, write):
    """Writes files and commits everything."""

    def run(files=(), message="Change the agents"):
        for name, content in dict(files).items():
            write(name, content)
        git("add", "-A")
        git("commit", "-q", "--allow-empty", "-m", message)

    return run
