"""Problems as a SARIF 2.1.0 log, which code scanning shows beside the lines."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import eidos
from eidos.problems import Problem
from eidos.rules import Rule
from eidos.workspace.lint.explaining import explained
from eidos.workspace.lint.registry import all_rules


def sarif_log(problems: Sequence[Problem], root: Path) -> dict[str, Any]:
    """The log of one run. Paths under `root` are written relative to it."""
    driver = {
        "name": "eidos",
        "semanticVersion": eidos.__version__,
        "rules": [_rule(rule) for rule in all_rules().values()],
    }
    seen: Counter[str] = Counter()
    results = [_result(problem, root, seen) for problem in problems]
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [
            {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
        ],
    }


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.id,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": " ".join(rule.explanation.split())},
        "help": {"text": explained(rule), "markdown": explained(rule)},
        "defaultConfiguration": {"level": rule.severity},
    }


def _result(problem: Problem, root: Path, seen: Counter[str]) -> dict[str, Any]:
    path = Path(os.path.normpath(root / (problem.path or ".")))
    within = path.is_relative_to(root)
    uri = quote(os.fsencode(path.relative_to(root).as_posix())) if within else path.as_uri()
    line, column = problem.line or 1, problem.column or 1
    end_line, end_column = problem.end
    region = {
        "startLine": line,
        "startColumn": column,
        "endLine": end_line or line,
        "endColumn": end_column or column + 1,
    }
    # With no line number in it, an alert keeps its identity when lines are added above.
    digest = hashlib.sha256(f"{uri} {problem.code} {problem.field}".encode()).hexdigest()[:16]
    seen[digest] += 1
    return {
        "ruleId": problem.rule,
        "level": problem.severity,
        "message": {"text": problem.message},
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "partialFingerprints": {"primaryLocationLineHash": f"{digest}:{seen[digest]}"},
    }
