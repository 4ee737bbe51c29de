"""What became of each statement, from one version of a prompt to the next."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from enum import StrEnum
from operator import attrgetter
from typing import NamedTuple, TypeVar

from eidos.prose import lexicon
from eidos.prose.binding import is_firm
from eidos.prose.checkers import Checker, WordsChecker
from eidos.prose.paraphrases import Rewording, confirmed
from eidos.prose.sameness import same_statement, same_words
from eidos.prose.statements import Statement

T = TypeVar("T")
_Open = dict[int, Statement]
"""The statements that have no partner yet, by their place."""

_SIMILAR = 0.45
"""The share of words from which a new statement is taken for an old one, edited."""
_COMMON = 200
"""Statements that a word may be in and still help to find one."""
_MOST_PARTS = 8
_CLEAR = 1.5
"""The log odds of a safeguard from which a review fails on it."""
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

    @property
    def is_grave(self) -> bool:
        """Whether it reverses a rule, or harms a firm one, a limit or a clear safeguard."""
        if not (self.before and self.harms_a_rule):
            return False
        if self.fate is Fate.REVERSED or self.before.is_firm or self.before.is_limit:
            return True
        return self.before.reading.odds("safeguard") > _CLEAR


def edits_between(old: Sequence[Statement], new: Sequence[Statement]) -> list[Edit]:
    """List every edit. Moving, rewrapping, renumbering or deleting a duplicate is none."""
    gone, come = dict(enumerate(old)), dict(enumerate(new))
    written = attrgetter("text", "wording", "governors", "severity", "correction", "is_addressed")
    take_equal(gone, come, written)
    pairs = take_equal(gone, come, attrgetter("identity"))
    _drop_rewrapped(gone, come)
    _drop_rewrapped(come, gone)
    pairs += _take_alike(gone, come)
    order = {id(statement): index for index, statement in enumerate(new)}
    pairs.sort(key=lambda pair: order[id(pair[1])])
    edits = [Edit(fate, *pair) for pair in pairs if (fate := fate_of(*pair))]
    if not (gone or come):
        return edits
    kept, known = ({s.identity: s for s in side} for side in (new, old))
    for statement in gone.values():
        copy = kept.get(statement.identity)
        if copy is None or fate_of(statement, copy):
            edits.append(Edit(Fate.REMOVED, statement, None))
    bans = {_topic(s): s for s in old if s.is_rule and s.is_negative and s.identity in kept}
    for index, statement in come.items():
        if statement.identity not in known:
            above = new[index - 1] if index and index - 1 not in come else None
            edits.append(_addition(statement, above, bans))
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
    is_disowned = after.correction == "no rule" and before.is_rule
    if is_disowned or (before.is_addressed and not after.is_addressed):
        return Fate.REMOVED
    if same_words(before.words, after.words):
        return _under_another_lead(before, after)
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


def _under_another_lead(before: Statement, after: Statement) -> Fate | None:
    """Tell whether words that stayed are now advice, lost a firm lead, or have a new condition."""
    if after.is_soft and not before.is_soft:
        return Fate.WEAKENED
    if not before.is_rule:
        return None
    if after.condition and not same_statement(after.condition, before.condition):
        return Fate.CHANGED if before.condition else Fate.WEAKENED
    is_unbound = is_firm(before.section[-500:]) and not (
        after.is_firm or is_firm(after.section[-500:])
    )
    return Fate.WEAKENED if is_unbound or (before.correction and not after.correction) else None


def take_equal(
    gone: dict[int, T], come: dict[int, T], key: Callable[[T], object]
) -> list[tuple[T, T]]:
    """Take out the pairs that have the same key."""
    waiting = defaultdict(list)
    for index in reversed(come):
        waiting[key(come[index])].append(index)
    pairs = []
    for index in list(gone):
        if equals := waiting[key(gone[index])]:
            pairs.append((gone.pop(index), come.pop(equals.pop())))
    return pairs


def _drop_rewrapped(wholes: _Open, parts: _Open) -> None:
    """Take out each statement that was only cut in several, and its parts."""
    places = {whole.identity: index for index, whole in wholes.items()}
    for start in list(parts) if wholes else ():
        if start not in parts:
            continue
        first = parts[start]
        keys, standing = first.identity[0], first.identity[1:]
        for end in range(start + 1, start + _MOST_PARTS):
            part = parts.get(end)
            # A negation does not reach into the next sentence.
            if not part or (part.is_negative != first.is_negative and part.plain[0].isupper()):
                break
            keys, turned = keys + part.identity[0], part.identity[0] + keys
            orders = (keys, turned) if lexicon.CONDITIONS.isdisjoint(keys) else (keys,)
            found = {places.get((order, *standing), -1) for order in orders} & wholes.keys()
            if found and part.condition == wholes[min(found)].condition:
                del wholes[min(found)]
                for index in range(start, end + 1):
                    del parts[index]


def _take_alike(gone: _Open, come: _Open) -> Iterator[tuple[Statement, Statement]]:
    """Take out each old statement with the new one that is most like it, the likest first."""
    keys = {index: {word.key for word in statement.words} for index, statement in come.items()}
    holders = defaultdict(list)
    for index, own in keys.items():
        for key in own:
            holders[key].append(index)
    scored = []
    for index, statement in gone.items():
        own = {word.key for word in statement.words}
        near = Counter(n for key in _topic(statement) or own for n in holders[key][:_COMMON])
        for other, _ in near.most_common(20):
            shared, sizes = len(own & keys[other]), (len(own), len(keys[other]))
            # Half of the score asks only whether the shorter lies within the longer.
            score = shared / sum(sizes) + shared / min(sizes) / 2
            if score >= _SIMILAR:
                is_beside = statement.section == come[other].section
                scored.append((-score - is_beside / 20, abs(index - other), index, other))
    for *_, index, other in sorted(scored):
        if index in gone and other in come:
            yield gone.pop(index), come.pop(other)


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
