"""A program that runs one command, and lets none of its processes outlive the caller's interest.

Its arguments are the job's folder, which it removes, and the caller's process id. Any input, the
end of input (which is what `kill -9` of the caller looks like) or a new parent ends the command.
"""

import ctypes
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

GRACE = 0.5
"""Seconds between asking the processes to end and killing them."""

_POLL = 0.02
_CANNOT_RUN = 126


def main(folder: Path, caller: int) -> int:
    """Run the folder's `command` on its `input`, in an empty folder below it."""
    watcher = threading.Thread(target=os.read, args=(0, 1), daemon=True)
    watcher.start()
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda number, _: signals.append(number))
    _keep_descendants()
    try:
        command = json.loads((folder / "command").read_bytes())
        if sys.platform == "win32":
            # cmd.exe, which runs a batch file, would end a bare path at a comma or an ampersand.
            command = f'"{command[0]}" {subprocess.list2cmdline(command[1:])}'
        (empty := folder / "empty").mkdir()
        with (folder / "input").open("rb") as stdin:
            child = subprocess.Popen(command, stdin=stdin, cwd=empty, start_new_session=True)
        while child.poll() is None and watcher.is_alive() and not signals:
            # A process that the caller forked holds the pipe open after the caller's death.
            if sys.platform != "win32" and os.getppid() != caller:
                break
            time.sleep(_POLL)
        _end(child.pid)
        status = child.wait()
        return status if status >= 0 else 128 - status
    except OSError as error:
        print(error, file=sys.stderr)
        return _CANNOT_RUN
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _end(group: int) -> None:
    family = _family(group)
    # Killing is repeated, since a process may fork between being listed and being killed.
    for ending in ("terminate", "kill", "kill"):
        for process in family:
            with suppress(psutil.Error):
                getattr(process, ending)()
        family = {*psutil.wait_procs(family, GRACE)[1], *_family(group)}


if sys.platform == "win32":
    _KERNEL = ctypes.WinDLL("kernel32")
    _KERNEL.CreateJobObjectW.restype = _KERNEL.GetCurrentProcess.restype = ctypes.c_void_p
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

    def _family(group: int) -> set[psutil.Process]:
        """List the job's other processes. Its end would be too late to remove the folder."""
        members, process_id_list = _Members(), 3
        _KERNEL.QueryInformationJobObject(
            _JOB, process_id_list, ctypes.byref(members), ctypes.sizeof(members), None
        )
        pids = set(members.pids[: members.listed]) - {os.getpid()}
        return {process for process in psutil.process_iter() if process.pid in pids}

else:

    def _keep_descendants() -> None:
        """On Linux, becomes the parent of every orphan below, even one in a session of its own."""
        if sys.platform == "linux":
            set_child_subreaper = 36
            ctypes.CDLL(None).prctl(set_child_subreaper, *map(ctypes.c_ulong, (1, 0, 0, 0)))

    def _family(group: int) -> set[psutil.Process]:
        """List the descendants, and the orphans that stayed in the command's group."""
        family = set(psutil.Process().children(recursive=True))
        for process in psutil.process_iter():
            with suppress(OSError):
                if os.getpgid(process.pid) == group:
                    family.add(process)
        return family


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), int(sys.argv[2])))
