import json
import os
import shutil
import signal
import tempfile
import textwrap
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from eidos.cli.app import main

pytest_plugins = ["browser", "databases", "model_servers"]

# A shell's background job ignores Ctrl-C, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("long", settings.get_profile("seeded"), max_examples=3000)
settings.load_profile("seeded")


def is_in_a_project(folder):
    real = Path(folder).resolve()
    marks = (".git", "eidos.toml", "pyproject.toml", ".claude-plugin")
    return any(os.path.lexists(above / mark) for above in (real, *real.parents) for mark in marks)


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    """Keeps temporary folders out of any project, which Eidos and Git would take for the test's.

    A `.git` of our own above them is no way out: it would make all tests one repository.
    """
    if config.option.basetemp and is_in_a_project(config.option.basetemp):
        config.option.basetemp = None
    os.environ.pop("PYTEST_DEBUG_TEMPROOT", None)
    for folder in (tempfile.gettempdir(), "/tmp", "/var/tmp", "/dev/shm"):
        if os.access(folder, os.W_OK) and not is_in_a_project(folder):
            tempfile.tempdir = os.environ["TMPDIR"] = folder
            return
    raise pytest.UsageError("Every temporary folder lies in a project. Set TMPDIR to another.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """In CI everything that a test needs is installed, so a skip there hides a fault."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped in CI: {report.longrepr}"
    return report


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs `eidos` in this process, in the test's own folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path):
    """Writes dedented text, or bytes as they are, under the test's own folder."""

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            content = textwrap.dedent(content).removeprefix("\n").encode()
        path.write_bytes(content)
        return path

    return write_file


@pytest.fixture
def cases():
    return Path(__file__).parent / "cases"


@pytest.fixture(autouse=True)
def _own_cache_and_store(tmp_path_factory, monkeypatch):
    """No test reads or writes the developer's own cache or store."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("EIDOS_CACHE_DIR", str(home / "cache"))
    monkeypatch.setenv("EIDOS_DATA_DIR", str(home / "data"))
    monkeypatch.setenv("EIDOS_STORE", str(home / "eidos.db"))


@pytest.fixture(scope="session")
def program():
    """Finds a real program that a test needs, or skips the test. `.ci/run` installs them all."""

    def find(name):
        folders = [Path(__file__).parent.parent / ".tools/bin"]
        folders += sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
        path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
        return shutil.which(name, path=path) or pytest.skip(f"{name} is not installed")

    return find
