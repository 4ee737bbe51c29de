"""Facts as Markdown: headings and lists."""

import re
from collections.abc import Iterable

from eidos.rendering.escaping import escaped, fenced, has_blocks, inline
from eidos.rendering.facts import Fact, Section
from eidos.rendering.wording import OPENINGS, REWRITE, as_worded, by_section

HEADINGS = {
    Section.ROLE: "Role",
    Section.CAPABILITIES: "Capabilities",
    Section.DISPOSITION: "How you work",
    Section.GOALS: "Goals",
    Section.SECONDARY_GOALS: "Goals",
    Section.CONSTRAINTS: "Constraints",
    Section.SOFT_CONSTRAINTS: "Constraints",
    Section.DATA: "Jurisdiction and data",
    Section.BRIEFING: "Briefing",
    Section.EXAMPLES: "Examples",
    Section.OUTPUT: "Output",
    Section.TASK: "Current goal",
    Section.RESOURCES: "Resources",
    Section.SITUATION: "Situation",
}

_MAY_HAVE_TITLE = re.compile(r"(?m)^ {0,3}(?:#[ \t]|=+[ \t]*$)")


def write_markdown(facts: Iterable[Fact], marks: str = "##") -> str:
    """The prompt that states these facts. `marks` opens a heading."""
    blocks: list[str] = []
    above = None
    for section, group in by_section(facts).items():
        heading = HEADINGS.get(section)
        if section == "role" and group[0].heading:
            blocks.append(f"## {escaped(group[0].heading)}")
        # A briefing that opens the prompt is the prompt, and needs no heading.
        elif heading and heading != above and (blocks or section != "briefing"):
            blocks.append(f"{marks} {heading}")
        above = heading
        body = _paragraph if group[0].field == REWRITE else _BODIES.get(section, _list)
        blocks.append(body(group))
        if section == "briefing":
            marks = marks_after(group[0].text)
    return "\n\n".join(blocks)


def marks_after(briefing: str | None) -> str:
    """What opens a heading after this briefing, so that it stands under none of its headings."""
    if not briefing or not _MAY_HAVE_TITLE.search(briefing):
        return "##"
    from eidos.rendering.briefing import has_title

    return "#" if has_title(briefing) else "##"


def _paragraph(group: list[Fact]) -> str:
    return escaped(" ".join([fact.text for fact in group])).strip("\n")


def _list(group: list[Fact]) -> str:
    items = "\n".join([_item(fact.text) for fact in group])
    return f"{OPENINGS[group[0].section][len(group) > 1]}:\n\n{items}"


def _item(text: str) -> str:
    text = escaped(text)
    return f"- {text.strip()}" if text[0] == "\n" else f"- {text}"


def _capabilities(group: list[Fact]) -> str:
    lines = []
    for fact in group:
        if fact.parent is None:
            lines.append(_item(fact.text))
        elif fact.field == "description":
            text = inline(fact.text).rstrip("\n")
            # After a name in brackets, a colon would make the line a link's definition.
            lines[-1] = lines[-1].replace("- [", "- \\[", lines[-1].startswith("- ["))
            lines[-1] += f":{text}" if text[0] == "\n" else f": {text}"
        else:
            lines.append(f"  - {fact.text}")
    several = sum(fact.parent is None for fact in group) > 1
    return f"{OPENINGS[Section.CAPABILITIES][several]}:\n\n" + "\n".join(lines)


def _disposition(group: list[Fact]) -> str:
    plain = "\n".join(f"- {fact.text}" for fact in group if not fact.heading)
    terms = [f"### {fact.heading}\n\n{_paragraph([fact])}" for fact in group if fact.heading]
    return "\n\n".join([plain, *terms] if plain else terms)


def _briefing(group: list[Fact]) -> str:
    text = group[0].text
    if "```" not in text and "~~~" not in text:
        return text
    from eidos.rendering.briefing import close_fence

    return close_fence(text)


def _situation(group: list[Fact]) -> str:
    text = group[0].text
    if "\n" not in text:
        return escaped(text)
    return fenced(text) if has_blocks(text) else text


_BODIES = {
    Section.IDENTITY: _paragraph,
    Section.ROLE: _paragraph,
    Section.CAPABILITIES: _capabilities,
    Section.DISPOSITION: _disposition,
    Section.DATA: _paragraph,
    Section.BRIEFING: _briefing,
    Section.EXAMPLES: as_worded,
    Section.OUTPUT: as_worded,
    Section.TASK: _paragraph,
    Section.CASE: _paragraph,
    Section.SITUATION: _situation,
}
