"""A run's files: JSON, JUnit XML, and a page that shows each rule in its prompt."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from eidos.evals import run_files as files
from eidos.evals.behaviour.ablation import fact_of
from eidos.evals.behaviour.results import AgentTestResult, AgentTestRun, RuleResult
from eidos.evals.behaviour.summary import MEANINGS, AgentTable, cost, summary, tables
from eidos.evals.reports import junit
from eidos.evals.reports.page import template
from eidos.problems import errors_in
from eidos.rendering.facts import Audience, facts
from eidos.rendering.prompt import render
from eidos.syntax.credentials import without_secrets

_WORST_FIRST = ("disobeyed", "untested", "obeyed", "obeyed-anyway")


def write_reports(run: AgentTestRun, folder: Path) -> None:
    """Writes the three files."""
    data = json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(run.to_dict())
    page = template("tests.html").generate(
        run=run,
        summary=summary(run),
        agents=tables(run),
        meanings=MEANINGS,
        marked=_marked,
        worst=_worst,
        cost=cost,
    )
    for name, pieces in zip(files.REPORTS, (data, _junit(run), page), strict=True):
        with files.replacing(folder / name) as file:
            file.writelines(pieces)


def _junit(run: AgentTestRun) -> Iterator[str]:
    groups = defaultdict(list)
    for result in run.tests:
        groups[f"{result.test.agent_id} on {result.model}"].append(result)
    suites = []
    for name, results in groups.items():
        statuses = [result.status for result in results]
        counts = len(results), statuses.count("fail"), statuses.count("error")
        suites.append(junit.Suite(name, *counts, [_case(name, result) for result in results]))
    if run.shortfalls:
        reasons = [run.headline, *map(str, errors_in(run.problems))]
        suites.append(junit.shortfall("every file was read, and enough rules tested", reasons))
    return junit.document(suites)


def _case(suite: str, result: AgentTestResult) -> str:
    test, runs = result.test, result.with_rule.conversations
    shown = next((run for run in runs if not run.passed), runs[0])
    said = (
        f"{turn['role']}: {line}"
        for turn in shown.transcript()
        for line in (*turn["content"].splitlines(), *turn.get("calls", ()))
    )
    return junit.case_xml(
        suite,
        test.name,
        result.reasons,
        [result.with_rule.tally, *said],
        is_error=result.status == "error",
        file=str(test.file.path),
        line=str(test.line),
    )


def _worst(row: Sequence[RuleResult]) -> str:
    return min((cell.verdict for cell in row), key=_WORST_FIRST.index)


def _marked(table: AgentTable) -> Iterator[tuple[str, int | None]]:
    """The prompt in stretches, each with the row of the rule that it states, if any."""
    loaded, vocabularies = table.file.subject.loaded, table.file.subject.vocabularies
    # Variables differ from test to test. Markdown keeps a briefing as it was written.
    context = table.file.context.replace(variables={}, format="markdown")
    prompt = render(loaded.agent, context, vocabularies=vocabularies).content
    told = facts(loaded.agent, context, audience=Audience.PROMPT, vocabularies=vocabularies)
    briefing = loaded.briefing.source.text
    offset = prompt.rfind(briefing.strip()) - (len(briefing) - len(briefing.lstrip()))
    spans: dict[int, tuple[int, int]] = {}
    for index, row in enumerate(table.rows):
        rule = row[0].rule
        fact = fact_of(rule, told, loaded, context)
        start = offset + rule.statement.start if rule.statement else 0
        if not fact and rule.statement and prompt.startswith(rule.statement.text, start):
            spans[start] = (start + len(rule.statement.text), index)
        elif words := re.findall(r"[^\W_]+", fact.text if fact else rule.text):
            found = re.finditer(r"[\W_]+".join(map(re.escape, words)) + r"[.!?]?", prompt)
            if match := next((match for match in found if match.start() not in spans), None):
                spans[match.start()] = (match.end(), index)
    position, prompt = 0, without_secrets(prompt)
    for start, (end, index) in sorted(spans.items()):
        if start >= position:
            yield from ((prompt[position:start], None), (prompt[start:end], index))
            position = end
    yield prompt[position:], None
