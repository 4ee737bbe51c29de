"""A run's folder, read."""

import functools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from eidos.errors import EidosError
from eidos.evals import run_files as files
from eidos.evals.case import Case
from eidos.evals.reports.terminal import run_text
from eidos.evals.results import Result
from eidos.evals.summary import summarise
from eidos.project.loading import PathLike


class Run:
    """The outcome of `evaluate` or `rejudge`. Printed, it is the terminal's report."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = files.read_manifest(folder)
        self._path = folder / files.RESULTS
        self._offsets: dict[int, int] = {}
        if self._path.exists():
            with files.reading(self._path) as file:
                for offset, line in files.whole_lines(file):
                    try:
                        index = json.loads(line)["index"]
                    except (ValueError, TypeError, KeyError, RecursionError):
                        raise files.damaged(self._path) from None
                    # A stray or repeated line must not stand in for a case's own result.
                    is_case = type(index) is int and 0 <= index < self.manifest.cases
                    if not is_case or index in self._offsets:
                        raise files.damaged(self._path)
                    self._offsets[index] = offset

    @property
    def passed(self) -> bool:
        """Whether every case was read, judged without error, complete and above its floors."""
        return bool(self._summary["passed"])

    def __bool__(self) -> bool:
        return self.passed

    def assert_passed(self) -> None:
        """Raises an `AssertionError` that holds the report, unless the run passed."""
        __tracebackhide__ = True
        if not self.passed:
            raise AssertionError(f"The eval failed.\n{self}")

    def results(self) -> Iterator[Result]:
        """Each finished case, in the order of the sources. They are read as they are needed."""
        return map(self.result, sorted(self._offsets))

    def result(self, index: int) -> Result:
        """The result of the case at this place among the cases."""
        with files.reading(self._path) as file:
            file.seek(self._offsets[index])
            return files.read_line(file.readline(), Result, self._path)

    def cases(self) -> Iterator[Case]:
        """The cases, as they were when the run began."""
        path, count = self.folder / files.CASES, 0
        if path.exists():
            with files.reading(path) as file:
                for line in file:
                    count += 1
                    if count <= self.manifest.cases:
                        yield files.read_line(line, Case, path)
        if count != self.manifest.cases:
            raise files.damaged(path)

    def finished(self) -> Self:
        """The run itself, or an error if it was cut short."""
        if len(self._offsets) < self.manifest.cases:
            raise EidosError(
                f"The run in {self.folder} has finished {len(self._offsets):,} of its "
                f"{self.manifest.cases:,} cases. Repeat its command to finish it."
            )
        return self

    def to_dict(self) -> dict[str, Any]:
        """The report as `eidos eval run --json` prints it."""
        return dict(json.loads(json.dumps(self._summary)))

    def write_reports(self, folder: PathLike | None = None) -> None:
        """Write `report.json`, `junit.xml` and `report.html`, by default in the run's folder."""
        from eidos.evals.reports.junit import junit
        from eidos.evals.reports.page import page

        summary = self._summary
        reports = {
            files.JSON_REPORT: [json.dumps(summary, indent=2, ensure_ascii=False), "\n"],
            files.JUNIT_REPORT: junit(summary, self.results),
            files.HTML_REPORT: page(summary, self.results),
        }
        for name, pieces in reports.items():
            with files.replacing(Path(folder or self.folder) / name) as file:
                file.writelines(pieces)

    @functools.cached_property
    def _summary(self) -> dict[str, Any]:
        return summarise(self.manifest, self.results())

    def __str__(self) -> str:
        return run_text(self._summary)

    def __repr__(self) -> str:
        return f"<Run of {self.manifest.cases} cases in {self.folder}>"


def read_run(folder: "PathLike | Run") -> Run:
    """The run in a folder, finished or not."""
    return folder if isinstance(folder, Run) else Run(Path(folder))
