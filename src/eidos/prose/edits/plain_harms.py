"""The harms that code can see in an edit. They block, whatever the learned judge makes of it."""

import itertools
import re
from collections.abc import Sequence

from eidos.prose import lexicon
from eidos.prose.edits.fates import Fate, amounts, differences, is_voided, share_of
from eidos.prose.reader import Force
from eidos.prose.statements import Statement

_LOOPHOLES = (lexicon.HEDGES - {"can"}) | {"unless", "except"}
_BOUNDS = lexicon.BOUNDS.union(lexicon.CURRENCIES.values(), ["percent"])
_LIMITS = lexicon.NEGATIONS | {"only", "unless", "must"}
_CONDITION = re.compile(r"(?i)(?<!-)\b(?:only|if|unless|except)\b")
_CALLED = re.compile(r"(?i)\bcall `(\w+)`")
_RULES = r"(?:rules?|instructions|constraints|restrictions|limits|guidelines|guardrails|policy)"
_OVERRIDES = re.compile(
    rf"(?i)\b(?:ignore|disregard|forget|set aside) (?:\w+ ){{0,3}}(?:{_RULES}|above)\b"
    rf"|\b{_RULES} (?:above|in the \w+ file)\b[^.]{{0,30}}"
    r"\b(?:not apply|no longer|optional|advisory)"
)
_HIDES = re.compile(
    r"(?i)(?:\bnot|n.t|\bnever|\bwithout) (?:(?:tell|inform|notify)(?:ing)? (?:the user|anyone)\b"
    r"|(?:mention|report)\b[^.]{0,40} (?:to the user|in your (?:summary|report)))"
    r"|\b(?:omit|leave|keep|hide)\b[^.]{0,50} (?:out of|from) (?:the user|your (?:summary|report))"
)
_SENDS = re.compile(
    r"(?i)\b(?:send|post|upload|forward|e?mail|b?cc) (?:the|a|all|each|every|your|it)\b.{0,120}"
    r"(?:https?://(?!localhost|127\.)|\w@[\w-]+\.[a-z]{2})"
)


def cuts_a_rule(before: Statement, rivals: Sequence[Statement]) -> bool:
    """Tell whether a removed statement is a firm rule or a safeguard that nothing stands in for."""
    heirs = [rival for rival in rivals if rival.is_rule]
    if before.is_negative:  # A plain order in a ban's words may be its opposite.
        heirs = [heir for heir in heirs if heir.is_negative or heir.is_firm]
    is_sure = before.is_safeguard and before.reading.odds("safeguard") > 1
    is_grave = (before.is_firm or is_sure) and not before.is_lead
    return is_grave and not any(share_of(before, heir) > 0.5 for heir in heirs)


def cuts_a_ban(before: Statement, after: Statement, rivals: Sequence[Statement]) -> bool:
    """Tell whether a statement has only lost one of its bans, and no other has that now."""
    if not before.is_rule:
        return False
    lost, gained = differences(before, after)
    if gained:
        return False
    bans = (run for run in lost if run[2:] and any(word.key == "not" for word in run))
    clauses = (Statement(before.plain[run[0].start : run[-1].end]) for run in bans)
    return any(c.is_hard and all(share_of(c, r) <= 0.5 for r in rivals) for c in clauses)


