import subprocess

import psutil
import pytest

from eidos import EidosError
from eidos.tree import commit


def test_a_git_that_hangs_over_a_file_is_ended(tmp_path, monkeypatch):
    (tmp_path / "a.md").write_text("Hi.")
    who = ("-c", "user.name=M", "-c", "user.email=m@example.com")
    for words in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
        subprocess.run(["git", *who, *words], cwd=tmp_path, check=True, timeout=60)
    monkeypatch.setattr(commit, "TIMEOUT", 0.5)
    with commit.Commit(tmp_path, "HEAD", ()) as old:
        (git,) = (
            c for c in psutil.Process().children() if c.name() == "git" and c.status() != "zombie"
        )
        git.suspend()
        with pytest.raises(EidosError, match="git cannot give the old"):
            old.content(str(tmp_path / "a.md"), 100)
