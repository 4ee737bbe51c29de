"""JUnit XML. An eval has a suite for each format, and a test for each case."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring
from xml.sax.saxutils import quoteattr

from eidos.evals.intervals import Json
from eidos.evals.reports.wording import headline
from eidos.evals.results import Result
from eidos.phrasing import printable


class Suite(NamedTuple):
    """Some test cases, as `case_xml` writes them, and their counts."""

    name: str
    tests: int
    failures: int
    errors: int
    cases: Iterable[str]


def junit(report: Json, results: Callable[[], Iterable[Result]]) -> Iterator[str]:
    """An eval's document, piece by piece."""

    def suite(format: str, summary: Json) -> Suite:
        cases = (_scored(result) for result in results() if result.format == format)
        errors = summary["errors"]
        return Suite(format, summary["cases"], summary["failed"] - errors, errors, cases)

    suites = [suite(format, summary) for format, summary in report["formats"].items()]
    if report["unfinished"] or report["unread"]:
        suites.append(shortfall("every case was run", [headline(report)]))
    return document(suites)


def shortfall(name: str, reasons: Sequence[str]) -> Suite:
    """A run that fails as a whole must not look green for lack of a failed case."""
    return Suite("run", 1, 0, 1, [case_xml("run", name, reasons, is_error=True)])


def document(suites: Sequence[Suite]) -> Iterator[str]:
    """The document, piece by piece."""
    yield '<?xml version="1.0" encoding="utf-8"?>\n'
    yield _opening("testsuites", "eidos", suites)
    for suite in suites:
        yield _opening("testsuite", suite.name, [suite])
        yield from suite.cases
        yield "</testsuite>\n"
    yield "</testsuites>\n"


def case_xml(
    suite: str,
    name: str,
    reasons: Sequence[str],
    output: Iterable[str] = (),
    *,
    is_error: bool,
    **attributes: str,
) -> str:
    """One test case, which has passed if there is no reason against it."""
    named = {"classname": f"eidos.{suite}", "name": name, **attributes}
    test = Element("testcase", {key: printable(value) for key, value in named.items()})
    if reasons := [printable(reason) for reason in reasons]:
        fault = SubElement(test, "error" if is_error else "failure", message=reasons[0])
        fault.text = "\n".join(reasons)
    SubElement(test, "system-out").text = "\n".join(map(printable, output))
    return f"{tostring(test, 'unicode')}\n"


def _opening(tag: str, name: str, suites: Sequence[Suite]) -> str:
    keys = ("tests", "failures", "errors")
    counts = (f'{key}="{sum(getattr(suite, key) for suite in suites)}"' for key in keys)
    return f"<{tag} name={quoteattr(printable(name))} {' '.join(counts)}>\n"


def _scored(result: Result) -> str:
    scores = (f"{name}: {score:g}" for name, score in result.scores.items())
    return case_xml(result.format, result.id, result.failures, scores, is_error=bool(result.error))
