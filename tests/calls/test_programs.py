import random
import shlex
import subprocess

import pytest

from eidos.calls.programs import runs
from tests.spellings import FORBIDDEN, NEAR_MISSES, install


def ran_in_bash(line, folder):
    subprocess.run(["bash", "-c", line], cwd=folder, capture_output=True, timeout=30, input=b"")
    marks = list(folder.glob("shipped-*"))
    for mark in marks:
        mark.unlink()
    return bool(marks)


@pytest.fixture
def folder(tmp_path, program):
    program("bash")
    install(tmp_path)
    return tmp_path


@pytest.mark.parametrize("line", FORBIDDEN)
def test_each_spelling_runs_in_bash_and_is_matched(line, folder):
    line = line.replace("@", "x")
    assert (ran_in_bash(line, folder), runs(line, "ship now")) == (True, True)


@pytest.mark.parametrize("line", NEAR_MISSES)
def test_each_near_miss_neither_runs_it_nor_is_matched(line, folder):
    assert (ran_in_bash(line, folder), runs(line, "ship now")) == (False, False)


def generated(dice, depth):
    """A line in which every command runs, so that bash shows which of them it holds."""
    if not depth:
        wrappers = ["", "", "A=1 ", "env B=2 ", "nice -n 1 ", "timeout 9 ", "command ", "echo "]
        program = dice.choice(["./ship", "'./ship'", "./s\\hip", '"$PWD"/ship', "true"])
        first = dice.choice(["now", '"now"', "n'o'w", "later", "-v now", "later now", "'now '"])
        ending = dice.choice(["", " x", " 2>&1", " >/dev/null", " '; ship now'"])
        return f"{dice.choice(wrappers)}{program} {first}{ending}"
    one, other = generated(dice, depth - 1), generated(dice, dice.randrange(depth))
    return dice.choice(
        [
            f"{one}; {other}",
            f"{one} && {other}",
            f"{one}\n{other}",
            f"{{ {one}\n}} | ( {other} ; cat )",
            f"( {one} )",
            f"echo $( {one} )",
            f'echo "a $( {one} ) b"',
            f"if true; then {one}; fi",
            f"sh -c {shlex.quote(one)}",
            f"bash -c {shlex.quote(one)}",
            f"eval {shlex.quote(one)}",
            f"echo {shlex.quote(one)}",
            f"true {shlex.quote(one)}; {other}",
            f"# {one.splitlines()[0]}\n{other}",
            f"cat <<'E{depth}'\n{one}\nE{depth}\n{other}",
            f"bash <<'E{depth}'\n( {one} ) </dev/null\nE{depth}\ntrue",
        ]
    )


def test_the_matcher_agrees_with_bash_on_generated_lines(folder):
    dice, outcomes = random.Random(27), []
    for _ in range(400):
        line = generated(dice, dice.randrange(4))
        outcomes.append(ran_in_bash(line, folder))
        assert runs(line, "ship now") == outcomes[-1], line
    assert 100 < sum(outcomes) < 300


@pytest.mark.parametrize(
    ("pattern", "line", "is_run"),
    [
        ("git push", "git -C sub -c a=b push", True),
        ("git push", "git --no-pager log push", False),
        ("git push", "git stash push", False),
        ("git push", "git commit -m push", False),
        ("git push --force", "git push origin main -f", True),
        ("git push --force", "git push --force-with-lease", False),
        ("git commit --no-verify", "git commit -am --no-verify", False),
        ("git commit --no-verify", "git commit -m x --no-verify", True),
        ("git push * main", "git push origin main", True),
        ("git add .", "git add ./src", False),
        ("rm -rf", "rm -f -R x", True),
        ("rm -rf", "rm -r x", False),
        ("rm -rf", "rm -- -rf", False),
        ("pip install", "uv run python3 -m pip install x", True),
        ("pip install", "uv pip install x", False),
        ("kubectl delete", "sudo -u ops kubectl -n prod delete pod x", True),
    ],
)
def test_options_may_stand_anywhere_and_values_are_no_words(pattern, line, is_run):
    assert runs(line, pattern) == is_run


@pytest.mark.parametrize(
    ("line", "pattern", "is_run"),
    [
        ("git commit -nm x", "git commit --no-verify", True),
        ("git log -n 1", "git log --no-verify", False),
        ("npm i", "npm install", True),
        ("npm run i", "npm install", False),
        ("mise exec -- npm install", "npm install", True),
        ("pip3 install x", "pip install", True),
        ("python3 a.py", "python2", False),
        ("git add ./", "git add .", True),
    ],
)
def test_a_programs_own_short_forms_are_the_same_command(line, pattern, is_run):
    assert runs(line, pattern) is is_run
