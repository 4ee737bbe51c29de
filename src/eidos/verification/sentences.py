"""A text as sentences, each with the words above it that govern it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from eidos.verification.reading import read

_MARK = re.compile(r"\s*(?:>\s*)*(?:(?P<heading>#{1,6})|(?P<item>[-+*\u2022]|\(?\d{1,3}[.)]))\s+")
_END = re.compile(
    r"(?<!\b[ei]\.[ge])(?<!\bvs)(?<!\b[A-Z]\.[A-Z])[.!?][\"')*_\u201d]*+(?=\s)|[\u3002\uff01\uff1f]"
)


class Sentence(NamedTuple):
    """One sentence, exactly as the text has it."""

    text: str
    lead: str = ""
    """The phrase that opens its list, such as `You must never:`, or else its heading."""
    is_heading: bool = False

    @property
    def governed(self) -> str:
        """The sentence after its lead, where that negates it or says how firm it is."""
        lead = read(self.lead)
        is_negating = lead.negates and not lead.content and not read(self.text).negates
        is_modal = not {"must", "should", "may"}.isdisjoint(lead.tokens) and not lead.content
        if is_negating or lead.hedges or (is_modal and not lead.negates):
            return f"{self.lead.rstrip(':')}: {self.text}"
        return self.text


def sentences(text: str) -> list[Sentence]:
    """Every sentence, heading and list item. None of the text's words is left out."""
    found = []
    heading = opening = ""
    for kind, block in _blocks(text):
        if kind == "heading":
            heading, opening = block, ""
            found.append(Sentence(block, is_heading=True))
            continue
        # An opening governs the list below it, or else the one paragraph.
        lead = (
            opening if kind == "item" or (found and found[-1].text == opening) else ""
        ) or heading
        for part in _parts(block):
            found.append(Sentence(part, lead))
            before, colon, _ = part.partition(": ")
            if colon and re.search(r"\b(?:these|following)\b", before):
                lead = before
        if kind != "item":
            opening = found[-1].text if block.rstrip("*_").endswith(":") else ""
    return [sentence for sentence in found if re.search(r"[^\W_]", sentence.text)]


def _blocks(text: str) -> Iterator[tuple[str, str]]:
    """Each heading, item and paragraph. A line that only wraps stays with the one above."""
    kind, lines = "", [""]
    for line in [*text.split("\n"), ""]:
        mark = _MARK.match(line)
        last = lines[-1].rstrip()
        wraps = last and line.strip() and (line.lstrip()[0].islower() or len(last) > 60)
        if wraps and not mark and kind != "heading" and not last.endswith(":"):
            lines.append(line)
            continue
        if block := "\n".join(lines).strip():
            yield kind, block
        kind, lines = (mark.lastgroup or "", [line[mark.end() :]]) if mark else ("", [line])


def _parts(block: str) -> Iterator[str]:
    start = 0
    for end in _END.finditer(block):
        yield block[start : end.end()].strip()
        start = end.end()
    if rest := block[start:].strip():
        yield rest
