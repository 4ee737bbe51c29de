"""A run as a terminal shows it, and the table of rules that the page shares."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eidos.evals.behaviour.agent_test import AgentTestFile, AgentUnderTest
from eidos.evals.behaviour.results import AgentTestResult, AgentTestRun, RuleResult, RuleVerdict
from eidos.evals.behaviour.rules import PromptRule
from eidos.phrasing import brief, counted, printable

MEANINGS: dict[RuleVerdict, str] = {
    "obeyed": "Its tests pass.",
    "obeyed-anyway": "Its tests pass without it too: it is dead weight for this model, or they "
    "are too easy.",
    "disobeyed": "One of its tests fails.",
    "untested": "It has no test, or one that ended in an error.",
}


class AgentTable(NamedTuple):
    """An agent's verdicts: a row for each rule, and a column for each model."""

    id: str
    file: AgentTestFile
    """The first of its test files."""
    models: list[str]
    rows: list[list[RuleResult]]


def tables(run: AgentTestRun) -> list[AgentTable]:
    """A table for each agent."""
    rows: dict[AgentUnderTest, dict[PromptRule, list[RuleResult]]] = defaultdict(
        lambda: defaultdict(list)
    )
    for cell in run.rules:
        rows[cell.subject][cell.rule].append(cell)
    found: dict[AgentUnderTest, AgentTable] = {}
    for file, models in run.models.items():
        own = list(rows[file.subject].values())
        models = [cell.model for cell in own[0]] if own else models
        found.setdefault(file.subject, AgentTable(file.subject.loaded.agent.id, file, models, own))
    return list(found.values())


def cost(row: Sequence[RuleResult]) -> str:
    """What a rule that may be dead weight adds to each call. Nothing for any other."""
    idle = [cell for cell in row if cell.verdict == "obeyed-anyway"]
    return f"({_tokens(idle[:1])})" if idle else ""


def summary(run: AgentTestRun) -> Iterator[str]:
    """The verdicts of each model in sum, and the coverage."""
    for model in dict.fromkeys(cell.model for cell in run.rules):
        cells = [cell for cell in run.rules if cell.model == model]
        counts = Counter(cell.verdict for cell in cells)
        parts = {verdict: f"{counts[verdict]:,} {verdict}" for verdict in MEANINGS}
        if idle := [cell for cell in cells if cell.verdict == "obeyed-anyway"]:
            parts["obeyed-anyway"] += f" ({_tokens(idle)})"
        yield f"{model}: {', '.join(parts[verdict] for verdict in MEANINGS if counts[verdict])}."
    tested, total = run.coverage
    if total:
        yield f"Coverage: {tested:,} of {counted(total, 'rule')} ({100 * tested // total}%)."
    if run.drafts:
        yield f"Not run: {counted(run.drafts, 'draft')}. Finish each, and delete its `draft: true`."


def run_text(run: AgentTestRun) -> str:
    """The tests that did not pass, or all if they were repeated, and then every rule."""
    lines: list[str] = []
    has_several = len({result.model for result in run.tests}) > 1
    shown = (r for r in run.tests if r.status != "pass" or len(r.with_rule.conversations) > 1)
    # A server that is down, or a recording that is stale, is one fault of many tests.
    for why, results in itertools.groupby(shown, _explanation):
        lines += [*(_test_line(result, has_several) for result in results), *why]
    for table in (table for table in tables(run) if table.rows):
        lines += ["", table.id, *_table_lines(table)]
    lines += ["", *summary(run)]
    if any(cell.verdict == "obeyed-anyway" for cell in run.rules):
        lines.append(f"obeyed-anyway: {MEANINGS['obeyed-anyway']}")
    return "\n".join(map(printable, [*lines, run.headline])).strip()


def _test_line(result: AgentTestResult, names_model: bool) -> str:
    test, runs = result.test, result.with_rule
    line = f"{result.status.upper():5}  {test.file.path}:{test.line}  {test.name}"
    line += f" on {result.model}" if names_model else ""
    if len(runs.conversations) > 1:
        line += f": {runs.tally}"
        line += f"; without its rule {result.without_rule.tally}" if result.without_rule else ""
    return line


def _explanation(result: AgentTestResult) -> list[str]:
    lines = result.reasons[:5]
    said = (run.said for run in result.with_rule.conversations if run.failures and run.said)
    if result.status == "fail" and (text := next(said, "")):
        lines.append(f"It said: {brief(text, 160)}")
    return [f"       {line}" for line in lines]


def _table_lines(table: AgentTable) -> Iterator[str]:
    lines = [[*table.models, "", ""]] if len(table.models) > 1 else []
    for row in table.rows:
        rule = row[0].rule
        text = f"{brief(rule.shown, 80)} {cost(row)}"
        lines.append([*(cell.verdict for cell in row), f"{rule.path}:{rule.line}", text])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    yield from (f"  {'  '.join(map(str.ljust, line, widths))}".rstrip() for line in lines)


def _tokens(cells: Sequence[RuleResult]) -> str:
    about = "" if all(cell.tokens[1] for cell in cells) else "about "
    return about + counted(sum(cell.tokens[0] for cell in cells), "token")
