"""What is exact in English: firm words, a ban, an example, and what a lead does to its items."""

import functools
import re
from collections.abc import Sequence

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
_NAMES_EXAMPLE = re.compile(r"(?i)(?<![\w./])examples?\b(?![/.]\w|/)|^\W*samples?\b")
_ANNOUNCES_EXAMPLE = re.compile(r"(?i)^\W*(?:\w+ ){0,3}examples?\b|\b(?:examples?|e\.g\.)\W*$")
_FORBIDS = re.compile(
    r"(?i)(?:\bnot|n.t|\bnever|\bcannot|\bavoid)(?: (?:to|do|ever|be|this|these|the following|any"
    r"|of|allowed|permitted))*(?: \([^()]*\))?\W*$"
    r"|^\W*(?:don.?ts|forbidden|prohibited|disallowed)\b[^.]{0,20}$"
)
_CONDITION = re.compile(r"(?i)(?:.*[.,] |\W*)(?:only )?(?:if|when|whenever|unless|except)\b.*:")
_SOFT_LEAD = lexicon.HEDGES - {"can", "avoid", "appropriate", "practical"}
_LONGEST_LEAD = 500


def is_firm(text: str) -> bool:
    """Whether plain words bind: never, must, always, only, a prohibition or a limit."""
    return bool(_FIRM.search(text.replace("\u2019", "'")))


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
    """Whether the rules under these governors are firm, whatever their own words."""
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
        # A title may be a name, as "Example Corp support agent" is.
        return bool(found) and not (level == 1 and re.match(r"\w+ [A-Z]\S* \w", words))
    # "Rules and examples" holds both, and so may a whole document with the word in its title.
    return level != 1 and not re.search(r"(?i) (?:and|with|&) ", words[: found.start()])


def _words(kind: GovernorKind, text: str) -> str:
    return re.sub("[-_]", " ", text) if kind is GovernorKind.TAG else text.replace("\u2019", "'")
