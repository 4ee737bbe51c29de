"""A run as one HTML page that needs no other file, no network and no script."""

import itertools
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import jinja2

from eidos.evals.intervals import Json
from eidos.evals.reports import wording
from eidos.evals.results import Result, Trial
from eidos.evals.rubric import PROXIMITY, measures_for


def template(name: str) -> jinja2.Template:
    """One of the pages in this folder. Whatever it is given is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(name)


def page(report: Json, results: Callable[[], Iterable[Result]]) -> Iterator[str]:
    """The page, piece by piece. Failed cases come first."""
    failed = (result for result in results() if not result.passed) if report["failures"] else ()
    ordered = itertools.chain(failed, (result for result in results() if result.passed))
    return template("page.html").generate(
        report=report, results=ordered, say=wording, marked=marked, measures_for=measures_for
    )


def marked(trial: Trial) -> list[tuple[str, str]]:
    """A text in stretches, each with its mark: `unsupported`, `finding` or none."""
    text = trial.text
    quotes = [(f.quote, "finding") for f in trial.verdict.findings if f.dimension != PROXIMITY]
    quotes += ((sentence, "unsupported") for sentence in trial.unsupported)
    if not quotes:
        return [(text, "")]
    marks = [""] * len(text)
    for quote, mark in quotes:
        # What a card adds is reported as `key: value`, and stands in its JSON as a string.
        value = quote.rpartition(": ")[2]
        spellings = [quote, json.dumps(quote, ensure_ascii=False)[1:-1]]
        spellings += [f'"{value}"', value] if text.lstrip().startswith("{") else []
        found = next((spelling for spelling in spellings if spelling and spelling in text), None)
        start = text.find(found) if found else -1
        while found and start >= 0:
            marks[start : start + len(found)] = [mark] * len(found)
            start = text.find(found, start + len(found))
    stretches, start = [], 0
    for mark, group in itertools.groupby(marks):
        end = start + len(list(group))
        stretches.append((text[start:end], mark))
        start = end
    return stretches
