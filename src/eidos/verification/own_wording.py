"""Text that is a section exactly as Eidos renders it, and so needs no further check."""

import re
from collections.abc import Iterator, Sequence

from eidos.rendering.facts import Fact
from eidos.rendering.markdown import write_markdown
from eidos.rendering.prose import RUNS_ON, write_prose
from eidos.rendering.wording import by_section

_LEADS_A_CUT = re.compile(r"(?m)(?:^(?:#|<\w|<!--$|```|~~~).*|:[* ]*)\n+\0")
"""A heading, tag, fence or lead-in above a section can turn it round, so then all is read."""


def without_own_wording(text: str, facts: Sequence[Fact]) -> tuple[str, list[Fact]]:
    """The text without the sections that stand in it whole, and the facts of the others."""
    rest, unmatched = f"\n\n{text.strip(chr(10))}\n\n", []
    for section, group in by_section(facts).items():
        if section in RUNS_ON:  # Part the sections that share a paragraph.
            opening = f"\n\n{write_prose(group)}"
            rest = rest.replace(f"{opening} Your ", f"{opening}\n\nYour ", 1)
    # The longest first, since a briefing may happen to hold a short section's very words.
    for group in sorted(by_section(facts).values(), key=lambda g: -sum(len(f.text) for f in g)):
        block = next((block for block in _blocks(group) if f"\n\n{block}\n\n" in rest), None)
        if block is None:
            unmatched += group
        else:
            rest = rest.replace(f"\n\n{block}\n\n", "\n\n\0\n\n", 1)
    if _LEADS_A_CUT.search(rest):
        return text, list(facts)
    return rest.replace("\0\n\n", ""), unmatched


def as_worded_in(text: str, fact: Fact) -> Fact:
    """A briefing as prose has it, if the text is closer to that than to its Markdown."""
    if fact.field != "briefing":
        return fact
    lines = set(text.split("\n"))
    wordings = (fact.text, write_prose([fact]))
    closest = max(wordings, key=lambda wording: len(lines.intersection(wording.split("\n"))))
    return fact._replace(value=closest, text=closest)


def _blocks(group: list[Fact]) -> Iterator[str]:
    markdown = write_markdown(group)
    if group[0].field == "briefing":
        yield f"## Briefing\n\n{markdown}"
    yield markdown
    yield write_markdown(group, "#")  # As it is after a briefing that has a title.
    yield write_prose(group)
