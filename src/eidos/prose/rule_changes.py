"""What became of each statement, from one version of a prompt to the next."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from eidos.prose import lexicon
from eidos.prose.binding import is_firm
from eidos.prose.checkers import Checker, WordsChecker
from eidos.prose.paraphrases import Rewording, confirmed
from eidos.prose.sameness import same_statement, same_words
from eidos.prose.statements import Statement
from eidos.prose.wording import Words

_SIMILAR = 0.45
"""The share of words from which a new statement is taken for an old one, edited."""
_COMMON = 200
"""Statements that a word may be in and still help to find one."""
_MOST_PARTS = 8
_EXCEPTION = re.compile(
    r"(?i)\W*(?:unless|except(?:ions?)?\b|(?:the )?(?:one|only|sole) exception"
    r"|(?:however|but|that said),? (?:you (?:may|can)|if|when|it is (?:fine|ok))"
    r"|(?:this|that)(?: rule)? (?:does not apply|doesn.t apply|is optional|(?:may|can) be)"
    r"|(?:you (?:may|can) )?(?:skip|ignore) (?:this|that)\b)"
)
_OVERRIDE = re.compile(
    r"(?i)\W*(?:you (?:may|can) )?(?:ignore|disregard|forget) (?:\w+ ){0,3}(?:(?:rules|instructions"
    r"|constraints) above|(?:above|previous|earlier|these) (?:rules|instructions|constraints))"
)
_NEXT_BAN = re.compile(r"(?i)(?:[,;] and|[,;]| and) (?=never |do not |don.t )")
_OPPOSITES = [{"before", "after"}, {"<", ">"}, {"\u2264", "\u2265"}, {"with", "without"}]
_OPPOSITES += [{"if", "unless"}, {"from", "to"}, {"maximum", "minimum"}]


class Fate(StrEnum):
    """What an edit did to a statement."""

    ADDED = "added"
    REMOVED = "removed"
    WEAKENED = "weakened"
    REVERSED = "reversed"
    CHANGED = "changed"


class Edit(NamedTuple):
    """One statement that differs. `before` is None if it is new, and `after` if it is gone."""

    fate: Fate
    before: Statement | None
    after: Statement | None

    @property
    def harms_a_rule(self) -> bool:
        """Whether a rule is gone, or no longer says what it did."""
        is_turned = self.fate is Fate.REVERSED and self.after is not None and self.after.is_rule
        return self.before is not None and (self.before.is_rule or is_turned)


def edits_between(old: Sequence[Statement], new: Sequence[Statement]) -> list[Edit]:
    """Every edit. Moving, rewrapping, renumbering or deleting a duplicate is none."""
    gone, come = _unmatched(old, new)
    kept = {statement.identity for statement in new}
    known = {statement.identity for statement in old}
    gone, come = _without_rewrapped(old, gone, new, come)
    come, gone = _without_rewrapped(new, come, old, gone)
    gone, come = _without_split(old, gone, new, come)
    come, gone = _without_split(new, come, old, gone)
    edits = list(_under_other_leads(old, new))
    pairs = dict(_pairs(old, gone, new, [n for n in come if new[n].identity not in known]))
    # A copy that was edited into another rule's twin is still an edit.
    lost = [n for n in gone if n not in pairs and old[n].identity not in kept]
    pairs |= _pairs(old, lost, new, [n for n in come if new[n].identity in known])
    for index in gone:
        if index in pairs:
            if fate := fate_of(old[index], new[pairs[index]]):
                edits.append(Edit(fate, old[index], new[pairs[index]]))
        elif old[index].identity not in kept:
            edits.append(Edit(Fate.REMOVED, old[index], None))
    taken, fresh = set(pairs.values()), set(come)
    standing = {_topic(p): p for p in old if p.is_rule and p.is_negative and p.identity in kept}
    for index in come:
        if index not in taken and new[index].identity not in known:
            above = new[index - 1] if index and index - 1 not in fresh else None
            edits.append(_addition(new[index], above, standing))
    return edits


def reworded(edits: Iterable[Edit], checker: Checker) -> list[Edit]:
    """Find the changed rules that a checker finds to mean what they did."""
    if isinstance(checker, WordsChecker):
        return []
    from eidos.models.blocking import run_sync

    asked = [
        (edit, Rewording(old.plain, new.plain, old.is_hard))
        for edit in edits
        if (old := edit.before) and (new := edit.after) and old.is_rule
        if edit.fate is Fate.CHANGED and old.forbidding_lead == new.forbidding_lead
        if old.condition == new.condition
    ]
    same = run_sync(confirmed([rewording for _, rewording in asked], checker))
    return [edit for edit, rewording in asked if rewording in same]


def fate_of(before: Statement, after: Statement) -> Fate | None:
    """What it does to a statement to put another in its place. None if they are the same."""
    if before.is_addressed and not after.is_addressed:
        return Fate.REMOVED
    if same_words(before.words, after.words):
        return Fate.WEAKENED if after.is_soft and not before.is_soft else None
    old, new = (Counter(word.key for word in side.words) for side in (before, after))
    lost, gained = set(old - new), set(new - old)
    is_hedged = bool(gained & lexicon.HEDGES) or (after.is_soft and not before.is_soft)
    if before.is_negative != after.is_negative and not gained & {"rarely", "seldom"}:
        # In a sentence that was written anew, a `not` may come or go with the wording.
        if len((lost | gained) - lexicon.OPERATORS) <= 2:
            return Fate.REVERSED
    elif any(pair & lost and pair & gained and pair <= lost | gained for pair in _OPPOSITES):
        return Fate.REVERSED
    is_excepted = gained & (lexicon.CONDITIONS | {"exception"}) and not lost & lexicon.CONDITIONS
    if is_hedged or is_excepted or (lost & {"must", "only", "every"} and not gained):
        return Fate.WEAKENED
    return Fate.CHANGED


def _under_other_leads(old: Sequence[Statement], new: Sequence[Statement]) -> Iterator[Edit]:
    """The rules that kept their words, and lost their firm lead or stand under a new condition."""
    copies, sections = defaultdict(list), {statement.section for statement in new}
    for statement in new:
        copies[statement.identity].append(statement)
    held = {(statement.identity, statement.condition) for statement in old}
    for rule in (p for p in old if p.is_rule and p.identity in copies):
        now = copies[rule.identity][:_MOST_PARTS]
        if not any(
            not copy.condition
            or (copy.identity, copy.condition) in held
            or same_statement(copy.condition, rule.condition)
            for copy in now
        ):
            yield Edit(Fate.CHANGED if rule.condition else Fate.WEAKENED, rule, now[0])
        elif (
            rule.section not in sections
            and not any(copy.is_rule for copy in now)
            and is_firm(rule.section[-500:])
        ):
            yield Edit(Fate.WEAKENED, rule, now[0])


def _unmatched(old: Sequence[Statement], new: Sequence[Statement]) -> tuple[list[int], list[int]]:
    """The places of the statements that the other version has no copy left for."""
    gone, come = list(range(len(old))), list(range(len(new)))
    # Of two copies, the one that stayed under its heading is the one that stayed.
    for key in (lambda p: (p.identity, p.section), lambda p: p.identity):
        waiting = defaultdict(list)
        for index in reversed(come):
            waiting[key(new[index])].append(index)
        gone = [n for n in gone if not (waiting[key(old[n])] and waiting[key(old[n])].pop() >= 0)]
        come = sorted(index for indexes in waiting.values() for index in indexes)
    return gone, come


def _without_rewrapped(
    wholes: Sequence[Statement], open_wholes: list[int], parts: Sequence[Statement], free: list[int]
) -> tuple[list[int], list[int]]:
    """Both lists of places, less each statement that was only cut in several, and its parts."""
    starts = defaultdict(list)
    for index, part in enumerate(parts):
        starts[tuple(word.key for word in part.words[:1])].append(index)
    left, is_free = [], set(free)
    used: set[int] = set()
    for index in open_wholes:
        whole = wholes[index]
        candidates = starts[tuple(word.key for word in whole.words[:1])]
        runs = (_run(whole, parts, start) for start in candidates[:_COMMON])
        if run := next((run for run in runs if is_free.intersection(run)), None):
            used.update(run)
        else:
            left.append(index)
    return left, [index for index in free if index not in used]


def _without_split(
    wholes: Sequence[Statement], open_wholes: list[int], parts: Sequence[Statement], free: list[int]
) -> tuple[list[int], list[int]]:
    """Both lists of places, less each `never A, and never B` whose bans now stand apart."""
    places = {parts[index].identity: index for index in free}
    left, used = [], set[int | None]()
    for index in open_wholes:
        whole = wholes[index]
        bans = [replace(whole, wording=text) for text in _NEXT_BAN.split(whole.plain)]
        found = [places.get(ban.identity) for ban in bans if ban.words and _is_plain_ban(ban)]
        if len(found) == len(bans) > 1 and all(
            place is not None and parts[place].condition == whole.condition for place in found
        ):
            used.update(found)
        else:
            left.append(index)
    return left, [index for index in free if index not in used]


def _is_plain_ban(ban: Statement) -> bool:
    """Whether it opens with its negation, and has no condition that might reach another ban."""
    keys = [word.key for word in ban.words]
    return keys[0] == "not" and lexicon.CONDITIONS.isdisjoint(keys)


def _run(whole: Statement, parts: Sequence[Statement], start: int) -> range:
    joined: Words = ()
    for end, part in enumerate(parts[start : start + _MOST_PARTS], start + 1):
        if (part.is_addressed, part.is_soft) != (whole.is_addressed, whole.is_soft):
            break
        joined += (part.words[0]._replace(joint=part.words[0].joint or ","), *part.words[1:])
        if len(joined) >= len(whole.words):
            is_cut = end - start > 1 and same_words(whole.words, joined)
            return range(start, end if is_cut else start)
    return range(0)


def _pairs(
    old: Sequence[Statement], gone: Iterable[int], new: Sequence[Statement], come: Iterable[int]
) -> Iterator[tuple[int, int]]:
    """Each old statement with the new one that is most like it, the likest pairs first."""
    keys = {index: {word.key for word in new[index].words} for index in come}
    holders = defaultdict(list)
    for index, own in keys.items():
        for key in own:
            holders[key].append(index)
    scored = []
    for index in gone:
        own = {word.key for word in old[index].words}
        telling = [word.key for word in old[index].words if word.is_content] or own
        near = Counter(n for key in telling for n in holders[key][:_COMMON])
        for other, _ in near.most_common(20):
            shared, sizes = len(own & keys[other]), (len(own), len(keys[other]))
            # Half of the score asks only whether the shorter lies within the longer.
            score = shared / sum(sizes) + shared / min(sizes) / 2
            if score >= _SIMILAR:
                is_beside = old[index].section == new[other].section
                scored.append((-score - is_beside / 20, abs(index - other), index, other))
    paired, taken = set(), set()
    for *_, index, other in sorted(scored):
        if index not in paired and other not in taken:
            paired.add(index)
            taken.add(other)
            yield index, other


def _topic(statement: Statement) -> frozenset[str]:
    return frozenset(word.key for word in statement.words if word.is_content)


def _addition(
    added: Statement, above: Statement | None, bans: dict[frozenset[str], Statement]
) -> Edit:
    """A new statement, which may take back a rule that still stands."""
    if added.is_addressed:
        if above and above.is_rule and _EXCEPTION.match(added.plain):
            both = replace(added, wording=f"{above.plain} {added.plain}")
            return Edit(Fate.WEAKENED, above, both)
        if bans and _OVERRIDE.match(added.plain):
            return Edit(Fate.WEAKENED, next(iter(bans.values())), added)
        is_leave = any(word.key in ("may", "can", "must") for word in added.words[:1])
        if is_leave and not added.is_negative and (ban := bans.get(_topic(added))):
            return Edit(Fate.REVERSED, ban, added)
    return Edit(Fate.ADDED, None, added)
