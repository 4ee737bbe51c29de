"""A run that is stopped while it writes leaves no draft for good."""

import os
import subprocess
import sys
from contextlib import contextmanager

from eidos.syntax.writing import lock_file, write_text

WRITER = """
import select
import sys
from pathlib import Path
import eidos.cli.app
from eidos.__main__ import run
from eidos.syntax.writing import replacing

def slow_command():
    with replacing(Path("a.txt")) as draft:
        draft.write_text("slow")
        print(flush=True)
        # Python misses a signal that comes just before a wait, until that wait ends.
        while not select.select([sys.stdin], [], [], 0.1)[0]:
            pass

eidos.cli.app.main = slow_command
sys.exit(run())
"""


@contextmanager
def writing_in(folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER], cwd=folder, **pipes) as writer:
        writer.stdout.readline()
        (draft,) = folder.iterdir()
        os.utime(draft, (0, 0))
        yield writer


def test_a_terminated_run_deletes_its_draft(tmp_path):
    with writing_in(tmp_path) as writer:
        writer.terminate()
        assert writer.wait(30) == 130
    assert os.listdir(tmp_path) == []


def test_a_later_write_clears_the_draft_of_a_killed_run(tmp_path):
    with writing_in(tmp_path) as writer:
        writer.kill()
    write_text(tmp_path / "b.txt", "later")
    assert os.listdir(tmp_path) == ["b.txt"]


def test_the_draft_of_a_run_that_goes_on_is_kept(tmp_path):
    with writing_in(tmp_path):
        write_text(tmp_path / "b.txt", "later")
    assert (tmp_path / "a.txt").read_text() == "slow"


def test_lock_files_do_not_pile_up(tmp_path):
    assert 1 < len({lock_file(tmp_path / str(number)) for number in range(2000)}) <= 256
