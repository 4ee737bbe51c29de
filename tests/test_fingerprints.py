import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import eidos
from eidos.fingerprints import code_fingerprint


@pytest.fixture
def package(tmp_path, monkeypatch, write):
    write("hashed/__init__.py", "")
    write("hashed/inner/deeper/code.py", "old")
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path / "hashed"
    sys.modules.pop("hashed", None)


@pytest.mark.parametrize(
    "change",
    [
        lambda module: module.write_text("new"),
        lambda module: module.unlink(),
        lambda module: module.rename(module.with_name("other.py")),
        lambda module: module.with_name("added.py").touch(),
    ],
)
def test_a_change_in_a_sub_package_changes_the_fingerprint(package, change):
    before = code_fingerprint("hashed")
    change(package / "inner" / "deeper" / "code.py")
    assert code_fingerprint("hashed") != before


def test_compiled_files_do_not_count(package, write):
    before = code_fingerprint("hashed")
    write("hashed/inner/__pycache__/code.pyc", "compiled")
    assert code_fingerprint("hashed") == before


def test_the_verdict_keys_cover_the_code_that_reads_a_text(tmp_path):
    copy = shutil.copytree(Path(eidos.__file__).parent, tmp_path / "eidos")
    script = (
        "from eidos.evals.judging import rules_fingerprint, scoring_fingerprint;"
        "print(rules_fingerprint(), scoring_fingerprint())"
    )

    def keys():
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path).split()

    seen = keys()
    for package in ("syntax", "rendering", "verification"):
        (copy / package / "nested").mkdir()
        (copy / package / "nested" / "code.py").touch()
        seen += keys()
    assert len(set(seen)) == 8
