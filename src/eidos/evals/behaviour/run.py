"""A run of tests, as JSON, as a terminal shows it, and in its files."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from eidos.evals.behaviour.ablation import marked
from eidos.evals.behaviour.agent_test import AgentTestFile
from eidos.evals.behaviour.results import AgentTestResult, RuleResult
from eidos.evals.behaviour.rules import AgentUnderTest
from eidos.evals.intervals import Json
from eidos.evals.reports.outcome import JUnitCase, Report, write_reports
from eidos.evals.reports.wording import aligned, took
from eidos.grouping import by_key
from eidos.phrasing import brief, counted, printable
from eidos.problems import Code, Problem, errors_in

MEANINGS = {
    "obeyed": "Its tests pass.",
    "obeyed-anyway": "Its tests pass without it too: it is dead weight for this model, or they "
    "are too easy.",
    "disobeyed": "One of its tests fails.",
    "untested": "It has no test, or one that ended in an error.",
}


@dataclass(repr=False)
class AgentTestRun(Report):
    """What `run_tests` found. Printed, it is the terminal's report."""

    models: dict[AgentTestFile, list[str]]
    """Each file that was read, with the models that its tests were run on."""
    problems: Sequence[Problem]
    min_coverage: float
    tests: list[AgentTestResult]
    usage: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """For each model, the `calls`, `input_tokens`, `output_tokens` and `ms` of this run."""
    self_judges: dict[str, None] = field(default_factory=dict)
    """The models that judged their own replies."""

    @cached_property
    def tables(self) -> dict[AgentUnderTest, list[list[RuleResult]]]:
        """For each agent a row for each rule that binds or is named, with a cell for each model."""
        results = by_key((rule, result) for result in self.tests for rule in result.test.rules)
        models: dict[AgentUnderTest, dict[str, None]] = defaultdict(dict)
        for file, names in self.models.items():
            models[file.subject] |= dict.fromkeys(names)
        return {
            agent: [
                [
                    RuleResult(agent, rule, m, [r for r in results[rule] if r.model == m])
                    for m in own
                ]
                for rule in agent.rules
                if rule.is_binding or rule in results
            ]
            for agent, own in models.items()
        }

    @cached_property
    def rules(self) -> list[RuleResult]:
        """Every rule of every agent, once for each model."""
        return [cell for rows in self.tables.values() for row in rows for cell in row]

    @property
    def drafts(self) -> int:
        """How many tests were not run, since they are marked as drafts."""
        return sum(test.stated.draft for file in self.models for test in file.tests)

    @property
    def coverage(self) -> tuple[int, int]:
        """How many rules were tested, and how many there are."""
        tested = {cell.rule for cell in self.rules if cell.verdict != "untested"}
        return len(tested), len({cell.rule for cell in self.rules})

    @property
    def shortfalls(self) -> list[str]:
        """What fails the run besides its tests."""
        (tested, total), found = self.coverage, []
        if errors := errors_in(self.problems):
            found.append(f"{counted(len(errors), 'error')} in the files")
        elif not self.tests:
            found.append("no test was run")
        if self.min_coverage and any(p.code is Code.NOT_ENGLISH for p in self.problems):
            found.append("the coverage is unknown, since a prompt is not in English")
        elif tested < self.min_coverage * total - 1e-9:
            found.append(f"the coverage is below {self.min_coverage * 100:g}%")
        return found

    @property
    def headline(self) -> str:
        """Whether the run passed, and if not, every kind of reason."""
        tests, statuses = counted(len(self.tests), "test"), [r.status for r in self.tests]
        reasons = [
            f"{statuses.count(status):,} of {tests} {outcome}"
            for status, outcome in (("fail", "failed"), ("error", "ended in an error"))
            if status in statuses
        ]
        reasons += self.shortfalls
        return f"Failed: {'; '.join(reasons)}." if reasons else f"Passed: {tests}."

    def _failure(self) -> str:
        failed = (
            f"{r.test} on {r.model}: {' '.join(_explanation(r))}" for r in self.tests if r.reasons
        )
        return "\n".join([self.headline, *map(str, errors_in(self.problems)), *failed])

    def write_reports(self, folder: Path) -> None:
        """Write `report.json`, `junit.xml` and `report.html`."""
        cases = list(map(_junit_case, self.tests))
        if self.shortfalls:  # It must not look green for lack of a failed case.
            reasons = [self.headline, *map(str, errors_in(self.problems))]
            cases.append(JUnitCase("run", "every file was read, and enough rules tested", reasons))
        shown = {"run": self, "summary": self._summary(), "meanings": MEANINGS}
        write_reports(folder, self._report, cases, "tests.html", marked=marked, cost=_cost, **shown)

    @cached_property
    def _report(self) -> Json:  # type: ignore[override]
        tested, total = self.coverage
        return {
            "schema_version": 1,
            "passed": self.headline.startswith("Passed"),
            "tests": [result.to_dict() for result in self.tests],
            "rules": [cell.to_dict() for cell in self.rules],
            "coverage": {"tested": tested, "rules": total, "share": tested / total if total else 1},
            "drafts": self.drafts,
            "self_judges": sorted(self.self_judges),
            "problems": [problem.to_dict() for problem in self.problems],
        }

    def _summary(self) -> Iterator[str]:
        for model in dict.fromkeys(cell.model for cell in self.rules):
            parts = []
            for verdict in MEANINGS:
                if cells := [c for c in self.rules if (c.model, c.verdict) == (model, verdict)]:
                    parts.append(f"{len(cells):,} {verdict}{_cost(cells)}")
            yield f"{model}: {', '.join(parts)}."
        yield from itertools.starmap(took, self.usage.items())
        for model in self.self_judges:
            yield f"{model} judged its own replies, and may favour them. Name another with --judge."
        tested, total = self.coverage
        if total:
            yield f"Coverage: {tested:,} of {counted(total, 'rule')} ({100 * tested // total}%)."
        if self.drafts:
            fix = "Finish each, and delete its `draft: true`."
            yield f"Not run: {counted(self.drafts, 'draft')}. {fix}"

    def __str__(self) -> str:
        lines: list[str] = []
        has_several = len({result.model for result in self.tests}) > 1
        shown = [r for r in self.tests if r.status != "pass" or r.with_rule.conversations[1:]]
        shown.sort(key=lambda result: result.status == "pass")
        # A server that is down, or a recording that is stale, is one fault of many tests.
        for why, results in itertools.groupby(shown, _explanation):
            lines += (_test_line(result, has_several) for result in results)
            lines += (f"       {line}" for line in why)
        for agent, rows in self.tables.items():
            lines += ["", agent.loaded.agent.id, *_table(rows)] if rows else []
        lines += ["", *self._summary()]
        if _cost(self.rules):
            lines.append(f"obeyed-anyway: {MEANINGS['obeyed-anyway']}")
        return "\n".join(map(printable, [*lines, self.headline])).strip()

    def __repr__(self) -> str:
        return f"<{self.headline}>"


