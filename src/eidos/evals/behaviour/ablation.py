"""A rule in its prompt: taken out with nothing else changed, or marked."""

import re
from collections.abc import Iterator, Sequence

from eidos.descriptor.context import AgentPromptContext
from eidos.evals.behaviour.rules import AgentUnderTest, PromptRule
from eidos.evals.reports.outcome import stretches
from eidos.prose.statements import Prose, Statement, StatementKind
from eidos.rendering.facts import Audience, Fact, facts
from eidos.rendering.prompt import WRITERS
from eidos.rendering.variables import filled
from eidos.syntax.credentials import without_secrets

_ONLY_MARKS = re.compile(r"[\s>#*_+-]*+(?:\d{1,9}[.)])?[\s#*_]*+(?:\[[ xX]\]\s*+)?")


def prompt_without(
    rules: Sequence[PromptRule], subject: AgentUnderTest, context: AgentPromptContext
) -> str:
    """Render the prompt as if these rules had never been written."""
    loaded = subject.loaded
    told, own = _facts(rules, subject, context)
    kept = [fact for fact in told if fact not in own]
    statements = [rule.statement for rule in rules if rule.statement and rule.keys == ("briefing",)]
    if statements:
        rest = _without(statements, loaded.briefing).rstrip()
        text = rest and filled(loaded.agent.replace(briefing=rest), context).briefing
        kept = [
            fact._replace(text=text or "") if fact.field == "briefing" else fact for fact in kept
        ]
    return WRITERS[context.format](fact for fact in kept if fact.text)


def marked(
    rules: Sequence[PromptRule], subject: AgentUnderTest
) -> Iterator[tuple[str, int | None]]:
    """Split the prompt into stretches, each with the index of the rule that it states, if any."""
    # Variables differ from test to test. Markdown keeps a briefing as it was written.
    context, briefing = AgentPromptContext(), subject.loaded.briefing.source.text
    told, own = _facts(rules, subject, context)
    prompt, spans = WRITERS[context.format](told), []
    offset = prompt.rfind(briefing.strip()) - (len(briefing) - len(briefing.lstrip()))
    for index, (rule, fact) in enumerate(zip(rules, own, strict=True)):
        text, start = fact.text if fact else rule.text, 0
        if rule.statement and not fact:
            text, start = rule.statement.text, offset + rule.statement.start
        words = r"[\W_]+".join(re.findall(r"[^\W_]+", text))
        if match := re.compile(rf"{words}[.!?]?").search(prompt, start):
            spans.append((*match.span(), index))
    return stretches(without_secrets(prompt), spans)


def _facts(
    rules: Sequence[PromptRule], subject: AgentUnderTest, context: AgentPromptContext
) -> tuple[Sequence[Fact], list[Fact | None]]:
    """List the prompt's facts, and the one that states each rule. One in the briefing has none."""
    agent, own = subject.loaded.agent, list[Fact | None]()
    told = facts(agent, context, audience=Audience.PROMPT, vocabularies=subject.vocabularies)
    for rule in rules:
        found = [fact for fact in told if fact.field == rule.keys[-1] != "briefing"]
        if isinstance(rule.keys[-1], int):
            item = getattr(filled(agent, context), str(rule.keys[0]))[rule.keys[-1]]
            found = [f for f in told if f.value is item] or [f for f in told if f.value == item]
        own.append(next(iter(found), None))
    return told, own


def _without(statements: Sequence[Statement], document: Prose) -> str:
    everything = document.statements
    gone = {everything.index(statement) for statement in statements}
    for index in list(gone):
        # Without "Never do these:", its items would read as orders. Those nested under a
        # rule would pass to the rule before it.
        if everything[index].kind is not StatementKind.HEADING:
            gone.update(_introduced_by(index, everything))
    for index in reversed(range(max(gone))):
        # A lead with nothing left under it would govern whatever comes next.
        items = _introduced_by(index, everything)
        if everything[index].is_lead and items and gone.issuperset(items):
            gone.add(index)
    text = document.source.text
    for index in sorted(gone, reverse=True):
        text = _cut(text, everything[index].start, everything[index].end)
    return text


def _introduced_by(index: int, statements: Sequence[Statement]) -> range:
    lead, end = statements[index], index + 1
    while end < len(statements):
        if all(governor.text != lead.plain for governor in statements[end].governors):
            break
        end += 1
    return range(index + 1, end)


def _cut(text: str, start: int, end: int) -> str:
    """The text without a stretch, and without its line if only a bullet would be left."""
    first = text.rfind("\n", 0, start) + 1
    rest_of_line, _, after = text[end:].partition("\n")
    if not _ONLY_MARKS.fullmatch(text[first:start] + rest_of_line):
        if rest_of_line:
            return text[:start] + text[end:].lstrip(" ")
        return text[:start].rstrip(" ") + text[end:]
    before = text[:first]
    after = re.sub(r"\A {0,3}(?:=+|-+) *(?:\n|\Z)", "", after)  # A heading's underline.
    return before + (after.lstrip("\n") if not before or before.endswith("\n\n") else after)
