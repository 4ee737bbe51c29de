import io
import json
import subprocess
import sys
import time
from importlib import metadata

import pytest

from eidos.cli import progress
from eidos.cli.app import build_app
from eidos.extras import MissingExtraError, needs_extra

AGENT = "name: Greeter\nvariables: [topic]\nbriefing: Talk about {topic}.\n"


def commands(app, words=()):
    names = [name for name in app if not name.startswith("-")]
    return [c for name in names for c in commands(app[name], (*words, name))] or [words]


@pytest.mark.parametrize("words", commands(build_app(listed=True)), ids=" ".join)
def test_every_help_has_an_example_and_no_idle_default(cli, words):
    said = " ".join(cli(*words, "--help").out.split())
    assert f"Example: eidos {' '.join(words)}" in said
    assert not any(f"[default: {idle}" in said for idle in ("False", "None", "["))


def test_ctrl_c_during_the_imports_shows_no_traceback():
    script = """
import sys
class Interrupting:
    def find_spec(self, name, *_):
        if name == "cyclopts":
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupting())
from eidos.__main__ import run
sys.exit(run())
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.parametrize("flag", ["--goal", "--situation"])
def test_a_flag_is_not_taken_for_a_missing_text(cli, write, flag):
    write("a.yaml", AGENT)
    done = cli("render", "a.yaml", flag, "--json")
    assert (done.status, done.out) == (2, "")
    assert f"{flag} has no value" in done.err
    assert "--force" in cli("render", "a.yaml", f"{flag}=--force").out
    assert "--json is broken" in cli("render", "a.yaml", flag, "--json is broken").out


@pytest.mark.parametrize("words", ["verify a.yaml --prompt", "outcome --file", "route --tasks"])
def test_a_flag_is_not_taken_for_a_missing_file(cli, words):
    done = cli(*words.split(), "--json")
    assert (done.status, done.out) == (2, "")
    assert f"{words.split()[-1]} has no value" in done.err


def test_a_variable_that_no_agent_declares_is_named(cli, write):
    write("a.yaml", AGENT)
    assert "'topics'. Did you mean 'topic'?" in cli("render", "a.yaml", "--var", "topics=x").err
    assert cli("render", "a.yaml", "--var", "topic=x").err == ""


@pytest.mark.parametrize(
    ("name", "flags"), [("terms.yaml", ["--vocabulary", "terms.yaml"]), ("eidos.toml", [])]
)
def test_check_gives_json_for_bad_settings_and_vocabularies_too(cli, write, name, flags):
    write("a.yaml", AGENT)
    write(name, "[unclosed")
    done = cli("check", "a.yaml", "--json", *flags)
    assert done.status == 1
    assert [(one["path"], one["code"]) for one in json.loads(done.out)] == [(name, "syntax")]


@pytest.mark.parametrize("is_terminal", [True, False])
def test_long_work_says_that_it_goes_on_and_short_work_says_nothing(monkeypatch, is_terminal):
    stream = io.StringIO()
    stream.isatty = lambda: is_terminal
    monkeypatch.setattr(sys, "stderr", stream)
    with progress.working("Reading"):
        pass
    assert stream.getvalue() == ""

    monkeypatch.setattr(progress, "REDRAW_EVERY" if is_terminal else "LOG_EVERY", 0.05)
    with progress.working("Reading"):
        while not stream.getvalue():
            time.sleep(0.01)
    assert stream.getvalue().startswith("Reading: ")
    assert stream.getvalue().endswith(" \r" if is_terminal else " s\n")


@pytest.mark.parametrize(
    ("origin", "command"),
    [
        (None, '".[serve]"'),
        ({"url": "file:///src", "dir_info": {}}, '".[serve]"'),
        ({"url": "file:///e.whl", "archive_info": {}}, '"eidos-agents[serve] @ file:///e.whl"'),
        (
            {"url": "https://git.example/e", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            '"eidos-agents[serve] @ git+https://git.example/e@abc"',
        ),
    ],
)
def test_a_missing_extra_is_added_from_where_this_copy_came(monkeypatch, tmp_path, origin, command):
    if origin:
        (tmp_path / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.setattr(metadata, "distribution", lambda _: metadata.PathDistribution(tmp_path))
    with pytest.raises(MissingExtraError) as caught, needs_extra("serve", "Serving"):
        import absent_module  # noqa: F401
    assert str(caught.value).endswith(f"pip install {command}")


def test_help_names_every_format():
    from eidos.cli.inputs import FORMATS
    from eidos.hosts.registry import HOSTS

    assert sorted(FORMATS.split(", ")) == sorted(HOSTS)
