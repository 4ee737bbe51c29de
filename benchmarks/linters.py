"""Running `eidos check` and the two other linters of agents' files, as whole processes."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

_COMMANDS = {
    "eidos": ["check", "--json", "."],
    "release": ["check", "--json", "."],
    "skillsaw": ["lint", "--no-custom-rules", "--no-plugins", "--format", "json", "."],
    "agnix": ["--format", "json", "."],
}
# Linux only. A peer gets no network, whatever its settings.
_OFFLINE = ["unshare", "--net", "--map-root-user"]


class Finding(NamedTuple):
    path: str
    line: int
    rule: str
    message: str


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    findings: list[Finding]
    """Its errors and warnings."""


def run(linter: str, folder: Path, peers: Path | None = None, cache: str = "") -> Run:
    """Lint a folder, with a scratch home. `peers` is the folder of any other linter's program."""
    is_ours = linter == "eidos"
    name = "eidos" if linter == "release" else linter
    program = (Path(sys.executable).parent if is_ours else peers.absolute()) / name
    command = [*([] if is_ours else _OFFLINE), program, *_COMMANDS[linter]]
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile() as output:
        environment = {
            "HOME": home,
            "EIDOS_CACHE_DIR": cache or home,
            "PATH": os.defpath,
            "DO_NOT_TRACK": "1",
            "AGNIX_TELEMETRY": "0",
        }
        start = time.perf_counter()
        child = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=subprocess.DEVNULL
        )
        deadline = threading.Timer(900, child.kill)
        deadline.start()
        _, child.returncode, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        deadline.cancel()
        output.seek(0)
        findings = _findings(name, json.load(output))
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, findings)


def _findings(linter: str, result) -> list[Finding]:
    listed, path, rule, level = {
        "eidos": (None, "path", "rule", "severity"),
        "skillsaw": ("violations", "file_path", "rule_id", "severity"),
        "agnix": ("diagnostics", "file", "rule", "level"),
    }[linter]
    return [
        Finding(found[path] or ".", found["line"] or 1, found[rule], found["message"])
        for found in (result[listed] if listed else result)
        if found[level] in ("error", "warning")
    ]
