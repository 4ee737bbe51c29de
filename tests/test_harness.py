"""Tests stay in their own folders, and a benchmark can fail."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def test_an_import_reads_and_writes_only_the_tests_folder(cli, write, tmp_path):
    write(".claude/agents/a.md", "---\nname: a\ndescription: Helps.\n---\nHelp.\n")
    assert cli("import", ".claude").status == 0
    assert (tmp_path / ".eidos-manifest.json").exists()
    assert cli("check", ".").status == 0


@pytest.mark.parametrize(("mark", "way"), [(".git/HEAD", "TMPDIR"), ("eidos.toml", "--basetemp")])
def test_a_project_above_the_temporary_folder_is_left_alone(write, tmp_path, mark, way):
    write(mark, "broken")
    inner = write("temporary/kept", "").parent
    before = sorted(tmp_path.rglob("*"))
    test = f"{__file__}::test_an_import_reads_and_writes_only_the_tests_folder"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", test]
    environment = dict(os.environ)
    if way == "TMPDIR":
        environment["TMPDIR"] = str(inner)
    else:
        command.append(f"--basetemp={inner}")
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stdout
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.parametrize(("met", "status"), [(True, 0), (False, 1)])
def test_a_benchmark_goes_on_after_a_miss_and_then_fails(met, status):
    code = (
        "import atexit; atexit.register(print, 'cleaned', flush=True); from timing import report;"
        f"report('First', {{}}, 'fast', {met}); report('Second', {{}}, 'fast', True)"
    )
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, cwd=ROOT / "benchmarks", capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (status, b"")
    assert b"Second" in done.stdout
    assert done.stdout.count(b"cleaned") == 1
