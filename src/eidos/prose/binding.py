"""Which English words make a statement a rule or an example, and what a lead does to it."""

import functools
import re
from collections.abc import Sequence
from enum import StrEnum

from eidos.prose import lexicon
from eidos.prose.governors import Governor, GovernorKind
from eidos.prose.wording import keys_of

_CROSS = "[\u274c\u26d4\U0001f6ab]"
_CLAUSE_START = r"(?:^\W*|[,;:(\u2014\u2013-] ?|\b(?:and|but|so|then|please) )"
_FIRM = re.compile(
    rf"(?i)^{_CROSS}"
    r"|(?<![\w/-])(?:never|must(?:n't)?|always|shall|(?<!not )only|forbidden|prohibited|mandatory"
    r"|not (?:allowed|permitted)|(?:is|are) required|(?-i:REQUIRED)|under no circumstances"
    r"|at (?:most|least)|no (?:more|fewer|less|longer|later) than)(?![\w/-])"
    rf"|{_CLAUSE_START}(?:(?:you )?(?:do not|don't)|you (?:cannot|can't|(?:may|will|should) not))\b"
    r"|^\W*no (?!matter\b|need\b)\w"
    r"|\b(?:max(?:imum)?|min(?:imum)?|limit(?:ed)?|up to|within|under|exceed|(?:fewer|less) than)"
    r":? (?:of |to )?[$\u20ac\u00a3]?\d"
)
_NAMES_RULES = re.compile(
    r"(?i)\b(?:rules?|constraints?|guardrails|restrictions|prohibitions|boundaries|don'ts"
    r"|non-negotiables?)\W*(?:\(.*\)\W*)?$|\b(?:do not|don't|won't|will not|cannot) do\b"
)
_NAMES_EXAMPLE = re.compile(r"(?i)\bexamples?\b|^\W*samples?\b")
_ANNOUNCES_EXAMPLE = re.compile(r"(?i)^\W*(?:\w+ ){0,3}examples?\b|\b(?:examples?|e\.g\.)\W*$")
_DENIES = re.compile(
    rf"(?i){_CROSS}|\b(?:never|not|cannot|avoid|forbidden|prohibited|don'ts)\b|n't\b"
    r"|\bno (?!(?:more|fewer|less|longer|later) than|matter\b)"
)
_FORBIDS = re.compile(
    r"(?i)(?:\bnot|n.t|\bnever|\bcannot|\bavoid)(?: (?:to|do|ever|be|this|these|the following|any"
    r"|of|allowed|permitted))*\W*$|^\W*(?:don.?ts|forbidden|prohibited|disallowed)\b[^.]{0,20}$"
)
_CONDITION = re.compile(r"(?i)(?:.*[.,] |\W*)(?:only )?(?:if|when|whenever|unless|except)\b.*:")
_GUARD = re.compile(
    r"(?i)(?:[^:]{1,40}: )?(?:you (?:should )?)?(?:(?:avoid|refuse) \w"
    r"|(?:ask|confirm|check with|(?:get|obtain|require|wait for) (?:\S+ ){0,3}"
    r"(?:approval|confirmation|permission|consent))\b.*\bbefore\b)"
)
_LIMIT = re.compile(
    r"(?i)(?:[<>\u2264\u2265]=?|\b(?:than|over|above|below|under|exceed(?:s|ing)?|within|exactly|between"
    r"|beyond|up to|max(?:imum)?|min(?:imum)?)\b) ?(?:of )?[$\u20ac\u00a3]?"
    rf"(?:\d|(?:{'|'.join(lexicon.NUMBERS)})\b)"
    r"|\d\S{0,12}(?: \w+){0,2} or (?:less|fewer|more)\b"
)
_SOFT_LEAD = lexicon.HEDGES - {"can", "avoid", "appropriate", "practical"}
_ADVISES = re.compile(r"(?i)\bshould")
_PERMITS = re.compile(r"(?i)\byou (?:may|can|are (?:allowed|free) to)\b")
_LONGEST_LEAD = 500


