"""Timing that every benchmark shares. Rivals take turns, so that noise falls on all alike."""

import atexit
import os
import platform
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence

_missed: list[str] = []


def machine() -> str:
    return (
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}"
    )


def medians(rivals: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """Each rival's median seconds a call, after one call that is not counted."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds + 1):
        for name, call in rivals.items():
            start = time.perf_counter()
            call()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(taken[1:]) for name, taken in times.items()}


def process(command: Sequence[object]) -> Callable[[], object]:
    """A call that runs a command to its end, with bytecode cached as after an install."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    words = [str(word) for word in command]
    return lambda: subprocess.run(
        words, check=True, capture_output=True, env=environment, timeout=600
    )


def report(title: str, figures: Mapping[str, str], result: str, met: bool) -> None:
    """Print one comparison, and whether it meets its target. After a miss, the process exits 1."""
    print(f"\n{title}")
    for name, figure in figures.items():
        print(f"  {name:<44}{figure}")
    print(f"  {result}: {'met' if met else 'MISSED'}", flush=True)
    if not met:
        _missed.append(title)


@atexit.register
def _fail_if_missed() -> None:
    if _missed:
        print(f"\nTargets missed: {len(_missed)}", flush=True)
        atexit.unregister(_fail_if_missed)
        atexit._run_exitfuncs()  # The other libraries' clean-up, which `_exit` would skip.
        os._exit(1)  # Python ignores `sys.exit` here.


def share(hits: int, count: int) -> str:
    """A rate with its 95% Wilson interval."""
    from eidos.evals.intervals import share_of

    low, high = share_of(int(hits), count)["interval"]
    return f"{hits:,}/{count:,} = {hits / count:.1%} ({low:.1%} to {high:.1%})"
