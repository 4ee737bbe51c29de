"""A program that runs one command, and lets none of its processes outlive the caller's interest.

The job is one line of JSON on standard input. Any more input, the end of input (which is what
`kill -9` of the caller looks like) or a new parent ends the command. This file runs as a script
in an isolated interpreter, so it imports only the standard library.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

GRACE = 0.5
"""Seconds between asking the processes to end and killing them."""

_POLL = 0.02
_CANNOT_RUN = 126


def main() -> int:
    """Runs the job in an empty folder, with its files one level up. Returns its exit status."""
    line, newline, more = _first_line().partition(b"\n")
    if more or not newline:
        return 1
    job = json.loads(line)
    ended = threading.Event()
    threading.Thread(target=_watch_input, args=(ended,), daemon=True).start()
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: signals.append(number))
    _keep_descendants()
    command = job["command"]
    if sys.platform == "win32":
        # cmd.exe, which runs a batch file, would end a bare path at a comma or an ampersand.
        command = f'"{command[0]}" {subprocess.list2cmdline(command[1:])}'

    with tempfile.TemporaryDirectory(prefix="eidos-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "empty").mkdir()
        for file, text in {**job["files"], "input": job["input"]}.items():
            (folder / file).write_bytes(text.encode(errors="replace"))
        try:
            with (folder / "input").open("rb") as stdin:
                child = subprocess.Popen(
                    command, stdin=stdin, cwd=folder / "empty", start_new_session=True
                )
        except OSError as error:
            print(error, file=sys.stderr)
            return _CANNOT_RUN
        try:
            while child.poll() is None and not signals and not ended.wait(_POLL):
                # A process that the caller forked holds the pipe open after the caller's death.
                if sys.platform != "win32" and os.getppid() != job["caller"]:
                    break
        finally:
            _end(child)
    return child.returncode if child.returncode >= 0 else 128 - child.returncode


def _first_line() -> bytes:
    chunks = []
    while chunk := os.read(0, 65536):
        chunks.append(chunk)
        if b"\n" in chunk:
            break
    return b"".join(chunks)


def _watch_input(ended: threading.Event) -> None:
    with suppress(OSError):
        os.read(0, 1)
    ended.set()


if sys.platform == "win32":
    _KERNEL = ctypes.WinDLL("kernel32")
    for _function in (_KERNEL.CreateJobObjectW, _KERNEL.GetCurrentProcess, _KERNEL.OpenProcess):
        _function.restype = ctypes.c_void_p
    _JOB = ctypes.c_void_p(_KERNEL.CreateJobObjectW(None, None))

    class _Members(ctypes.Structure):
        """JOBOBJECT_BASIC_PROCESS_ID_LIST."""

        _fields_ = (
            ("assigned", ctypes.c_uint32),
            ("listed", ctypes.c_uint32),
            ("pids", ctypes.c_size_t * 1024),
        )

    def _keep_descendants() -> None:
        """Joins a job object, whose members Windows kills when this process ends."""
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, where LimitFlags follows two 64-bit times.
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()
        extended_limits, kill_on_job_close = 9, 0x2000
        limits[4] = kill_on_job_close
        _KERNEL.SetInformationJobObject(_JOB, extended_limits, limits, ctypes.sizeof(limits))
        _KERNEL.AssignProcessToJobObject(_JOB, ctypes.c_void_p(_KERNEL.GetCurrentProcess()))

    def _end(child: subprocess.Popen[bytes]) -> None:
        # The job would do this too, but only after the folder has failed to be removed.
        terminate_and_wait = 0x100001
        deadline = time.monotonic() + 2 * GRACE
        while (family := _family()) and time.monotonic() < deadline:
            for pid in family:
                if process := ctypes.c_void_p(_KERNEL.OpenProcess(terminate_and_wait, False, pid)):
                    _KERNEL.TerminateProcess(process, 1)
                    _KERNEL.WaitForSingleObject(process, int(1000 * GRACE))
                    _KERNEL.CloseHandle(process)
        child.kill()
        child.wait()

    def _family() -> set[int]:
        """The job's other processes."""
        members, process_id_list = _Members(), 3
        _KERNEL.QueryInformationJobObject(
            _JOB, process_id_list, ctypes.byref(members), ctypes.sizeof(members), None
        )
        return set(members.pids[: members.listed]) - {os.getpid()}

else:

    def _keep_descendants() -> None:
        """On Linux, becomes the parent of every orphan below, even one in a session of its own."""
        if sys.platform == "linux":
            set_child_subreaper = 36
            ctypes.CDLL(None).prctl(set_child_subreaper, *map(ctypes.c_ulong, (1, 0, 0, 0)))

    def _end(child: subprocess.Popen[bytes]) -> None:
        family = _signal_family(child.pid, set(), signal.SIGTERM)
        deadline = time.monotonic() + GRACE
        while family and time.monotonic() < deadline:
            time.sleep(_POLL)
            family = _signal_family(child.pid, family, 0)
        # Repeated, since a process may fork between being listed and being killed.
        while _signal_family(child.pid, family, signal.SIGKILL):
            if time.monotonic() > deadline + GRACE:
                break
            time.sleep(_POLL)
        child.wait()
        with suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass

    def _signal_family(group: int, known: set[int], number: int) -> set[int]:
        """Signals the child's group, and every process that descends from here or from `known`."""
        parents = _parents()
        family = {os.getpid()} | (known & parents.keys())
        while found := {pid for pid, parent in parents.items() if parent in family} - family:
            family |= found
        family.remove(os.getpid())
        for pid in (-group, *family):
            with suppress(ProcessLookupError, PermissionError):
                # A second SIGTERM tells many programs to skip their own cleanup.
                if pid < 0 or os.getpgid(pid) != group:
                    os.kill(pid, number)
        return family

    def _parents() -> dict[int, int]:
        """Each living process's parent."""
        rows = []
        if sys.platform == "linux":
            for pid in filter(str.isdigit, os.listdir("/proc")):
                with suppress(OSError, ValueError), open(f"/proc/{pid}/stat", "rb") as stat:
                    state, parent, *_ = stat.read().rpartition(b")")[2].decode().split()
                    rows.append([pid, parent, state])
        else:
            command = ["/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "state="]
            with suppress(OSError), subprocess.Popen(command, stdout=subprocess.PIPE) as ps:
                listed = map(str.split, ps.communicate()[0].decode().splitlines())
                rows = [row for row in listed if len(row) == 3 and int(row[0]) != ps.pid]
        return {int(pid): int(parent) for pid, parent, state in rows if state[0] != "Z"}


if __name__ == "__main__":
    sys.exit(main())
