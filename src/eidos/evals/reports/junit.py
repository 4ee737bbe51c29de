"""A run as JUnit XML: a suite for each format, and a test for each case."""

from collections.abc import Callable, Iterable, Iterator
from xml.etree.ElementTree import Element, SubElement, tostring

from eidos.evals.intervals import Json
from eidos.evals.reports.wording import headline
from eidos.evals.results import Result
from eidos.phrasing import printable


def junit(report: Json, results: Callable[[], Iterable[Result]]) -> Iterator[str]:
    """The document, piece by piece."""
    formats = report["formats"]
    # A run that is not whole must not look green for lack of a failed case.
    is_partial = bool(report["unfinished"] or report["unread"])
    totals = [sum(summary[key] for summary in formats.values()) + is_partial for key in _COUNTS]
    yield '<?xml version="1.0" encoding="utf-8"?>\n'
    yield _opening("testsuites", "eidos", *totals)
    for format, summary in formats.items():
        yield _opening("testsuite", format, *(summary[key] for key in _COUNTS))
        yield from (_test(result) for result in results() if result.format == format)
        yield "</testsuite>\n"
    if is_partial:
        test = Element("testcase", classname="eidos.run", name="every case was run")
        SubElement(test, "error", message=headline(report))
        yield f"{_opening('testsuite', 'run', 1, 1, 1)}{tostring(test, 'unicode')}\n</testsuite>\n"
    yield "</testsuites>\n"


_COUNTS = ("cases", "failed", "errors")


def _opening(tag: str, name: str, *counts: int) -> str:
    cases, failed, errors = counts
    return f'<{tag} name="{name}" tests="{cases}" failures="{failed - errors}" errors="{errors}">\n'


def _test(result: Result) -> str:
    test = Element("testcase", classname=f"eidos.{result.format}", name=printable(result.id))
    if reasons := [printable(reason) for reason in result.failures]:
        fault = SubElement(test, "error" if result.error else "failure", message=reasons[0])
        fault.text = "\n".join(reasons)
    scores = (f"{name}: {score:g}" for name, score in result.scores.items())
    SubElement(test, "system-out").text = "\n".join(scores)
    return f"{tostring(test, 'unicode')}\n"
