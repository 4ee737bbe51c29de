"""Running a program under the supervisor, from any thread and any kind of event loop."""

import asyncio
import json
import os
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from eidos.models.blocking import CLEANUP_TIMEOUT, in_thread
from eidos.models.chat import MAX_REPLY_SIZE, too_large

_SUPERVISOR = Path(__file__).with_name("supervisor.py")
_KEPT_ERRORS = 8192
# Away from the terminal, Ctrl-C reaches only Eidos, and the supervisor is left to clean up.
if sys.platform == "win32":
    _NO_CONSOLE = subprocess.CREATE_NO_WINDOW
else:
    _NO_CONSOLE = 0


@dataclass(frozen=True, slots=True)
class Finished:
    """What a program left behind."""

    status: int
    output: str
    errors: str


async def run_supervised(command: Sequence[str], text: str, files: Mapping[str, str]) -> Finished:
    """Runs a command in an empty folder, with `text` as its input and `files` at `../NAME`.

    However this ends, the command and every process that it started have ended too.
    """
    job = {"command": command, "input": text, "files": files, "caller": os.getpid()}
    release = threading.Event()
    # Threads, because the loop that notebooks use on Windows cannot start a process.
    run = asyncio.wrap_future(in_thread(lambda: _run(json.dumps(job), release)))
    try:
        await asyncio.wait([run])
    finally:
        release.set()
        if not run.done():
            await asyncio.wait([run], timeout=CLEANUP_TIMEOUT)
    if (finished := run.result()) is None:
        raise too_large()
    return finished


def _run(job: str, release: threading.Event) -> Finished | None:
    """None if the output is too large."""
    supervisor = subprocess.Popen(
        [sys.executable, "-I", "-S", _SUPERVISOR],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
        creationflags=_NO_CONSOLE,
    )
    pipes = [supervisor.stdin, supervisor.stdout, supervisor.stderr]
    lifeline, stdout, stderr = cast(list[IO[bytes]], pipes)
    holding = in_thread(lambda: _hold(lifeline, job, release))
    errors = in_thread(lambda: _end_of(stderr))
    with stdout:
        output = stdout.read(MAX_REPLY_SIZE + 1)
    release.set()
    holding.result()
    status = supervisor.wait()
    if len(output) > MAX_REPLY_SIZE:
        return None
    return Finished(status, output.decode("utf-8-sig", "replace"), errors.result())


def _hold(lifeline: IO[bytes], job: str, release: threading.Event) -> None:
    with suppress(OSError), lifeline:
        lifeline.write(f"{job}\n".encode())
        lifeline.flush()
        release.wait()
        lifeline.write(b"\n")  # Closing is not enough if a forked process holds the pipe too.


def _end_of(stream: IO[bytes]) -> str:
    kept = b""
    with stream:
        while chunk := stream.read(_KEPT_ERRORS):
            kept = (kept + chunk)[-_KEPT_ERRORS:]
    return kept.decode(errors="replace")
