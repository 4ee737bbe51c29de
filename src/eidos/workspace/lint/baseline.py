"""A baseline: the findings that a repository has accepted for now, so that only new ones fail."""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from eidos.errors import AgentValidationError, EidosError
from eidos.problems import Problem
from eidos.project.roots import lies_in
from eidos.syntax.files import read_text
from eidos.syntax.writing import write_text

BASELINE_FILE = ".eidos-baseline.json"
VERSION = 1


class _Finding(NamedTuple):
    path: str
    """From the baseline's folder, with forward slashes."""
    rule: str
    about: str


def _gist(message: str) -> str:
    """What a finding says, less its advice and numbers, which change as lines and files do."""
    # Of several orders that need one tool, any may be the one that is quoted.
    message = re.sub(r'^This says (?:to )?".*", but', "This gives an order, but", message)
    message = message.replace("cannot use Git or GitHub", "cannot run a command")  # Version 1.
    first = re.split(r"(?<=[^.\s]\.) (?=[A-Z])", message, maxsplit=1)[0]
    # Another file's path depends on the working folder.
    return re.sub(r"\S+:\d+|(?<![\w-])\d[\d,.]*(?<![,.])", "#", first)


def new_findings(problems: Iterable[Problem], baseline: Path) -> list[Problem]:
    """The problems that the baseline does not hold, or holds fewer of."""
    known, fresh = _read(baseline), []
    for problem in problems:
        finding = _finding(problem, baseline)
        known[finding] -= 1
        if known[finding] < 0:
            fresh.append(problem)
    return fresh


def record(problems: Iterable[Problem], baseline: Path, checked: Sequence[str]) -> None:
    """Write the problems as the baseline. Its entries for files outside `checked` are kept."""
    found = Counter(_finding(problem, baseline) for problem in problems)
    for finding, count in _read(baseline).items() if os.path.lexists(baseline) else ():
        path = baseline.parent / finding.path
        if finding not in found and os.path.exists(path) and not lies_in(path, *checked):
            found[finding] = count
    # One entry to a line, so that two branches' changes merge.
    entries = (
        json.dumps({**finding._asdict(), "count": count}, ensure_ascii=False)
        for finding, count in sorted(found.items())
    )
    lines = ",".join(f"\n  {entry}" for entry in entries)
    write_text(baseline, f'{{"version": {VERSION}, "findings": [{lines}\n]}}\n')


def _finding(problem: Problem, baseline: Path) -> _Finding:
    path = os.path.abspath(problem.path or os.curdir)
    if os.path.splitdrive(path)[0] == os.path.splitdrive(os.path.abspath(baseline))[0]:
        path = os.path.relpath(path, baseline.parent)
    return _Finding(Path(path).as_posix(), problem.rule, _gist(problem.message))


def _read(baseline: Path) -> Counter[_Finding]:
    if not os.path.lexists(baseline):
        raise EidosError(f"There is no {baseline}. Make it with `eidos check --write-baseline`.")
    known: Counter[_Finding] = Counter()
    try:
        data = json.loads(read_text(baseline)[0])
        if data["version"] > VERSION:
            raise EidosError(f"{baseline} was written by a later release of Eidos. Upgrade it.")
        for entry in data["findings"]:
            path, rule, about = (str(entry[key]) for key in _Finding._fields)
            known[_Finding(path, rule, _gist(about))] += int(entry["count"])
    except (AgentValidationError, ValueError, KeyError, TypeError, RecursionError, OverflowError):
        fix = "Restore it, or delete it and run `eidos check --write-baseline`."
        raise EidosError(f"{baseline} is not a baseline that Eidos can read. {fix}") from None
    return known
