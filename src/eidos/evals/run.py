"""A run's folder, read."""

import functools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from eidos.errors import EidosError
from eidos.evals import run_files as files
from eidos.evals.case import Case
from eidos.evals.reports import wording
from eidos.evals.reports.outcome import JUnitCase, Report, stretches, write_reports
from eidos.evals.results import Result, Trial
from eidos.evals.rubric import PROXIMITY
from eidos.evals.summary import summarise
from eidos.tree.tree import AnyPath


class Run(Report):
    """The outcome of `evaluate` or `rejudge`. Printed, it is the terminal's report."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = files.read_manifest(folder)
        self._path = folder / files.RESULTS
        self._offsets: dict[int, int] = {}
        if not self._path.exists():
            return
        with files.reading(self._path) as file:
            for offset, line in files.whole_lines(file):
                index = json.loads(line)["index"]
                # A stray or repeated line must not stand in for a case's own result.
                is_case = type(index) is int and 0 <= index < self.manifest.cases
                if not is_case or index in self._offsets:
                    raise ValueError(index)
                self._offsets[index] = offset

    def results(self) -> Iterator[Result]:
        """Each finished case, in the order of the sources. They are read as they are needed."""
        return map(self.result, sorted(self._offsets))

    def result(self, index: int) -> Result:
        """The result of the case at this place among the cases."""
        with files.reading(self._path) as file:
            file.seek(self._offsets[index])
            return Result.model_validate(json.loads(file.readline()))

    def cases(self) -> Iterator[Case]:
        """The cases, as they were when the run began."""
        with files.reading(self.folder / files.CASES) as file:
            for _, line in zip(range(self.manifest.cases), file, strict=True):
                yield Case.model_validate(json.loads(line))

    def finished(self) -> Self:
        """The run itself, or an error if it was cut short."""
        if len(self._offsets) < self.manifest.cases:
            raise EidosError(
                f"The run in {self.folder} has finished {len(self._offsets):,} of its "
                f"{self.manifest.cases:,} cases. Repeat its command to finish it."
            )
        return self

    def write_reports(self, folder: AnyPath | None = None) -> None:
        """Write `report.json`, `junit.xml` and `report.html`, by default in the run's folder."""
        report, cases = self._report, []
        failed, passed = list[int](), list[int]()
        for result in self.results():
            scores = [f"{name}: {score:g}" for name, score in result.scores.items()]
            cases.append(
                JUnitCase(result.format, result.id, result.failures, bool(result.error), scores)
            )
            (passed if result.passed else failed).append(result.index)
        # A run that fails as a whole must not look green for lack of a failed case.
        if report["unfinished"] or report["unread"]:
            cases.append(JUnitCase("run", "every case was run", [wording.headline(report)]))
        results, target = map(self.result, failed + passed), Path(folder or self.folder)
        write_reports(
            target, report, cases, "page.html", results=results, say=wording, marked=_marked
        )

    @functools.cached_property
    def _report(self) -> dict[str, Any]:  # type: ignore[override]
        return summarise(self.manifest, self.results())

    def __str__(self) -> str:
        return wording.run_text(self._report)

    def __repr__(self) -> str:
        return f"<Run of {self.manifest.cases} cases in {self.folder}>"


def read_run(folder: "AnyPath | Run") -> Run:
    """The run in a folder, finished or not."""
    return folder if isinstance(folder, Run) else Run(Path(folder))


def _marked(trial: Trial) -> Iterator[tuple[str, str | None]]:
    """Split a text into stretches, each with its mark: `unsupported`, `finding` or none."""
    text, spans = trial.text, []
    quotes = [(sentence, "unsupported") for sentence in trial.unsupported]
    quotes += ((f.quote, "finding") for f in trial.verdict.findings if f.dimension != PROXIMITY)
    for quote, mark in quotes:
        spellings = [quote, json.dumps(quote, ensure_ascii=False)[1:-1]]
        if text.lstrip().startswith("{"):  # What a card adds is reported as `key: value`.
            value = quote.rpartition(": ")[2]
            spellings += [f'"{value}"', value]
        if found := next((spelling for spelling in spellings if spelling in text), ""):
            spans += [(*match.span(), mark) for match in re.finditer(re.escape(found), text)]
    return stretches(text, spans)
