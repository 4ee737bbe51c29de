"""What every command's result is: a verdict, its data, its text, and perhaps its three files."""

import copy
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from eidos.evals import run_files as files
from eidos.evals.intervals import Json
from eidos.phrasing import printable


class Report:
    """A result that is true if it passed. Printed, it is the terminal's report."""

    def __init__(self, report: Json) -> None:
        self._report = report

    @property
    def passed(self) -> bool:
        """Whether the command would exit with 0."""
        return bool(self._report["passed"])

    def assert_passed(self) -> None:
        """Raise an `AssertionError` that holds the report, unless it passed."""
        __tracebackhide__ = True  # Asks pytest to show the caller's line, not this one.
        if not self.passed:
            raise AssertionError(self._failure())

    def to_dict(self) -> Json:
        """Copy the report, as `--json` prints it."""
        return copy.deepcopy(self._report)

    def _failure(self) -> str:
        return str(self)

    def __bool__(self) -> bool:
        return self.passed


class JUnitCase(NamedTuple):
    """A test as CI shows it. It has passed if there is no reason against it."""

    suite: str
    name: str
    reasons: Sequence[str]
    is_error: bool = True
    output: Iterable[str] = ()
    place: Mapping[str, object] = {}


def write_reports(
    folder: Path, report: Json, cases: Iterable[JUnitCase], page: str, **shown: Any
) -> None:
    """Write the JSON, the JUnit XML, and one of this folder's pages, which escape all they show."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    contents: list[Iterable[str]] = [
        [json.dumps(report, indent=2, ensure_ascii=False), "\n"],
        [_junit(cases), "\n"],
        environment.get_template(page).generate(shown, report=report),
    ]
    for name, pieces in zip(files.REPORTS, contents, strict=True):
        with files.replacing(folder / name) as file:
            file.writelines(pieces)


def stretches(text: str, spans: Iterable[tuple[int, int, Any]]) -> Iterator[tuple[str, Any]]:
    """Split a text for a page: each stretch has the mark of its span, or None."""
    position = 0
    for start, end, mark in sorted(spans, key=lambda span: span[0]):
        if start >= position:
            yield from ((text[position:start], None), (text[start:end], mark))
            position = end
    yield text[position:], None


def _junit(cases: Iterable[JUnitCase]) -> str:
    from xml.etree.ElementTree import Element, SubElement, tostring

    root = Element("testsuites", name="eidos")
    suites: dict[str, Element] = {}
    for suite, name, reasons, is_error, output, place in cases:
        if suite not in suites:
            suites[suite] = SubElement(root, "testsuite", name=printable(suite))
        named = {"classname": f"eidos.{suite}", "name": name, **place}
        case = SubElement(suites[suite], "testcase", {k: printable(str(named[k])) for k in named})
        if reasons := list(map(printable, reasons)):
            fault = SubElement(case, "error" if is_error else "failure", message=reasons[0])
            fault.text = "\n".join(reasons)
        SubElement(case, "system-out").text = "\n".join(map(printable, output))
    for group in (root, *root):
        for count, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
            group.set(count, str(len(group.findall(f".//{tag}"))))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "unicode")}'
