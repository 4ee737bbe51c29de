"""Searches for inputs that break a claim in tests/fuzzing*.py, or take more than linear time.

Usage: python scripts/fuzz.py [TARGET...] [--seconds N] [--seed N]
"""

import argparse
import random
import sys
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from fuzzing import Target
from test_fuzzing import TARGETS

BATCH = settings(
    max_examples=300,
    deadline=None,
    database=None,
    phases=[Phase.generate, Phase.shrink],
    report_multiple_bugs=False,
    suppress_health_check=list(HealthCheck),
)


def search(claim: Callable, inputs: tuple, chance: random.Random, until: float) -> tuple[int, str]:
    """How many inputs were tried, and the smallest that breaks the claim."""
    count, last = 0, ()

    def attempt(arguments: tuple) -> None:
        nonlocal count, last
        count, last = count + 1, arguments
        claim(*arguments)

    test = BATCH(given(st.tuples(*inputs))(attempt))
    while time.process_time() < until:
        try:
            seed(chance.getrandbits(64))(test)()
        except Exception as error:
            return count, f"{last!r}\n{''.join(traceback.format_exception(error, limit=-1)[1:3])}"
    return count, ""


def stretch(target: Target, chance: random.Random, until: float) -> tuple[int, str]:
    """How many shapes were tried, and one whose time outgrows its length."""
    count = 0
    while time.process_time() < until:
        count += 1
        sizes = [chance.randint(least, 3) for least in (0, 1, 0, 0, 0)]
        shape = ["".join(chance.choices(target.pieces, k=size)) for size in sizes]
        try:
            if growth := _growth(target, shape):
                return count, f"{shape!r}, with the 2nd and 4th repeated: {growth}"
        except Exception:
            return count, f"{shape!r}, with the 2nd and 4th repeated\n{traceback.format_exc(-1)}"
    return count, ""


def _growth(target: Target, shape: list[str]) -> str:
    """Four times the text should take four times as long. It grows while it takes over eight."""
    start, first, middle, second, end = shape
    size, before, strikes = 1000, float("inf"), 0
    while True:
        times = size // len(first + second)
        text = start + first * times + middle + second * times + end
        began = time.process_time()
        target.read(text)
        took = time.process_time() - began
        strikes = strikes + 1 if took > 8 * before else 0
        if strikes > 1 and took > 1:
            return f"{took:.1f} s for {size:,} characters, {before:.2f} s for a quarter of them"
        if size * 4 > target.limit or (not strikes and size > 10_000):
            return ""
        size, before = size * 4, took


def main() -> int:
    """Run the targets. The status is 1 if anything was found."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=60, help="of CPU for each target")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"{min(unknown)} is not a target. Use one of: {', '.join(TARGETS)}.")
    print(f"seed {options.seed}")
    failed = False
    for name in options.targets or TARGETS:
        target = TARGETS[name]
        for claim in (*target.claims, None):
            title = f"{name}: {claim.__name__ if claim else 'time_is_linear'}"
            chance = random.Random(f"{options.seed} {title}")
            until = time.process_time() + options.seconds / (len(target.claims) + 1)
            if claim:
                count, finding = search(claim, target.claims[claim], chance, until)
            else:
                count, finding = stretch(target, chance, until)
            print(f"{title}: {count:,} inputs", f"FAILED on {finding}" if finding else "ok")
            failed = failed or bool(finding)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
