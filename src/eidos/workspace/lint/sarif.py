"""Problems as a SARIF 2.1.0 log, which code scanning shows beside the lines."""

import functools
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from eidos.phrasing import brief
from eidos.problems import Code, Problem
from eidos.workspace.lint.explaining import explained
from eidos.workspace.lint.line_hashes import LineHashes
from eidos.workspace.lint.registry import all_rules
from eidos.workspace.lint.rule import Rule
from eidos.workspace.sarif import locations, log_of

_MOST_RESULTS = 25_000  # GitHub refuses a run with more.
_LONGEST_TEXT = 1024


def sarif_log(problems: Sequence[Problem], root: Path) -> dict[str, Any]:
    """The log of one run. Paths under `root` are written relative to it."""
    hashes = functools.lru_cache(maxsize=8)(LineHashes)
    if len(problems) > _MOST_RESULTS:
        problems = sorted(problems, key=lambda problem: problem.severity)
    results = [_result(problem, root, hashes) for problem in problems[:_MOST_RESULTS]]
    rules = [_rule(rule) for rule in all_rules().values()]
    return log_of(rules, columnKind="unicodeCodePoints", results=results)


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": brief(rule.explanation, _LONGEST_TEXT)},
        "help": {"text": explained(rule), "markdown": explained(rule)},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(problem: Problem, root: Path, hashes: Callable[[Path], LineHashes]) -> dict[str, Any]:
    path = Path(os.path.normpath(root / (problem.path or ".")))
    real, real_root = Path(os.path.realpath(path)), os.path.realpath(root)
    line, column = problem.line or 1, problem.column or 1
    digest = None
    if real.is_relative_to(real_root):  # GitHub shows nothing on a link.
        digest = None if problem.code is Code.UNREADABLE else hashes(real).of(line)
        path = root / real.relative_to(real_root)
    if path.is_relative_to(root):
        path = path.relative_to(root)
    end_line, end_column = problem.end
    region = {
        "startLine": line,
        "startColumn": column,
        "endLine": end_line or line,
        "endColumn": end_column or column + 1,
    }
    return {
        "ruleId": problem.rule,
        "level": problem.severity,
        "message": {"text": problem.message},
        "locations": locations(path, **region),
        "partialFingerprints": {"primaryLocationLineHash": digest} if digest else {},
    }