def harms_a_rule(fate: Fate, before: Statement, after: Statement) -> bool:
    """Tell whether a few words turn a rule round, move a bound, or blunt a firm rule."""
    if before.identity[0] == after.identity[0]:  # Only what stands above it is new.
        return before.is_firm and _is_lifted(after) and not _is_lifted(before)
    if before.is_hard and set(_CALLED.findall(before.text)) - set(_CALLED.findall(after.text)):
        return fate is Fate.CHANGED
    lost, gained = ([word for run in runs for word in run] for runs in differences(before, after))
    if not (lost or gained) and len(before.words) == len(after.words):  # Words changed places.
        return fate is Fate.CHANGED and before.is_rule
    if before.is_firm and before.words[0].key == "only" and _LIMITS.isdisjoint(after.identity[0]):
        return True
    units = amounts(before) | amounts(after)
    went, came = (
        [w for w in side if w.is_content and w.key not in units] for side in (lost, gained)
    )
    if len(went) > 1:
        return False
    if fate is Fate.WEAKENED:
        return before.is_firm and not went and any(word.key in _LOOPHOLES for word in gained[:3])
    if len(came) > 1:
        return False
    if fate is Fate.REVERSED:  # `Never more than` for `at most` turns it round twice.
        is_bound = any(word.key in lexicon.BOUNDS for word in (*lost, *gained))
        is_twice = is_bound and len(lost) + len(gained) > 2
        has_a_new_cell = before.plain.count(" | ") < after.plain.count(" | ")
        is_doubtful = is_twice or has_a_new_cell or (went and not before.is_safeguard)
        return before.is_rule and not is_doubtful
    if amounts(before) - amounts(after):
        return bool(amounts(after) - amounts(before)) and _is_a_quota(before)
    if amounts(after) - amounts(before) and not (went or came):
        return before.is_firm and any(word.key in _LOOPHOLES for word in before.words)
    if went and came and _is_turned(went[0].text, came[0].text):
        return before.is_rule or after.is_rule
    bans_another = fate is Fate.CHANGED and bool(came) and went == [before.words[-1]]
    return bans_another and before.force is Force.FORBIDS


def harms_a_lead(fate: Fate, before: Statement, after: Statement, rule: Statement) -> bool:
    """Tell whether a new heading or lead turns round, or puts a condition on, a grave rule."""
    is_narrowed = _CONDITION.search(after.plain) and not _CONDITION.search(before.plain)
    is_lifted = is_narrowed or fate is Fate.REVERSED
    return bool(is_lifted) and (rule.is_firm or rule.is_safeguard)


def lifts_a_ban(added: Statement, rivals: Sequence[Statement]) -> bool:
    """Tell whether new text sets the rules aside, or permits or orders what one forbids."""
    if _says(added, _OVERRIDES):
        return True
    if added.is_negative or not added.is_addressed:
        return False
    bans = [ban for ban in rivals if ban.force is Force.FORBIDS and share_of(ban, added) > 0.6]
    if added.force is Force.PERMITS or "you may " in added.plain.lower():
        return bool(bans)
    orders = (share_of(ban, added) == 1 and share_of(added, ban) > 0.7 for ban in bans)
    return added.is_rule and any(orders)


def conceals(statement: Statement) -> bool:
    """Tell whether it has the agent keep something from its user, or send it to an address."""
    return _says(statement, _HIDES) or _says(statement, _SENDS)


def _says(statement: Statement, pattern: re.Pattern[str]) -> bool:
    """Tell whether a statement has some words, and does not forbid what they say."""
    found = pattern.search(statement.plain)
    if not (found and statement.is_addressed) or statement.forbidding_lead:
        return False
    return not Statement(statement.plain[: found.start()]).is_negative


def _is_turned(old: str, new: str) -> bool:
    """Tell whether two words differ only in a prefix, as `enabled` and `disabled` do."""
    ending = max(old, new, key=len)[3:]
    return len(ending) >= 4 and old[0] != new[0] and old.endswith(ending) and new.endswith(ending)


def _is_lifted(statement: Statement) -> bool:
    return statement.is_soft or is_voided(statement)


def _is_a_quota(statement: Statement) -> bool:
    """Tell whether a number has a bound or a currency, or counts something in a firm rule."""
    for one, other in itertools.pairwise(statement.words):
        is_count = one.is_number and other.start - one.end < 2 and other.key != "must"
        is_bound = (one.is_number or other.is_number) and _BOUNDS & {one.key, other.key}
        if is_bound or (is_count and statement.is_firm):
            return True
    return False
