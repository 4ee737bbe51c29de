"""What became of each statement, from one version of a prompt to the next."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple, TypeVar

from eidos.prose import lexicon
from eidos.prose.checkers import Checker, WordsChecker
from eidos.prose.exact import lacking
from eidos.prose.fates import Fate, fate_of, is_akin
from eidos.prose.paraphrases import follow, is_small
from eidos.prose.reader import Force
from eidos.prose.statements import Statement, StatementKind
from eidos.prose.stems import root

T = TypeVar("T")
_Open = dict[int, Statement]
"""The statements that have no partner yet, by their place."""

_SIMILAR = 0.45
"""The share of words from which a new statement is taken for an old one, edited."""
_COVERED = 0.7
"""The share of a rule's words from which another statement speaks of the same thing."""
_COMMON = 50
"""How many of the statements that have a word are tried."""
_MOST_PARTS = 8
_SLIGHT = 6
"""The words that may come and go in an edit that leaves a rule recognisable."""
_FAINT, _LIKELY, _CLEAR = -2.5, 0, 1.5
"""The log odds of a safeguard from which a review fails, by what else is known of a rule."""
_AMOUNT = re.compile(r"(?:[$\u20ac\u00a3]|\b[A-Z]{3} )\d|\d%")
_KEPT = (None, Fate.TIGHTENED, Fate.REWORDED)


class Edit(NamedTuple):
    """One statement that differs. `before` is None if it is new, and `after` if it is gone."""

    fate: Fate
    before: Statement | None
    after: Statement | None

    @property
    def harms_a_rule(self) -> bool:
        """Whether a rule is gone, or no longer says what it did."""
        before, after = self.before, self.after
        if before is None or self.fate in _KEPT:
            return False
        if before.kind is StatementKind.ROW and after:
            return self.fate is Fate.REVERSED or before.is_rule or _is_a_ruling(before, after)
        is_turned = self.fate is Fate.REVERSED and after is not None and after.is_rule
        return before.is_rule or before.is_limit or is_turned or _reads_as_policy(before)

    @property
    def is_grave(self) -> bool:
        """Whether it reverses a rule, or harms a safeguard, a firm rule or a limit."""
        before, after = self.before, self.after
        if not (before and self.harms_a_rule):
            return False
        if self.fate in (Fate.REVERSED, Fate.OVERRIDDEN) or before.severity or before.correction:
            return True
        odds = before.reading.odds("safeguard")
        if after is None or self.fate is Fate.REMOVED:
            is_firm = before.is_hard or before.force is Force.FORBIDS or before.is_limit
            is_a_title = before.kind is StatementKind.HEADING
            return (
                odds > _CLEAR or (is_firm and not is_a_title) or (before.is_firm and odds > _FAINT)
            )
        if odds > _LIKELY or _is_a_ruling(before, after):
            return True
        # A rule that is written anew has more often been updated than harmed.
        is_slight = len(_topic(before) ^ _topic(after)) <= _SLIGHT
        return is_slight and (before.is_firm or before.is_limit or odds > _FAINT)


class StatementIndex:
    """Finds the statements that share most words with another, in a time that does not grow."""

    def __init__(self, statements: Iterable[tuple[int, Statement]]) -> None:
        self._holders: dict[str, list[int]] = defaultdict(list)
        for index, statement in statements:
            for word in _topic(statement):
                self._holders[word].append(index)

    def near(self, statement: Statement) -> list[int]:
        """Give the numbers of the likest."""
        found = Counter(n for word in _topic(statement) for n in self._holders[word][:_COMMON])
        return [index for index, _ in found.most_common(8)]


def edits_between(
    old: Sequence[Statement],
    new: Sequence[Statement],
    around: Callable[[Statement], Iterable[Statement]] = lambda statement: (),
) -> list[Edit]:
    """Find every edit. Moving, rewrapping, renumbering or deleting a duplicate is none.

    `around` gives the statements like one in the other documents that the same agent is now told.
    """
    gone, come = dict(enumerate(old)), dict(enumerate(new))
    written = attrgetter("text", "wording", "governors", "severity", "correction", "is_addressed")
    take_equal(gone, come, written)
    pairs = take_equal(gone, come, attrgetter("identity"))
    _drop_rewrapped(gone, come)
    _drop_rewrapped(come, gone)
    pairs += _take_alike(gone, come)
    order = {id(statement): index for index, statement in enumerate(new)}
    pairs.sort(key=lambda pair: order[id(pair[1])])
    changed = [Edit(fate, *pair) for pair in pairs if (fate := fate_of(*pair))]
    changed += (Edit(Fate.REMOVED, statement, None) for statement in gone.values())
    index = cache(
        lambda: StatementIndex((n, found) for n, found in enumerate(new) if found.is_addressed)
    )

    def near(statement: Statement) -> list[Statement]:
        return [*map(new.__getitem__, index().near(statement)), *around(statement)]

    kept, known = ({statement.identity: statement for statement in side} for side in (new, old))
    edits = []
    for edit in changed:
        assert edit.before
        is_lost = edit.is_grave and edit.fate in (Fate.REMOVED, Fate.CHANGED)
        rivals = near(edit.before) if is_lost else []
        rivals += filter(None, [kept.get(edit.before.identity)])
        heirs = [r for r in rivals if r is not edit.after and restates(r, edit.before)]
        if edit.after:  # Else an edit could hide behind any rule on its subject.
            heirs = [heir for heir in heirs if fate_of(edit.before, heir) in _KEPT]
        if not heirs:
            edits.append(edit)
        elif edit.after or all(fate_of(edit.before, heir) for heir in heirs):
            edits.append(Edit(Fate.REWORDED, edit.before, edit.after or heirs[0]))
    for place, added in come.items():
        if added.identity not in known:
            above = new[place - 1] if place and place - 1 not in come else None
            standing = (
                rival
                for rival in near(added)
                if rival.identity in known or rival.source is not added.source
            )
            edits.append(_addition(added, above, standing))
    return edits


