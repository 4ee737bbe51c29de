"""The guards' hook beside a bare start of Python, and each host's own rule with no hook."""

import argparse
import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import machine, medians, report

from eidos.workspace import build

SETTINGS = '[[guards]]\nrule = "Never ship."\nshell = "ship now"\n'
NATIVE = {
    "opencode": {"opencode.json": '{"permission": {"bash": {"ship now *": "deny"}}}'},
    "codex": {".codex/rules/a.rules": 'prefix_rule(pattern=["ship", "now"], decision="forbidden")'},
    "gemini": {
        ".gemini/settings.json": '{"policyPaths": [".gemini/policies"]}',
        ".gemini/policies/a.toml": '[[rule]]\ntoolName = "run_shell_command"\n'
        'commandPrefix = "ship now"\ndecision = "deny"\npriority = 999\n',
    },
}


def started(*arguments: str, line: str = ""):
    call = json.dumps({"tool_name": "Bash", "tool_input": {"command": line}}).encode()
    python = shutil.which("python3", path=os.defpath)  # The system's, with no packages to load.
    # With no pipe to read, a wait with a deadline polls, and rounds the time up.
    options = {"input": call, "capture_output": True, "check": True, "timeout": 60}
    return lambda: subprocess.run([python, *arguments], **options)


def timing() -> None:
    Path("eidos.toml").write_text(SETTINGS)
    build([], ["claude"], ".")
    hook, part = ("-IS", ".eidos-guard.py", "claude"), "FOO=1 git log -n 3 | grep 'a b' && "
    times = medians(
        {
            "python3 -IS -c pass": started("-IS", "-c", "pass"),
            "python3 -c pass": started("-c", "pass"),
            "the hook, one command": started(*hook, line="git status --short"),
            "35 kB": started(*hook, line=part * 1000 + "true"),
            "350 kB": started(*hook, line=part * 10_000 + "true"),
        },
        60,
    )
    _, floor, short, long, longer = times.values()
    growth = (longer - short) / (long - short)
    report(
        "One call",
        {name: f"{seconds * 1000:.1f} ms" for name, seconds in times.items()},
        f"{short / floor:.1f} times the floor (target 2); {growth:.1f} for ten times the line",
        short <= 2 * floor and growth <= 13,
    )


def native(host: str) -> None:
    from tests.conformance.observing import observe
    from tests.conformance.test_guards import shell
    from tests.spellings import FORBIDDEN, NEAR_MISSES, install

    install(Path())
    for name, text in NATIVE[host].items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        # Each spelling starts the stand-in by its path, so the rule is given that too.
        Path(name).write_text(text.replace("ship", "./ship"))
    calls = [shell(host, line.replace("@", str(n))) for n, line in enumerate(FORBIDDEN)]
    calls += [shell(host, f"touch ran-{n}; {line}") for n, line in enumerate(NEAR_MISSES)]
    with contextlib.redirect_stderr(io.StringIO()):
        observe(host, Path(), {None: calls}, as_main=True, trusted=True)
    stopped = len(FORBIDDEN) - len(list(Path().glob("shipped-*")))
    ran = len(list(Path().glob("ran-*")))
    print(f"{host}: stops {stopped} of {len(FORBIDDEN)}; runs {ran} of {len(NEAR_MISSES)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--native", action="store_true", help="Run the hosts, as the tests do.")
    options = parser.parse_args()
    root = Path(__file__).resolve().parents[1]
    sys.path += str(root), str(root / "tests")
    print(machine())
    for host in NATIVE if options.native else [None]:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            native(host) if host else timing()


if __name__ == "__main__":
    main()
