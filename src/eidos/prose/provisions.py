"""A statement together with what its lead does to it, which is what two versions must share."""

import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from eidos.prose import lexicon
from eidos.prose.binding import is_firm
from eidos.prose.governors import Governor, GovernorKind
from eidos.prose.statements import Statement, StatementKind, read_prose
from eidos.prose.wording import Word, Words, keys_of, words_of
from eidos.syntax.places import Place

_DENIALS = {"not", "no", "none", "nothing", "avoid"}
NUMBERING = re.compile(r"(?i)^\W{0,4}(?:(?:step|phase|rule) )?\d+(?:\.\d+)*[a-z]?[.):]\s+")
_OWN_OPENING = re.compile(r"You (must|should) follow (?:this rule|these rules):(?: |$)")
_OWN_NUMBER = re.compile(r"\(\d+\) ")
_FORBIDS = re.compile(
    r"(?i)(?:\bnot|n.t|\bnever|\bcannot|\bavoid)(?: (?:to|do|ever|be|this|these|the following|any"
    r"|of|allowed|permitted))*\W*$|^\W*(?:don.?ts|forbidden|prohibited|disallowed)\b[^.]{0,20}$"
)
_CONDITION = re.compile(r"(?i)(?:.*[.,] |\W*)(?:only )?(?:if|when|whenever|unless|except)\b.*:")
_BANS_CODE = re.compile(
    r"(?i)\W*(?:you (?:must|should|may) )?(?:never|not|do not|don.t) (?:run|use|call|execute)"
    r"(?: (?:any of )?(?:this|these|the following)(?: \w+)?)?:"
)
_GUARD = re.compile(
    r"(?i)(?:[^:]{1,40}: )?(?:you (?:should )?)?(?:(?:avoid|refuse) \w"
    r"|(?:ask|confirm|check with|(?:get|obtain|require|wait for) (?:\S+ ){0,3}"
    r"(?:approval|confirmation|permission|consent))\b.*\bbefore\b)"
)
_STRAY_TAG = re.compile(r"</?[\w-]+>")
_SOFT_LEAD = lexicon.HEDGES - {"can", "avoid", "appropriate", "practical"}


@dataclass(frozen=True)
class Provision:
    """One statement of a prompt, as it binds the agent or does not."""

    text: str
    is_rule: bool = False
    place: Place | None = None
    section: str = ""
    """The words of the nearest heading, lead-in or item above it."""
    forbidding_lead: str = ""
    """A lead such as `You must not:`, where the statement has no negation of its own."""
    soft_lead: str = ""
    """A lead such as `Where possible:`, or `soft` for a constraint that is declared so."""
    is_addressed: bool = True
    is_hard: bool = False
    """Whether it is a rule by declaration or by its own words, which no small model may judge."""
    condition: str = ""
    """A lead-in such as `If the tests fail:`."""

    @cached_property
    def words(self) -> Words:
        """Its words, after a `not` if its lead forbids it."""
        own = words_of(NUMBERING.sub("", self.text))
        return (Word("not", "not", 0, 0), *own) if self.forbidding_lead else own

    @cached_property
    def identity(self) -> tuple[object, ...]:
        """Equal for two statements that differ in nothing but harmless ways of writing."""
        keys = tuple(f"or {word.key}" if word.joint == "or" else word.key for word in self.words)
        return keys, self.is_soft, self.is_addressed

    @property
    def is_soft(self) -> bool:
        """Whether its lead or its declaration makes it advice."""
        return bool(self.soft_lead)

    @property
    def is_negative(self) -> bool:
        """Whether it has an odd number of negations."""
        return sum(word.key in _DENIALS for word in self.words) % 2 == 1

    def after(self, above: "Provision") -> "Provision":
        """The two as one statement, at this one's place."""
        return replace(self, text=f"{above.text} {self.text}")


def provisions_in(text: str) -> list[Provision]:
    """The statements of a Markdown or plain text."""
    return list(provisions(read_prose(text).statements))


def provisions(statements: Iterable[Statement]) -> Iterator[Provision]:
    """Each statement that has a word."""
    opening, line = "", 0
    for statement in statements:
        # In prose, Eidos puts one rule on the line of its lead-in, and numbers several.
        found = _OWN_OPENING.match(statement.plain)
        goes_on = statement.place.line == line or _OWN_NUMBER.match(statement.plain)
        opening = found[0] if found else opening if goes_on else ""
        line = statement.place.end_line
        if banned := list(_banned_lines(statement)):
            yield from banned
            continue
        provision = _provision(statement, statement.plain.removeprefix(opening))
        if opening:
            provision = replace(provision, is_rule=True, soft_lead=opening * ("should" in opening))
        if provision.words and not _STRAY_TAG.fullmatch(provision.text):
            yield provision


def forbids(lead: str, text: str) -> bool:
    """Whether a lead such as `You must not:` negates a statement that has no negation itself."""
    return bool(_FORBIDS.search(lead[-200:])) and _DENIALS.isdisjoint(keys_of(text))


def _banned_lines(statement: Statement) -> Iterator[Provision]:
    """Each line of a code block under a lead such as `Never run these commands:`."""
    if statement.kind is not StatementKind.CODE or statement.in_example:
        return
    for governor in statement.governors[-1:]:
        lead = governor.text
        if _BANS_CODE.fullmatch(lead):
            for line in map(str.strip, statement.plain.split("\n")):
                if words_of(line) and not line.startswith(("#", "//")):
                    yield Provision(line, True, statement.place, lead, lead, is_hard=True)


def _provision(statement: Statement, text: str) -> Provision:
    if "~~" in statement.text and "~~" not in text:
        text = statement.text
    above = [g for g in statement.governors if not statement.plain.startswith(g.text)]
    leads = [g.text for g in above[-1:] if _leads(g, statement)]
    forbidding = [lead for lead in leads if forbids(lead, text)]
    soft = [lead for lead in leads if _softens(lead)]
    is_declared = statement.kind is StatementKind.CONSTRAINT
    return Provision(
        text,
        statement.is_rule or (statement.is_addressed and (bool(forbidding) or _binds_too(text))),
        statement.place,
        above[-1].text if above else "",
        "".join(forbidding),
        "".join(soft),
        statement.is_addressed,
        is_declared or bool(forbidding) or is_firm(text),
        next((lead for lead in leads if _CONDITION.fullmatch(lead[-500:])), ""),
    )


def _binds_too(text: str) -> bool:
    """Whether it is a lead such as `Never edit:`, a refusal, a call for leave, or has a limit."""
    words = words_of(text)
    if _GUARD.match(text[:500]):
        return True
    if text.endswith(":") and is_firm(text) and not _FORBIDS.search(text[-200:]):
        return any(word.is_content for word in words)
    pairs = itertools.pairwise(words)
    return any(first.key in lexicon.BOUNDS and second.is_number for first, second in pairs)


def _leads(governor: Governor, statement: Statement) -> bool:
    if governor.kind is GovernorKind.ITEM:
        return governor.text.endswith(":")
    is_section = governor.kind in (GovernorKind.HEADING, GovernorKind.TAG)
    return statement.kind is StatementKind.ITEM or not is_section


def _softens(lead: str) -> bool:
    keys = keys_of(lead.rpartition(". ")[2])
    return len(keys) < 12 and "must" not in keys and not _SOFT_LEAD.isdisjoint(keys)
