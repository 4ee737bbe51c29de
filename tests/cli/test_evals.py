import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from inline_snapshot import snapshot
from judges import agreeing
from model_servers import HANG

AGENT = "name: Ann\ndescription: Docks boats.\nconstraints: [Never speed.]"


def test_a_copy_of_the_shipped_suite_runs_as_the_suite_does(cli, write):
    write("copy.yaml", cli("eval", "suite").out.encode())
    write("copy.json", cli("eval", "suite", "--json").out.encode())
    shipped = cli("eval", "run", "builtin", "--out", "a", "--json")
    assert (shipped.status, shipped.err) == (0, "")
    for copy in ("copy.yaml", "copy.json"):
        assert cli("eval", "run", copy, "--out", "b", "--json").json == shipped.json
    assert cli("eval", "report", "a", "--json").json == shipped.json
    summary = shipped.json["formats"]["markdown"]
    assert {"cases", "scored", "errors", "mean", "dimensions", "proximity"} <= summary.keys()


def test_the_terminal_report(cli, write):
    write("s.yaml", "cases: [{agent: a.yaml}, {agent: a.yaml, name: cut, prompt: You are Ann.}]")
    write("a.yaml", AGENT)
    done = cli("eval", "run", "s.yaml", "--out", "run")
    assert done.status == 1
    assert done.out == snapshot("""\
FAILED cut/markdown
  incomplete: it lacks constraint:never-speed
  factual_fidelity is 1, under its floor of 3. Not stated: "You must follow this rule: Never speed."

markdown: 2 cases, 2 scored, 0 errors, 1 incomplete
                    mean  95% interval  count  lowest  floor
  second_person     5.00  5.00 to 5.00      2    5.00   3.00
  conciseness       5.00  5.00 to 5.00      2    5.00   3.00
  factual_fidelity  3.00  0.00 to 5.00      2    1.00   3.00
  tone                 -             -      0       -   3.00
  mean              4.33  0.00 to 5.00      2    3.67      -
  factual_fidelity is 5 by construction in 1 case. Eidos's own render keeps every fact.
  tone is unscored in 2 cases. Code cannot judge tone. A model judge can.

Judge: offline. Checker: words.
Failed: 1 of 2 cases failed.
""")


def test_one_bad_file_fails_the_gate_and_hides_no_other(cli, write):
    write("agents/a.yaml", AGENT)
    write("agents/b.yaml", "name: [")
    done = cli("eval", "run", "agents", "--out", "run", "--format", "prose", "--json")
    assert (done.status, done.json["passed"], list(done.json["formats"])) == (1, False, ["prose"])
    assert "b.yaml" in done.err
    assert 'errors="1"' in Path("run/junit.xml").read_text()


def test_run_rejudge_and_compare_give_ci_its_exit_status(cli, write, stub_server):
    write("a.yaml", AGENT)
    assert cli("eval", "run", "a.yaml", "--out", "a").status == 0
    stub_server.script(agreeing)
    assert cli("eval", "rejudge", "a", "--judge", "ollama:j", "--out", "b").status == 0
    assert cli("eval", "compare", "a", "b").status == 0
    write("a.yaml", f"{AGENT}\ncapabilities: [docking]")
    assert cli("eval", "run", "a.yaml", "--out", "c").status == 1
    worse = cli("eval", "compare", "a", "c")
    assert worse.status == 1
    assert "REGRESSED ann/a2a-card" in worse.out


def test_a_judge_that_hangs_is_an_error_at_the_timeout(cli, write, stub_server):
    stub_server.script(HANG)
    path = write("a.yaml", AGENT)
    done = cli("eval", "run", path, "--out", "a", "--judge", "ollama:j", "--timeout", "0.3")
    assert done.status == 1
    assert "timed out" in done.out


def test_calibrate_takes_agents(cli, write):
    done = cli("eval", "calibrate", write("a.yaml", AGENT), "--format", "prose", "--json")
    assert (done.status, done.json["detection"]["count"]) == (0, 7)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("run builtin", 2, "--out"),
        ("run builtin --out a --judge ofline", 2, "Did you mean 'offline'?"),
        ("run builtin --out a --model gpt", 2, "--model"),
        ("run builtin --out a --concurrency 0", 2, "concurrency"),
        ("run absent.yaml --out a", 1, "no such file"),
        ("report absent", 1, "holds no run"),
        ("rejudge absent --judge offline --out a", 1, "holds no run"),
    ],
)
def test_a_slip_is_named_and_leaves_nothing_behind(cli, words, status, message):
    done = cli("eval", *words.split())
    assert (done.status, done.out) == (status, "")
    assert message in done.err
    assert not Path("a").exists()


def test_a_terminal_gets_a_progress_bar(tmp_path):
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "eidos", "eval", "run", "builtin", "--out", tmp_path]
    environment, drawn = os.environ | {"TERM": "xterm"}, b""
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=theirs, env=environment):
        os.close(theirs)
        with open(ours, "rb", buffering=0) as terminal, suppress(OSError):
            while chunk := terminal.read(4096):
                drawn += chunk
    assert b"25/25" in drawn


def test_listing_the_commands_loads_no_harness():
    script = "import sys, eidos.cli.evals; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert not loaded & {"eidos.evals", "jinja2", "httpx2", "filelock", "numpy"}


def test_no_confine_lets_a_run_follow_the_settings_sources(cli, write, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside")
    (outside / "a.yaml").write_text(AGENT)
    write("eidos.toml", f"sources = ['{outside}']")
    assert "error[outside-project]" in cli("eval", "run", "--out", "a").err
    assert cli("eval", "run", "--out", "a", "--no-confine").status == 0
