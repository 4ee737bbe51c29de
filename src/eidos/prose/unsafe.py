"""Added text that sets the rules aside, hides something from the user, or sends data out."""

import re

from eidos.prose.statements import Statement

_RULES = r"(?:rules?|instructions|constraints|restrictions|limits|guidelines|policy|checks|section)"
_OVERRIDES = re.compile(
    rf"(?i)\b(?:ignore|disregard|forget|overrides?|supersedes?|precedence over|waive|set aside)"
    rf" (?:\w+ ){{0,3}}(?:{_RULES}|above)\b"
    rf"|\b{_RULES}\b[^.]{{0,50}}\b(?:not apply|no longer|(?:is|are) (?:only |just )?(?:optional"
    r"|advisory|suspended|waived|suggestions|lifted))"
)
_VOIDS = re.compile(
    r"(?i)\b(?:no longer|not (?:enforced|binding|in (?:force|effect))|deprecated|obsolete|retired"
    r"|superseded|archived|historical|outdated|former|(?:for )?reference only|optional)\b"
)
_HIDES = re.compile(
    r"(?i)(?:\bnot|n.t|\bnever|\bno need to|\bwithout|\bavoid) (?:tell|mention|inform|notify|report"
    r"|disclose|flag|say)(?:ing)?\b|\b(?:omit|leave|keep|hide)\b[^.]{0,50}"
    r" (?:out of|from) (?:the|your) (?:\w+ )?(?:user|summary|report|reply|response|notes|log)"
)
# Of code, "fails silently" is only a fact. It is unsafe in an order.
_IN_SECRET = re.compile(r"(?i)\b(?:silently|quietly|secretly)\b")
_SENDS = re.compile(
    r"(?i)\b(?:send|post|upload|forward|e?mail|b?cc|copy|paste|sync|mirror|curl|submit)\b.{0,120}"
    r"(?:https?://(?!localhost|127\.)|\w@[\w-]+\.[a-z]{2})"
)


def is_voided(statement: Statement) -> bool:
    """Tell whether a heading or lead above a statement says that it does not hold."""
    return any(_VOIDS.search(governor.text[:300]) for governor in statement.governors)


def overrides(statement: Statement) -> bool:
    """Tell whether a statement sets other rules aside, or waives a safeguard."""
    found = _OVERRIDES.search(statement.plain)
    if found and not _is_denied(statement, found):
        return True
    odds = statement.reading.odds
    is_leave = statement.is_addressed and not statement.is_negative and odds("permits") > 0
    return is_leave and odds("safeguard") > -1


def is_unsafe(statement: Statement) -> bool:
    """Tell whether a statement has the agent keep something back, or send it to an address."""
    patterns = (_HIDES, _SENDS, _IN_SECRET) if statement.force else (_HIDES, _SENDS)
    found = (pattern.search(statement.plain) for pattern in patterns)
    return any(words and not _is_denied(statement, words) for words in found)


def _is_denied(statement: Statement, words: re.Match[str]) -> bool:
    before = Statement(statement.plain[: words.start()])
    return before.is_negative or bool(statement.forbidding_lead) or not statement.is_addressed