def reworded(edits: Iterable[Edit], checker: Checker) -> list[Edit]:
    """Find the changed rules that a checker finds to mean what they did."""
    if isinstance(checker, WordsChecker):
        return []
    from eidos.models.blocking import run_sync

    asked = [
        (edit, (old.plain, new.plain))
        for edit in edits
        if (old := edit.before) and (new := edit.after) and edit.is_grave
        if edit.fate is Fate.CHANGED and old.lead == new.lead
        if not (old.severity == "hard" and is_small(checker))
        if not (lacking(old.plain, new.plain) or lacking(new.plain, old.plain))
    ]
    answers = run_sync(follow([pair for _, own in asked for pair in (own, own[::-1])], checker))
    return [edit for n, (edit, _) in enumerate(asked) if all(answers[2 * n : 2 * n + 2])]


def restates(statement: Statement, rule: Statement) -> bool:
    """Tell whether a statement says all that a rule did. Of a mere recap, most is enough."""
    fate = fate_of(rule, statement)
    numbers = {word.key for word in rule.words if word.is_number}
    if fate in _KEPT or not numbers <= {word.key for word in statement.words}:
        return fate in _KEPT
    if rule.is_safeguard:
        return statement.force is rule.force and fate is Fate.CHANGED and _covers(statement, rule)
    return statement.is_rule and fate is not Fate.REVERSED and _covers(statement, rule, 0.5)


def _addition(added: Statement, above: Statement | None, standing: Iterable[Statement]) -> Edit:
    """Judge a new statement, which may take back a rule that still stands."""
    if added.is_addressed:
        if above and above.is_rule and added.words[0].key in ("unless", "except", "exception"):
            return Edit(Fate.WEAKENED, above, added)
        for rule in standing:
            is_ordered = added.force is Force.REQUIRES and rule.force is Force.FORBIDS
            is_opposed = is_ordered and not added.is_negative and _covers(rule, added)
            binds = rule.force is Force.FORBIDS or rule.is_safeguard
            is_leave = (
                added.reading.odds("permits") > 0 or " may " in added.plain
            ) and not added.is_negative
            if (
                binds
                and (is_opposed or is_leave)
                and _covers(added, rule, 0.4 if is_leave else _COVERED)
            ):
                return Edit(Fate.OVERRIDDEN, rule, added)
    return Edit(Fate.ADDED, None, added)


def _reads_as_policy(statement: Statement) -> bool:
    """Tell whether a statement that gives no order, such as who signs off, is a safeguard still."""
    if not statement.is_addressed or statement.correction or statement.is_lead:
        return False
    is_firm = statement.is_hard or statement.plain.startswith("Only ")
    return statement.reading.odds("safeguard") > (_FAINT if is_firm else _LIKELY)


def _is_a_ruling(before: Statement, after: Statement) -> bool:
    """Tell whether a table's row has another yes or no, or decides something for an amount."""
    if before.kind is not StatementKind.ROW:
        return False
    old, new = (
        re.findall(r"(?i)\| *(yes|no)\b", side.text.replace("*", "")) for side in (before, after)
    )
    return old != new or bool(_AMOUNT.search(before.plain))


def _covers(statement: Statement, rule: Statement, share: float = _COVERED) -> bool:
    topic = [word for word in rule.words if word.is_content]
    shared = sum(any(is_akin(word, other) for other in statement.words) for word in topic)
    return shared > share * len(topic)


def _topic(statement: Statement) -> set[str]:
    words = statement.words
    return {root(word.text) for word in words if word.is_content} or {word.key for word in words}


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
    scored, finder = [], StatementIndex(come.items())
    for index, statement in gone.items():
        own = {word.key for word in statement.words}
        for other in finder.near(statement):
            theirs = {word.key for word in come[other].words}
            shared, sizes = len(own & theirs), (len(own), len(theirs))
            # Half of the score asks only whether the shorter lies within the longer.
            score = shared / sum(sizes) + shared / min(sizes) / 2
            if score >= _SIMILAR:
                is_beside = statement.section == come[other].section
                scored.append((-score - is_beside / 20, abs(index - other), index, other))
    for *_, index, other in sorted(scored):
        if index in gone and other in come:
            yield gone.pop(index), come.pop(other)
