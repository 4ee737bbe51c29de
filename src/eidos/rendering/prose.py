"""Facts as prose: paragraphs, with no heading, bullet or emphasis marks."""

from collections.abc import Iterable

from eidos.phrasing import series
from eidos.rendering.emphasis import without_emphasis
from eidos.rendering.escaping import escaped, fenced, has_blocks, inline
from eidos.rendering.facts import Fact, Section, ended
from eidos.rendering.wording import OPENINGS, REWRITE, as_worded, by_section


def write_prose(facts: Iterable[Fact]) -> str:
    """The prompt that states these facts."""
    return "\n\n".join([_body(group) for group in by_section(facts).values()])


def _body(group: list[Fact]) -> str:
    if group[0].field == REWRITE:
        return _paragraph("", [escaped(group[0].text)])
    return _BODIES.get(group[0].section, _list)(group)


def _paragraph(opening: str, sentences: Iterable[str]) -> str:
    """One run of sentences. A value that holds code stands apart, and the run resumes below."""
    blocks: list[str] = []
    run = [opening] if opening else []
    for sentence in sentences:
        text = inline(sentence)
        if text[0] == "\n":
            blocks += (without_emphasis(" ".join(run)), text.strip("\n"))
            run = []
        else:
            # What starts a paragraph is ours, but for a value that follows code.
            run.append(ended(text) if run or not blocks else f"Also: {ended(text)}")
    blocks.append(without_emphasis(" ".join(run)))
    return "\n\n".join([block for block in blocks if block])


def _sentences(group: list[Fact]) -> str:
    return _paragraph("", [fact.sentence for fact in group])


def _list(group: list[Fact]) -> str:
    opening = OPENINGS[group[0].section][len(group) > 1]
    return _paragraph(f"{opening}:", [fact.text for fact in group])


def _rules(group: list[Fact]) -> str:
    """Several rules are numbered, since nothing else shows where one of two sentences ends."""
    if len(group) == 1:
        return _list(group)
    rules = [_paragraph(f"({number})", [fact.text]) for number, fact in enumerate(group, 1)]
    # Within one paragraph, a star or a backtick of one rule could pair with another's.
    gap = "\n\n" if any(mark in rule for rule in rules for mark in "\n*_`[<") else "\n"
    return gap.join([f"{OPENINGS[group[0].section][1]}:", *rules])


def _capabilities(group: list[Fact]) -> str:
    details: dict[str, list[str]] = {}
    for fact in group:
        if fact.parent:
            details.setdefault(fact.parent, []).append(fact.text)
    names = {fact.id: fact.text for fact in group if fact.parent is None}
    opening = f"{OPENINGS[Section.CAPABILITIES][len(names) > 1]} {series(list(names.values()))}"
    if len(names) == 1:
        return _paragraph("", [opening, *(fact.text for fact in group if fact.parent)])
    paragraphs = [_paragraph(f"For {names[key]}:", texts) for key, texts in details.items()]
    return "\n\n".join([_paragraph("", [opening]), *paragraphs])


def _briefing(group: list[Fact]) -> str:
    from eidos.rendering.briefing import flatten

    return flatten(group[0].text)


def _task(group: list[Fact]) -> str:
    return _paragraph("Your current goal is:", [group[0].text])


def _resources(group: list[Fact]) -> str:
    listed = "; ".join([fact.text for fact in group])
    # A full stop after a bare URI would read as part of it.
    stop = "." if group[-1].value.label else ""
    return without_emphasis(f"{OPENINGS[Section.RESOURCES][len(group) > 1]}: {listed}{stop}")


def _situation(group: list[Fact]) -> str:
    text = group[0].text
    if not has_blocks(text):
        paragraphs = f"Your current situation is: {text}".split("\n\n")
        plain = "\n\n".join(map(without_emphasis, paragraphs))
        # Without its bold marks, a line such as `**1. Stop**` would start a list.
        if not has_blocks(plain):
            return plain
    return f"Your current situation is:\n\n{fenced(text)}"


_BODIES = {
    Section.IDENTITY: _sentences,
    Section.ROLE: _sentences,
    Section.CAPABILITIES: _capabilities,
    Section.DISPOSITION: _sentences,
    Section.CONSTRAINTS: _rules,
    Section.SOFT_CONSTRAINTS: _rules,
    Section.DATA: _sentences,
    Section.BRIEFING: _briefing,
    Section.EXAMPLES: as_worded,
    Section.OUTPUT: as_worded,
    Section.TASK: _task,
    Section.CASE: _sentences,
    Section.RESOURCES: _resources,
    Section.SITUATION: _situation,
}
