"""Running a program under the supervisor, from any thread and any kind of event loop."""

import asyncio
import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, CompletedProcess, Popen
from tempfile import TemporaryDirectory
from typing import IO, Any

from eidos.models.blocking import CLEANUP_TIMEOUT, in_thread
from eidos.models.chat import MAX_REPLY_SIZE, too_large

_SUPERVISOR = Path(__file__).with_name("supervisor.py")
_KEPT_ERRORS = 8192
_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)


async def run_supervised(
    command: Sequence[str], text: str, files: Mapping[str, str]
) -> CompletedProcess[str]:
    """Runs a command in an empty folder, with `text` as its input and `files` at `../NAME`.

    However this ends, the command and every process that it started have ended too.
    """
    with TemporaryDirectory(prefix="eidos-", ignore_cleanup_errors=True) as folder:
        for name, content in {**files, "input": text, "command": json.dumps(command)}.items():
            Path(folder, name).write_bytes(content.encode(errors="replace"))
        # Away from the terminal, Ctrl-C reaches only Eidos, and the supervisor is left to clean up.
        supervisor: Any = Popen(
            [sys.executable, "-P", _SUPERVISOR, folder, str(os.getpid())],
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            start_new_session=True,
            creationflags=_NO_CONSOLE,
        )
        # Threads, because the loop that notebooks use on Windows cannot start a process.
        errors = asyncio.wrap_future(in_thread(lambda: _end_of(supervisor.stderr)))
        try:
            output = await asyncio.wrap_future(in_thread(lambda: _start_of(supervisor.stdout)))
        finally:
            with suppress(OSError), supervisor.stdin:
                supervisor.stdin.write(b"\n")  # A forked process may hold the pipe open too.
            ended = asyncio.wrap_future(in_thread(supervisor.wait))
            await asyncio.wait([ended], timeout=CLEANUP_TIMEOUT)
    if len(output) > MAX_REPLY_SIZE:
        raise too_large()
    return CompletedProcess(
        command, await ended, output.decode("utf-8-sig", "replace"), await errors
    )


def _start_of(stream: IO[bytes]) -> bytes:
    with stream:
        return stream.read(MAX_REPLY_SIZE + 1)


def _end_of(stream: IO[bytes]) -> str:
    kept = b""
    with stream:
        while chunk := stream.read(_KEPT_ERRORS):
            kept = (kept + chunk)[-_KEPT_ERRORS:]
    return kept.decode(errors="replace")