class Force(StrEnum):
    """What a statement does to the agent."""

    FORBIDS = "forbids"
    REQUIRES = "requires"
    ADVISES = "advises"
    PERMITS = "permits"


def force_of_rule(words: str, governors: Sequence[Governor]) -> Force:
    """Tell a rule's force from its words, or from its lead's where its own do not bind."""
    if governors and not is_firm(words):
        words = f"{_words(governors[-1].kind, governors[-1].text[-_LONGEST_LEAD:])} {words}"
    if _DENIES.search(words.replace("\u2019", "'")):
        return Force.FORBIDS
    return Force.ADVISES if _ADVISES.search(words) else Force.REQUIRES


def permits(words: str) -> bool:
    """Tell whether words that do not bind give leave."""
    return bool(_PERMITS.search(words))


def is_firm(text: str) -> bool:
    """Whether plain words bind: never, must, always, only, a prohibition or a limit."""
    return bool(_FIRM.search(text.replace("\u2019", "'")))


def binds_too(text: str) -> bool:
    """Tell a refusal, a call for leave, a limit, or a short lead such as `Never edit:`."""
    if text.endswith(":") and is_firm(text) and not _FORBIDS.search(text[-200:]):
        return not lexicon.OPERATORS.issuperset(keys_of(text))
    return bool(_GUARD.match(text[:_LONGEST_LEAD]) or _LIMIT.search(text))


def forbids(lead: str, text: str) -> bool:
    """Tell whether a lead such as `You must not:` negates words that have no negation."""
    return bool(_FORBIDS.search(lead[-200:])) and lexicon.DENIALS.isdisjoint(keys_of(text))


def softens(lead: str) -> bool:
    """Tell whether a lead such as `Where possible:` makes advice of what follows."""
    keys = keys_of(lead.rpartition(". ")[2])
    return len(keys) < 12 and "must" not in keys and not _SOFT_LEAD.isdisjoint(keys)


def is_condition(lead: str) -> bool:
    """Tell whether a lead is such as `If the tests fail:`."""
    return bool(_CONDITION.fullmatch(lead[-_LONGEST_LEAD:]))


def binds_items(governors: Sequence[Governor]) -> bool:
    """Whether the items under these governors are rules, whatever their own words."""
    has_sections = any(governor.level > 1 for governor in governors)
    # A title such as "Always-on Reviewer" says nothing of the lists in its sections.
    return any(
        _binds(governor) for governor in governors if not (governor.level == 1 and has_sections)
    )


def opens_example(governor: Governor) -> bool:
    """Whether what this governs is an example."""
    written = governor.written[-4 * _LONGEST_LEAD :].lower()
    if "ample" not in written and "e.g." not in written:
        return False
    return _opens_example(governor.kind, governor.text[-_LONGEST_LEAD:], governor.level)


def _binds(governor: Governor) -> bool:
    return _has_binding_words(governor.kind, governor.text[-_LONGEST_LEAD:])


@functools.lru_cache(maxsize=1024)
def _has_binding_words(kind: GovernorKind, text: str) -> bool:
    words = _words(kind, text)
    return is_firm(words) or bool(_NAMES_RULES.search(words))


@functools.lru_cache(maxsize=1024)
def _opens_example(kind: GovernorKind, text: str, level: int) -> bool:
    words = _words(kind, text)
    if kind is GovernorKind.TABLE_HEADER or (kind is GovernorKind.ITEM and words[-1:] != ":"):
        return False
    if kind in (GovernorKind.LEAD_IN, GovernorKind.ITEM):
        return bool(_ANNOUNCES_EXAMPLE.search(words)) and not is_firm(words)
    found = _NAMES_EXAMPLE.search(words)
    if not found or not found.start():
        return bool(found)
    # "Rules and examples" holds both, and so may a whole document with the word in its title.
    return level != 1 and not re.search(r"(?i) (?:and|with|&) ", words[: found.start()])


def _words(kind: GovernorKind, text: str) -> str:
    return re.sub("[-_]", " ", text) if kind is GovernorKind.TAG else text.replace("\u2019", "'")
