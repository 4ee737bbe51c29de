"""Facts as Markdown: headings and lists."""

import re
from collections.abc import Iterable

from eidos.rendering.escaping import escaped, fenced, has_blocks, inline, steps_in
from eidos.rendering.facts import Fact, Section
from eidos.rendering.wording import REWRITE, as_worded, by_section, by_title

HEADINGS = {
    Section.CAPABILITIES: "Capabilities",
    Section.DISPOSITION: "How you work",
    Section.GOALS: "Goals",
    Section.SECONDARY_GOALS: "Secondary goals",
    Section.CONSTRAINTS: "Rules you must follow",
    Section.SOFT_CONSTRAINTS: "Rules you should follow",
    Section.DATA: "Jurisdiction and data",
    Section.ABOUT: "About you",
    Section.BRIEFING: "Briefing",
    Section.EXAMPLES: "Examples",
    Section.OUTPUT: "Output",
    Section.TASK: "Current goal",
    Section.RESOURCES: "Resources",
    Section.SITUATION: "Situation",
}

_DETAILS = {"input_types": "Input", "output_types": "Output", "excluded_domains": "Not for"}
_PROPERTY = re.compile(r"\AYour ([a-z ]+?)(?: is:?|:) (.*)", re.DOTALL)
_MAY_HAVE_TITLE = re.compile(r"(?m)^ {0,3}(?:#[ \t]|=+[ \t]*$)")


def write_markdown(facts: Iterable[Fact], marks: str = "##") -> str:
    """The prompt that states these facts. `marks` opens a heading."""
    blocks: list[str] = []
    for section, group in by_section(facts).items():
        heading = HEADINGS.get(section)
        if section == "role" and group[0].heading:
            blocks.append(f"## Role: {group[0].heading}")
        # A briefing that opens the prompt is the prompt, and needs no heading.
        elif heading and (blocks or section != "briefing"):
            blocks.append(f"{marks} {heading}")
        body = _paragraph if group[0].field == REWRITE else _BODIES.get(section, _list)
        blocks.append(body(group))
        if section == "briefing" and has_title(group[0].text):
            marks = "#"
    return "\n\n".join(blocks)


def has_title(briefing: str) -> bool:
    """Tell whether a briefing has a heading of the first level, as those after it then must."""
    if not _MAY_HAVE_TITLE.search(briefing):
        return False
    from eidos.rendering.briefing import blocks_of

    return any(token.tag == "h1" and token.level == 0 for token in blocks_of(briefing))


def _paragraph(group: list[Fact]) -> str:
    return escaped(" ".join([fact.text for fact in group])).strip("\n")


def _list(group: list[Fact]) -> str:
    return "\n".join([_item(fact.text) for fact in group])


def _rules(group: list[Fact]) -> str:
    blocks = []
    for title, rules in by_title(group).items():
        blocks += [f"### {escaped(title)}", _list(rules)] if title else [_list(rules)]
    return "\n\n".join(blocks)


def _item(text: str) -> str:
    if "\n" not in text:
        return f"- {escaped(text)}"
    first, *steps = steps_in(text)
    text = escaped(first)
    item = f"- {text.strip()}" if text[:1] == "\n" else f"- {text}"
    return "\n".join([item.rstrip(" "), *(f"  {step}" for step in steps)])


def _capabilities(group: list[Fact]) -> str:
    lines = []
    for fact in group:
        if fact.parent is None:
            lines.append(f"- {escaped(fact.text[0].upper() + fact.text[1:])}")
        elif fact.field == "description":
            first, *steps = steps_in(fact.text)
            text = inline(first).rstrip("\n")
            # After a name in brackets, a colon would make the line a link's definition.
            lines[-1] = lines[-1].replace("- [", "- \\[", lines[-1].startswith("- ["))
            lines[-1] += f":{text}" if text[:1] in ("", "\n") else f": {text}"
            lines += (f"  {step}" for step in steps)
        else:
            lines.append(f"  - {_DETAILS[fact.field]}: {fact.text}")
    return "\n".join(lines)


def _properties(group: list[Fact]) -> str:
    """Write `Your risk appetite is low.` as `Risk appetite: low`."""
    texts = (_PROPERTY.sub(_property, fact.sentence) for fact in group)
    return "\n".join(map(_item, texts))


def _property(found: re.Match[str]) -> str:
    is_phrase = ". " not in found[2] and "policy" not in found[1]
    return f"{found[1].capitalize()}: {found[2].removesuffix('.') if is_phrase else found[2]}"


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
    Section.DISPOSITION: _properties,
    Section.CONSTRAINTS: _rules,
    Section.SOFT_CONSTRAINTS: _rules,
    Section.DATA: _properties,
    Section.ABOUT: _properties,
    Section.SUB_GOALS: lambda group: f"Steps:\n\n{_list(group)}",
    Section.BRIEFING: _briefing,
    Section.EXAMPLES: as_worded,
    Section.OUTPUT: as_worded,
    Section.TASK: _paragraph,
    Section.CASE: _paragraph,
    Section.SITUATION: _situation,
}
