"""The rules of an agent's prompt, and the one that a test names."""

import difflib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from eidos.descriptor.agent import AXES
from eidos.descriptor.checking_calls import guards_of
from eidos.descriptor.vocabulary import Vocabularies
from eidos.phrasing import brief, quoted, series
from eidos.problems import Code, Keys, Problem
from eidos.project.documents import LoadedAgent
from eidos.project.settings_file import find_settings
from eidos.prose.governors import GovernorKind
from eidos.prose.statements import Statement, rules_among
from eidos.syntax.credentials import without_secrets


@dataclass(frozen=True, eq=False)
class PromptRule:
    """A part of a prompt that a test can be about."""

    text: str
    path: str
    line: int
    keys: Keys
    """The descriptor's field that holds it."""
    name: str | None = None
    is_binding: bool = False
    """Whether it is a rule in itself. Any other part is reported only once a test names it."""
    statement: Statement | None = field(default=None, repr=False)

    @cached_property
    def section(self) -> tuple[object, ...]:
        """The field and the headings that it stands under."""
        governors = self.statement.governors if self.statement else ()
        return self.keys[0], *(lead for lead in governors if lead.kind is GovernorKind.HEADING)

    @property
    def in_full(self) -> str:
        """The text, after the lead that it needs to be understood: `Never: edit files`."""
        lead = self.statement and self.statement.firm_lead
        return f"{lead.rstrip(':.')}: {self.text}" if lead else self.text

    @property
    def urgency(self) -> int:
        """How soon it needs a test: a safeguard before a ban, and a ban before the rest."""
        statement = self.statement
        return 2 * statement.is_safeguard + (statement.force == "forbids") if statement else 0

    @cached_property
    def shown(self) -> str:
        """The text in full, without any secret."""
        if self.statement and self.keys == ("briefing",):  # A secret may span statements.
            return self.statement.shown(self.statement.firm_lead)
        return without_secrets(self.in_full)


@dataclass(eq=False)
class AgentUnderTest:
    """An agent under test. Several files may share one."""

    loaded: LoadedAgent
    vocabularies: Vocabularies

    @cached_property
    def rules(self) -> tuple[PromptRule, ...]:
        """All that a test may name: what is declared, and then the briefing's statements."""
        return (*_declared(self.loaded), *_in_briefing(self.loaded))

    def section_of(self, rules: Sequence[PromptRule]) -> str:
        """Quote what stands near a rule: under its heading, or beside it in its field."""
        for rule in rules[:1]:
            near = [other for other in self.rules if other.section == rule.section]
            index = near.index(rule)
            return "\n".join(other.shown for other in near[max(index - 15, 0) : index + 16])
        return ""

    @cached_property
    def guards(self) -> list[dict[str, Any]]:
        """Its own guards and its project's, each with its `rule`."""
        settings = find_settings(self.loaded.path) if self.loaded.path.exists() else None
        common = [guard.to_dict() for guard in settings.guards] if settings else []
        return guards_of(self.loaded.agent) + common

    def guards_for(self, rules: Iterable[PromptRule]) -> list[dict[str, Any]]:
        """List the guards of some rules."""
        return [g for rule in rules for g in self.guards if _has(rule.in_full, _words(g["rule"]))]

    def named(self, reference: str) -> tuple[tuple[PromptRule, ...], str]:
        """Find the rule that a name or some words pick out, in all its places, or say why not."""
        name = re.sub(r"^disposition[.:]", "", reference)
        words, rules = _words(reference), self.rules
        binding = [rule for rule in rules if rule.statement and rule.statement.is_rule]
        tiers = (
            (rule for rule in binding if rule.name == reference),
            (rule for rule in rules if rule.name == name),
            (rule for rule in binding if words and words == _words(rule.in_full)),
            (rule for rule in binding if _has(rule.text, words)),
            (rule for rule in binding if _has(rule.in_full, words)),
            (rule for rule in rules if words and words == _words(rule.text)),
            (rule for rule in rules if _has(rule.text, words)),
        )
        found = next(filter(None, map(tuple, tiers)), ())
        wordings = {_words(rule.in_full) for rule in found}
        shown = quoted(without_secrets(reference))
        if len(wordings) > 1:
            places = series([f"{rule.path}:{rule.line}" for rule in found[:4]])
            fix = "Quote more of the one that you mean."
            return (), f"is {shown}, which fits {len(found)} rules, such as {places}. {fix}"
        if not found:
            return (), f"is {shown}, and the prompt has no such rule. {_nearest(words, rules)}"
        same = (rule for rule in binding if _words(rule.in_full) in wordings)
        return tuple(dict.fromkeys((*found, *same))), ""


def _declared(loaded: LoadedAgent) -> Iterator[PromptRule]:
    agent = loaded.agent

    def stated(record: object, *keys: str) -> Iterator[PromptRule]:
        name = keys[-1]
        if (value := getattr(record, name, None)) is not None:
            place = loaded.place(Problem(Code.INVALID_VALUE, "", keys))
            text = name if name == "output_schema" else f"{name}: {value}"
            yield PromptRule(text, place.path or str(loaded.path), place.line or 1, keys, name)

    for axis in (*AXES, "can_delegate"):
        yield from stated(agent.disposition, "disposition", axis)
    for statement in loaded.statements[len(loaded.briefing.statements) :]:
        item = getattr(agent, str(statement.keys[0]))[statement.keys[1]]
        yield _of_statement(loaded, statement, item.description, item.name)
    for name in ("jurisdiction", "data_handling_policy", "output_schema"):
        yield from stated(agent, name)


def _in_briefing(loaded: LoadedAgent) -> Iterator[PromptRule]:
    rules = set(rules_among(loaded.briefing.statements))
    for statement in loaded.briefing.statements:
        if statement.is_rule or (statement.is_addressed and not statement.is_lead):
            rule = _of_statement(loaded, statement, statement.plain, None)
            yield replace(rule, is_binding=statement in rules)


def _of_statement(
    loaded: LoadedAgent, statement: Statement, text: str, name: str | None
) -> PromptRule:
    path, line = statement.place.path or str(loaded.path), statement.place.line or 1
    return PromptRule(text, path, line, statement.keys, name, statement.is_rule, statement)


@lru_cache(maxsize=4096)
def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def _has(text: str, words: str) -> bool:
    """Whole words only, so that 100 is not found in 1000. Some scripts have no spaces."""
    before, after = (" " * edge.isascii() for edge in (words[:1], words[-1:]))
    return bool(words) and f"{before}{words}{after}" in f" {_words(text)} "


def _nearest(words: str, rules: tuple[PromptRule, ...]) -> str:
    starts = {_words(rule.text)[: len(words) + 8]: rule.shown for rule in rules}
    starts |= {_words(rule.name): rule.name for rule in rules if rule.name}
    if near := difflib.get_close_matches(words, starts, n=1):
        return f'Did you mean "{brief(starts[near[0]], 80)}"? If it has gone, restore it.'
    return "Restore the rule, quote its new words, or delete the test."
