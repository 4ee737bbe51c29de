"""A rule's page, as `eidos rule` prints it and code scanning shows it."""

import textwrap
from collections.abc import Iterator, Mapping

from eidos.phrasing import brief
from eidos.workspace.lint.rule import Rule


def explained(rule: Rule) -> str:
    """The rule's explanation and examples, as Markdown that also reads well in a terminal."""
    paragraphs = rule.explanation.strip().split("\n\n")
    if not rule.bad:
        paragraphs.append("It is found as the files are read, and each message gives the fix.")
    filled = (textwrap.fill(text, 88, break_on_hyphens=False) for text in paragraphs)
    return "\n\n".join((*filled, *_example("Bad", rule.bad), *_example("Good", rule.good)))


def _example(title: str, files: Mapping[str, str]) -> Iterator[str]:
    for index, (path, text) in enumerate(files.items()):
        yield f"With `{path}`:" if index else f"{title}, in `{path}`:"
        lines = (line if len(line) <= 120 else brief(line, 80) for line in text.splitlines())
        yield textwrap.indent("\n".join(lines), "    ")
