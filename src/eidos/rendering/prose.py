"""Facts as prose: paragraphs, with no heading, bullet or emphasis marks."""

import re
from collections.abc import Iterable

from eidos.phrasing import series
from eidos.rendering.emphasis import without_emphasis
from eidos.rendering.escaping import escaped, fenced, has_blocks, inline, steps_in
from eidos.rendering.facts import Fact, Section, ended
from eidos.rendering.wording import REWRITE, as_worded, by_section, by_title

_AIMS = {
    Section.GOALS: "goal",
    Section.SECONDARY_GOALS: "secondary goal",
    Section.SUB_GOALS: "step",
}
_BREAK = "\n\n"
_MARK = re.compile(r"[\n*_`[<]")
"""Within one paragraph, a star or a backtick of one value could pair with another's."""
RUNS_ON = {
    Section.IDENTITY: Section.ROLE,
    Section.DISPOSITION: Section.GOALS,
    Section.GOALS: Section.SECONDARY_GOALS,
    Section.DATA: Section.ABOUT,
}
"""The sections that share a paragraph with the next."""
_DETAILS = {
    "input_types": "The input for that is {}",
    "output_types": "The output is {}",
    "excluded_domains": "You do not do that for {}",
}
# A verb with no ending, and then no word that makes a noun of it, as in `Risk scoring`.
_ORDER = re.compile(
    r"(?!(?:The|An?|You|Your|This|It|I|We|No|Never|Always|Do|All|Every|Each|When|If|For|In|On)\b)"
    r"[A-Z][a-z]+(?<![^s]s)(?<!ing)(?<!ion)(?<![^e]ed)(?<!ly),? "
    r"(?!(?:of|is|are|\w+(?:ing|ion))\b[ .](?:of|for|and|$))"
)


def write_prose(facts: Iterable[Fact]) -> str:
    """The prompt that states these facts."""
    text, last = "", Section.PROGRAM
    for section, group in by_section(facts).items():
        body, before = _body(group), text.rpartition("\n\n")[2]
        runs_on = RUNS_ON.get(last) is section and not _MARK.search(body + before)
        text += f"{' ' if runs_on else _BREAK}{body}" if text else body
        last = section
    return text


def _body(group: list[Fact]) -> str:
    if group[0].field == REWRITE:
        return _paragraph("", [escaped(group[0].text)])
    return _BODIES.get(group[0].section, _sentences)(group)


def _paragraph(opening: str, sentences: Iterable[str]) -> str:
    """One run of sentences. A value that holds code stands apart, and the run resumes below."""
    blocks: list[str] = []
    run = [opening] if opening else []
    for sentence in sentences:
        first, *steps = steps_in(sentence)
        text = inline(" ".join([first, *map(_as_clause, steps)]).strip() if steps else first)
        if text[0] == "\n":
            blocks += (without_emphasis(" ".join(run)), text.strip("\n"))
            run = []
        else:
            # What starts a paragraph is ours, but for a value that follows code.
            run.append(ended(text) if run or not blocks else f"Also: {ended(text)}")
    blocks.append(without_emphasis(" ".join(run)))
    return "\n\n".join([block for block in blocks if block])


def _as_clause(step: str) -> str:
    mark, _, words = step.strip().partition(" ")
    if mark != "-":
        return f"{mark[:-1]}) {ended(words)}"
    return words if words.endswith((",", " or", " and")) else ended(words)


def _sentences(group: list[Fact]) -> str:
    return _paragraph("", [fact.sentence for fact in group])


def _aims(group: list[Fact]) -> str:
    """Write goals as `Your goal is to keep ...`, if each is one order."""
    noun = f"Your {_AIMS[group[0].section]}{'s are' if group[1:] else ' is'}"
    acts = [_as_act(fact.text) for fact in group]
    if all(acts) and not any(_has_sentences(fact.text) for fact in group):
        listed = [f"to {act.removesuffix('.')}" for act in acts]
        return _paragraph(noun, [", and ".join(listed) if len(listed) < 3 else "; ".join(listed)])
    return _paragraph(f"{noun}:", [fact.text for fact in group])


def _as_act(text: str) -> str:
    """Give an order as words that can follow `to` or `can`. Any other text gives none."""
    return text[0].lower() + text[1:] if _ORDER.match(text) else ""


def _has_sentences(text: str) -> bool:
    return re.search(r"[.!?]\s+\S|\n", text) is not None


def _rules(group: list[Fact]) -> str:
    force = "must" if group[0].section is Section.CONSTRAINTS else "should"
    blocks = []
    for title, rules in by_title(group).items():
        opening = f"You {force} follow {'these rules' if rules[1:] else 'this rule'}"
        opening += f" on {title}:" if title else ":"
        texts = [fact.text for fact in rules]
        is_marked = any(map(_MARK.search, texts))
        if not texts[1:] or not (is_marked or any(map(_has_sentences, texts))):
            blocks.append(_paragraph(opening, texts))
        else:  # Nothing else shows where a rule of two sentences ends.
            numbered = (_paragraph(f"({n})", [text]) for n, text in enumerate(texts, 1))
            blocks.append(("\n\n" if is_marked else "\n").join([opening, *numbered]))
    return "\n\n".join(blocks)


def _capabilities(group: list[Fact]) -> str:
    sentences: list[str] = []
    for fact in group:
        if fact.parent is None:
            also = "also " if sentences else ""
            sentences.append(f"You {also}handle {fact.text}")
        elif fact.field != "description":
            sentences.append(_DETAILS[fact.field].format(fact.text))
        elif act := _as_act(fact.text):
            sentences[-1] = f"You can {also}{act}"
        else:
            sentences.append(fact.text)
    return _paragraph("", sentences)


def _about(group: list[Fact]) -> str:
    first, *rest = (fact.sentence.removesuffix(".") for fact in group)
    return _paragraph("", [series([first, *(f"y{sentence[1:]}" for sentence in rest)])])


def _briefing(group: list[Fact]) -> str:
    from eidos.rendering.briefing import flatten

    return flatten(group[0].text)


def _task(group: list[Fact]) -> str:
    return _paragraph("Your current goal is:", [group[0].text])


def _resources(group: list[Fact]) -> str:
    listed = "; ".join([fact.text for fact in group])
    # A full stop after a bare URI would read as part of it.
    stop = "." if group[-1].value.label else ""
    return without_emphasis(
        f"You can use {'these resources' if group[1:] else 'this resource'}: {listed}{stop}"
    )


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
    **dict.fromkeys(_AIMS, _aims),
    Section.CAPABILITIES: _capabilities,
    Section.CONSTRAINTS: _rules,
    Section.SOFT_CONSTRAINTS: _rules,
    Section.ABOUT: _about,
    Section.BRIEFING: _briefing,
    Section.EXAMPLES: as_worded,
    Section.OUTPUT: as_worded,
    Section.TASK: _task,
    Section.RESOURCES: _resources,
    Section.SITUATION: _situation,
}
