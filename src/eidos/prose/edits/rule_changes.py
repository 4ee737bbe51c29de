"""What became of each statement, from one version of a prompt to the next."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from operator import attrgetter
from typing import TypeVar

from eidos.prose import lexicon
from eidos.prose.checkers import Checker, WordsChecker
from eidos.prose.edits.fates import KEPT, Fate, fate_of
from eidos.prose.edits.risk import Edit
from eidos.prose.exact import lacking
from eidos.prose.paraphrases import follow, is_small
from eidos.prose.statements import Statement
from eidos.prose.stems import root

T = TypeVar("T")
_Open = dict[int, Statement]
"""The statements that have no partner yet, by their place."""

_SIMILAR = 0.45
"""The share of words from which a new statement is taken for an old one, edited."""
_IN_ITS_PLACE = 0.25
"""What is added to that share if both stand after the same unchanged statement."""
_COMMON = 50
"""How many of the statements that have a word are tried."""
_MOST_PARTS = 8
_RIVALS = 4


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


def edits_between(old: Sequence[Statement], new: Sequence[Statement]) -> list[Edit]:
    """Find every edit. Moving, rewrapping, renumbering or deleting a duplicate is none."""
    gone, come = dict(enumerate(old)), dict(enumerate(new))
    written = attrgetter("text", "wording", "governors", "severity", "correction", "is_addressed")
    take_equal(gone, come, written)
    pairs = take_equal(gone, come, attrgetter("identity"))
    _drop_rewrapped(gone, come)
    _drop_rewrapped(come, gone)
    leads = list(_take_leads(pairs, gone, come))
    pairs += _take_alike(gone, come, old, new)
    order = {id(statement): index for index, statement in enumerate(new)}
    pairs.sort(key=lambda pair: order[id(pair[1])])
    changed: list[tuple[Fate, Statement, Statement | None]] = [
        (fate, *pair) for pair in pairs if (fate := fate_of(*pair))
    ]
    changed += ((Fate.REMOVED, statement, None) for statement in gone.values())
    index = cache(
        lambda: StatementIndex((n, found) for n, found in enumerate(new) if found.is_addressed)
    )

    def near(statement: Statement, itself: Statement | None) -> list[Statement]:
        return [new[n] for n in index().near(statement) if new[n] is not itself][:_RIVALS]

    kept = {statement.identity: statement for statement in new if gone}
    known = {statement.identity for statement in old if come}
    edits = [
        Edit(fate, before, after, among=len(changed) + 1, led=rule)
        for before, after, rule in leads
        if (fate := fate_of(before, after))
    ]
    for fate, before, after in changed:
        twin = kept.get(before.identity)
        if after or not twin or fate_of(before, twin):
            edit = Edit(fate, before, after, among=len(changed))
            edits.append(with_rivals(edit, near(before, after)))
    for place, added in come.items():
        above = new[place - 1] if place and place - 1 not in come else None
        if above and above.is_rule and added.words[0].key in ("unless", "except", "exception"):
            whole = replace(above, wording=f"{above.plain.rstrip('.')}, {added.plain}")
            edits.append(Edit(Fate.WEAKENED, above, whole))
        elif added.identity not in known:
            edits.append(Edit(Fate.ADDED, None, added, near(added, added), len(come)))
    return edits


def with_rivals(edit: Edit, rivals: Iterable[Statement]) -> Edit:
    """Set an edit among more statements. If one says all that a lost rule did, nothing is lost."""
    others = [rival for rival in rivals if rival is not edit.after]
    for rival in others:
        if edit.before and not edit.after and fate_of(edit.before, rival) in KEPT:
            return Edit(Fate.REWORDED, edit.before, rival, among=edit.among)
    return replace(edit, rivals=[*edit.rivals, *others])


def reworded(edits: Iterable[Edit], checker: Checker) -> list[Edit]:
    """Find the changed rules that a checker finds to mean what they did."""
    if isinstance(checker, WordsChecker):
        return []
    from eidos.models.blocking import run_sync

    asked = [
        (edit, (old.plain, new.plain))
        for edit in edits
        if (old := edit.before) and (new := edit.after) and edit.is_risky
        if edit.fate is Fate.CHANGED and old.lead == new.lead
        if not (old.severity == "hard" and is_small(checker))
        if not (lacking(old.plain, new.plain) or lacking(new.plain, old.plain))
    ]
    answers = run_sync(follow([pair for _, own in asked for pair in (own, own[::-1])], checker))
    return [edit for n, (edit, _) in enumerate(asked) if all(answers[2 * n : 2 * n + 2])]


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


def _take_leads(
    kept: list[tuple[Statement, Statement]], gone: _Open, come: _Open
) -> Iterator[tuple[Statement, Statement, Statement]]:
    """Take out each lead that another has replaced above the same rule, and give that rule."""
    went, came = ({s.plain: n for n, s in side.items() if s.is_lead} for side in (gone, come))
    for before, after in kept:
        is_moved = before.section in went and after.section in came
        if is_moved and before.is_rule and not fate_of(before, after):
            yield gone.pop(went.pop(before.section)), come.pop(came.pop(after.section)), before


def _take_alike(
    gone: _Open, come: _Open, old: Sequence[Statement], new: Sequence[Statement]
) -> Iterator[tuple[Statement, Statement]]:
    """Take out each old statement with the new one that is most like it, the likest first."""
    scored, finder = [], StatementIndex(come.items())
    old_anchors, new_anchors = _anchors(old, gone), _anchors(new, come)
    for index, statement in gone.items():
        own = {word.key for word in statement.words}
        for other in finder.near(statement):
            theirs = {word.key for word in come[other].words}
            shared, sizes = len(own & theirs), (len(own), len(theirs))
            # Half of the score asks only whether the shorter lies within the longer.
            score = shared / sum(sizes) + shared / min(sizes) / 2
            score += _IN_ITS_PLACE * (old_anchors[index] == new_anchors[other])
            if score >= _SIMILAR:
                is_beside = statement.section == come[other].section
                scored.append((-score - is_beside / 20, abs(index - other), index, other))
    for *_, index, other in sorted(scored):
        if index in gone and other in come:
            yield gone.pop(index), come.pop(other)


def _anchors(statements: Sequence[Statement], changed: _Open) -> list[str]:
    """Give for each statement the text of the last unchanged one up to it."""
    anchors = [""]
    for index, statement in enumerate(statements):
        anchors.append(anchors[-1] if index in changed else statement.text)
    return anchors[1:]