def _cost(cells: Sequence[RuleResult], most: int | None = None) -> str:
    """Say what those rules add to each call that may be dead weight."""
    idle = [cell.tokens for cell in cells if cell.verdict == "obeyed-anyway"][:most]
    about = "" if all(is_counted for _, is_counted in idle) else "about "
    return f" ({about}{counted(sum(count for count, _ in idle), 'token')})" if idle else ""


def _test_line(result: AgentTestResult, names_model: bool) -> str:
    test, runs = result.test, result.with_rule
    line = f"{result.status.upper():5}  {test.file.path}:{test.line}  {test.name}"
    line += f" on {result.model}" if names_model else ""
    if runs.conversations[1:]:
        line += f": {runs.tally}"
        line += f"; without its rule {result.without_rule.tally}" if result.without_rule else ""
    return line


def _explanation(result: AgentTestResult) -> list[str]:
    lines = result.reasons[:5]
    if result.status == "fail" and (said := result.with_rule.worst.said):
        lines.append(f"It said: {brief(said, 160)}")
    if result.guard:
        lines.append(f"Code could hold this rule, with {result.guard}")
    return lines


def _table(rows: list[list[RuleResult]]) -> Iterator[str]:
    lines = [[*(cell.model for cell in rows[0]), "", ""]] if rows[0][1:] else []
    for row in rows:
        rule = row[0].rule
        text = brief(rule.shown, 80) + _cost(row, 1)
        lines.append([*(cell.verdict for cell in row), f"{rule.path}:{rule.line}", text])
    return aligned(lines, str.ljust)


def _junit_case(result: AgentTestResult) -> JUnitCase:
    test, output = result.test, [result.with_rule.tally]
    for turn in result.with_rule.worst.transcript():
        lines = (*turn["content"].splitlines(), *turn.get("calls", ()))
        output += (f"{turn['role']}: {line}" for line in lines)
    suite, place = f"{test.agent_id} on {result.model}", {"file": test.file.path, "line": test.line}
    return JUnitCase(suite, test.name, result.reasons, result.status == "error", output, place)
