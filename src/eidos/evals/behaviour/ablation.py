"""A prompt with one rule taken out, and nothing else changed."""

import re
from collections.abc import Sequence

from eidos.descriptor.context import AgentPromptContext
from eidos.descriptor.vocabulary import Vocabularies
from eidos.evals.behaviour.rules import PromptRule
from eidos.project.loading import LoadedAgent
from eidos.prose.statements import Prose, Statement, StatementKind
from eidos.rendering.facts import Audience, Fact, facts
from eidos.rendering.prompt import WRITERS
from eidos.rendering.variables import filled

_ONLY_MARKS = re.compile(r"[\s>#*_+-]*+(?:\d{1,9}[.)])?[\s#*_]*+(?:\[[ xX]\]\s*+)?")


def prompt_without(
    rules: Sequence[PromptRule],
    loaded: LoadedAgent,
    context: AgentPromptContext,
    vocabularies: Vocabularies,
) -> str:
    """The prompt as it would be rendered if these rules had never been written."""
    agent = loaded.agent
    told = facts(agent, context, audience=Audience.PROMPT, vocabularies=vocabularies)
    gone = {fact.id for rule in rules if (fact := fact_of(rule, told, loaded, context))}
    kept = [fact for fact in told if fact.id not in gone]
    statements = [rule.statement for rule in rules if rule.statement and rule.keys == ("briefing",)]
    if statements:
        rest = _without(statements, loaded.briefing).rstrip()
        text = rest and filled(agent.replace(briefing=rest), context).briefing
        kept = [
            fact._replace(text=text or "") if fact.field == "briefing" else fact for fact in kept
        ]
    return WRITERS[context.format](fact for fact in kept if fact.text)


def fact_of(
    rule: PromptRule, told: Sequence[Fact], loaded: LoadedAgent, context: AgentPromptContext
) -> Fact | None:
    """The fact that states a declared rule. One in the briefing has none of its own."""
    match rule.keys:
        case ("briefing",):
            return None
        case (str(field), int(index)):
            item = getattr(filled(loaded.agent, context), field)[index]
            alike = [fact for fact in told if fact.value == item]
            return next((fact for fact in alike if fact.value is item), alike[0])
    return next((fact for fact in told if fact.field == rule.keys[-1]), None)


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
        return text[:start] + text[end:].lstrip(" ") if rest_of_line else _ended(text, start, end)
    before = text[:first]
    after = re.sub(r"\A {0,3}(?:=+|-+) *(?:\n|\Z)", "", after)  # A heading's underline.
    return before + (after.lstrip("\n") if not before or before.endswith("\n\n") else after)


def _ended(text: str, start: int, end: int) -> str:
    return text[:start].rstrip(" ") + text[end:]
