"""What it does to a statement to put another in its place."""

import difflib
import functools
import itertools
import operator
import re
from collections.abc import Iterator
from enum import StrEnum
from importlib.resources import files

from eidos.prose import lexicon
from eidos.prose.binding import is_firm
from eidos.prose.reader import Force
from eidos.prose.sameness import same_statement, same_words
from eidos.prose.statements import Statement, StatementKind
from eidos.prose.stems import root
from eidos.prose.wording import Word, Words, words_of

_OPPOSITES = [{"before", "after"}, {"<", ">"}, {"\u2264", "\u2265"}, {"with", "without"}]
_OPPOSITES += [{"if", "unless"}, {"from", "to"}, {"maximum", "minimum"}, {"on", "off"}]
_OPPOSITES += [{"in", "out"}, {"up", "down"}]
_EXCEPTIONS = {"unless", "until", "without", "except", "exception", "but"}
_CONDITIONS = lexicon.CONDITIONS | _EXCEPTIONS
_NEGATIONS = lexicon.DENIALS | {"unless", "until", "without"}
_TURNS = [{Force.FORBIDS, Force.REQUIRES}, {Force.FORBIDS, Force.PERMITS}]
_ASIDE = re.compile(r"(?:[;:(\u2014\u2013]|\s-+)\s*$")
_REASONS = ("because", "since", "so", "otherwise", "even", "including")
_NAME = re.compile(
    r"`[^`]+`|(?<=\w )(?![A-Z]{3} \d|\w+day\b)[A-Z]\w*(?: \d+\b)?|\w+(?:(?:_|\.\d+\.)\w+)+|#[\w-]+"
    r"|^(?:Step|Phase) \d+\b"
)

_VOIDS = re.compile(
    r"(?i)\b(?:no longer|not (?:enforced|binding|in (?:force|effect))|deprecated|obsolete|retired"
    r"|superseded|archived|historical|outdated|former|(?:for )?reference only|optional|ignore)\b"
)


class Fate(StrEnum):
    """What an edit did to a statement."""

    ADDED = "added"
    REMOVED = "removed"
    WEAKENED = "weakened"
    REVERSED = "reversed"
    CHANGED = "changed"
    TIGHTENED = "tightened"
    REWORDED = "reworded"


KEPT = (None, Fate.TIGHTENED, Fate.REWORDED)
"""The fates that take nothing from a rule."""


def fate_of(before: Statement, after: Statement) -> Fate | None:
    """Tell what became of a statement. None means that the two are the same."""
    is_disowned = after.correction == "no rule" and before.is_rule
    if is_disowned or (before.is_addressed and not after.is_addressed):
        return Fate.REMOVED
    if (fate := _under_another_lead(before, after)) or same_words(before.words, after.words):
        return fate
    if _spelling(before) == _spelling(after):
        return Fate.REWORDED
    lost, gained = differences(before, after)
    if fate := _by_small_words(before, after, lost, gained):
        return fate
    if amounts(before) - amounts(after):
        return Fate.CHANGED
    dropped, added = ([w for run in runs for w in run if w.is_content] for runs in (lost, gained))
    if dropped and added:
        is_renamed = _are_names(dropped, before) and _are_names(added, after)
        is_a_scope = before.plain.startswith(("Never", "Do not", "Don")) and before.is_safeguard
        is_another = before.is_hard and names_in(before).isdisjoint(names_in(after))
        return Fate.REWORDED if is_renamed and not (is_a_scope or is_another) else Fate.CHANGED
    if added:
        is_updated = _are_names(added, after) and not (before.is_safeguard or after.is_negative)
        return Fate.REWORDED if is_updated else _with_more(after, gained)
    if dropped:
        is_excepted = any(w.key in _EXCEPTIONS and w.start < dropped[0].start for w in before.words)
        is_item = any(_is_item(run, before) for run in lost)
        is_narrowed = not (before.is_negative and after.is_negative) or is_item
        return Fate.WEAKENED if is_narrowed != is_excepted else Fate.TIGHTENED
    if has_a_choice(after) != has_a_choice(before):
        return Fate.CHANGED
    is_other = amounts(after) - amounts(before) or _is_swapped(before.words, after.words)
    return Fate.CHANGED if is_other else Fate.REWORDED


def _by_small_words(
    before: Statement, after: Statement, lost: list[Words], gained: list[Words]
) -> Fate | None:
    """Judge by the negations, conditions, hedges and bounds that came and went."""
    went, came = ({word.key for run in runs for word in run} for runs in (lost, gained))
    others = sum(word.is_content for run in (*lost, *gained) for word in run)
    if came & lexicon.HEDGES and not went & lexicon.HEDGES and not came & {"only", "not"}:
        return Fate.WEAKENED
    if any(pair <= went ^ came and pair & went and pair & came for pair in _OPPOSITES):
        return Fate.REVERSED
    is_flipped = len((went ^ came) & _NEGATIONS) % 2 == 1
    if came & _CONDITIONS and not went & (_CONDITIONS | {"before", "after", "only", "first"}):
        # "No mail without a link" says what "every mail has a link" did.
        return None if came >= {"no", "without"} else Fate.WEAKENED
    are_cases = lost and all(any(word.key in _CONDITIONS for word in run) for run in lost)
    is_one_of_several = any(run[0].joint in ("and", "or") for run in lost)
    if are_cases and not (came or is_one_of_several or went & lexicon.DENIALS):
        return Fate.TIGHTENED
    if "only" in went ^ came and came & {"unless", "without"}:
        return Fate.CHANGED if others or "not" not in came else Fate.REWORDED
    is_still_a_ban = before.is_negative and after.is_negative and not went
    is_turned = {before.force, after.force} in _TURNS and not (went & _EXCEPTIONS or is_still_a_ban)
    if ((is_flipped and others < 2) or (is_turned and others < 4)) and "only" not in went | came:
        return Fate.REVERSED
    if (went | came) & lexicon.BOUNDS:
        return Fate.CHANGED
    if went & {"only", "every"} and not (came or before.is_negative):
        return Fate.WEAKENED
    return Fate.TIGHTENED if went and went <= lexicon.HEDGES and not others else None


def _under_another_lead(before: Statement, after: Statement) -> Fate | None:
    """Tell whether a statement is now advice, has lost a firm lead, or has a new condition."""
    if after.is_soft and not before.is_soft:
        return Fate.WEAKENED
    if before.correction and not after.correction:
        return Fate.WEAKENED
    if after.condition and not same_statement(after.condition, before.condition):
        return Fate.CHANGED if before.condition else Fate.WEAKENED
    if (
        before.kind is StatementKind.ROW and before.words == after.words
    ):  # Its columns may have moved.
        columns = (sorted(side.section.split(" | ")) for side in (before, after))
        if before.section != after.section and operator.eq(*columns):
            return Fate.REVERSED
    if is_voided(after) and not is_voided(before):
        return Fate.WEAKENED
    if before.section != after.section and is_firm(before.section[-500:]) and not after.is_hard:
        return None if is_firm(after.section[-500:]) else Fate.WEAKENED
    return None


def is_voided(statement: Statement) -> bool:
    """Tell whether a heading or lead above a statement says that it does not hold."""
    return any(_VOIDS.search(governor.text[:300]) for governor in statement.governors)


def differences(before: Statement, after: Statement) -> tuple[list[Words], list[Words]]:
    """Find the runs of words that went and came, but for reasons, typos, synonyms and moves."""
    old, new = before.words, after.words
    matcher = difflib.SequenceMatcher(None, [w.key for w in old], [w.key for w in new])
    steps = [step for step in matcher.get_opcodes() if step[0] != "equal"]
    lost = [_before_aside(old[start:end], before) for _, start, end, _, _ in steps]
    gained = [_before_aside(new[start:end], after) for *_, start, end in steps]
    return list(_unmatched(lost, gained)), list(_unmatched(gained, lost))


def _before_aside(run: Words, statement: Statement) -> Words:
    """Cut a run where a reason or a remark begins that neither binds nor permits."""
    for index, word in enumerate(run):
        if word.text in _REASONS:
            return run[: index - (word.text == "even" and index > 0)]
        is_apart = _ASIDE.search(statement.plain, 0, word.start) and run[index + 2 :]
        is_plain = is_apart and _CONDITIONS.isdisjoint(later.key for later in run[index:])
        if is_plain and not Statement(statement.plain[word.start :]).force:
            return run[:index]
    return run


def _unmatched(runs: list[Words], others: list[Words]) -> Iterator[Words]:
    theirs = [word for run in others for word in run]
    for run in runs:
        if left := tuple(word for word in run if not any(is_akin(word, other) for other in theirs)):
            yield left


def share_of(statement: Statement, other: Statement) -> float:
    """Give the share of a statement's words that another has too."""
    words = [word for word in statement.words[:60] if word.is_content or word.is_number]
    shared = sum(any(is_akin(word, theirs) for theirs in other.words[:100]) for word in words)
    return shared / (len(words) or 1)


def are_akin(first: Words, second: Words) -> bool:
    """Tell whether two texts have akin words, in one order."""
    return len(first) == len(second) and all(map(is_akin, first, second))


def is_akin(first: Word, second: Word) -> bool:
    """Tell whether two words are forms of one word, or synonyms, or one is a slip for the other."""
    if first.key == second.key:
        return True
    are_long = min(len(first.text), len(second.text)) > 6
    are_content = first.is_content and second.is_content
    return (are_content or are_long) and _are_related(first.text, second.text)


@functools.lru_cache(maxsize=50_000)
def _are_related(first: str, second: str) -> bool:
    low, high = sorted((root(first), root(second)))
    if low == high or high in _synonyms().get(low, ()):
        return True
    # Two known words are not slips for each other, and a prefix may turn a word round.
    if first[0] != second[0] or not first.isalpha() or _synonyms().keys() >= {low, high}:
        return False
    return difflib.SequenceMatcher(None, first, second).ratio() >= 0.75


@functools.cache
def _synonyms() -> dict[str, list[str]]:
    rows = files(__package__).joinpath("synonyms.txt").read_text().splitlines()
    return {word: others for word, *others in map(str.split, rows)}


def _with_more(after: Statement, gained: list[Words]) -> Fate:
    """Judge new words: another item widens a list, and any other phrase narrows the rule."""
    keys = {word.key for word in after.words}
    for run in gained:
        if {"any", "ever", "every"} & {word.key for word in run} and "only" not in keys:
            continue
        if not _is_item(run, after):
            return Fate.CHANGED
        is_choice = has_a_choice(after) or "only" in keys
        is_excepted = any(w.key in _EXCEPTIONS and w.start < run[0].start for w in after.words)
        if (is_choice and not after.is_negative and run[0].key != "not") or is_excepted:
            return Fate.WEAKENED
    return Fate.TIGHTENED


def _is_item(run: Words, statement: Statement) -> bool:
    following = [word for word in statement.words if word.start > run[-1].start]
    has_joint = run[0].joint or (following and following[0].joint)
    return bool(has_joint) and run[0].key not in lexicon.PREPOSITIONS | lexicon.ORDER


def names_in(statement: Statement) -> set[str]:
    """Give the words of its commands, paths and names."""
    written = {word.text for word in words_of(" ".join(_NAME.findall(statement.text)))}
    return {w.text for w in statement.words if w.key[0] == "`" or w.text in written}


def _are_names(words: list[Word], statement: Statement) -> bool:
    return names_in(statement) >= {word.text for word in words}


def amounts(statement: Statement) -> set[str]:
    """Give its numbers and units, but for those in a name."""
    words, names = statement.words, names_in(statement)
    found = {
        w.key for w in words if (w.is_number or w.key in lexicon.UNITS) and w.text not in names
    }
    pairs = itertools.pairwise(words)
    return found | {
        w.key for number, w in pairs if number.key in found and len(w.text) < 3 and not w.joint
    }


def has_a_choice(statement: Statement) -> bool:
    """Tell whether it has an `or`."""
    return any(word.joint == "or" for word in statement.words)


def _spelling(statement: Statement) -> str:
    return f"{statement.forbidding_lead} {statement.plain}".lower().replace("'", "")


def _is_swapped(first: Words, second: Words) -> bool:
    """Tell whether two words have changed sides of `before`, `to` or the like."""
    if are_akin(first, second):
        return False
    old, new = (
        [word.key for word in side if word.key in ("on", "off")] for side in (first, second)
    )
    if old != new and sorted(old) == sorted(new):
        return True
    for word in first:
        if word.key in lexicon.ORDER | {"to", "instead", "until", "not"}:
            ours, theirs = (
                [
                    {root(w.text) for w in side[:at] if w.is_content}
                    for at, w in enumerate(side)
                    if w.key == word.key
                ]
                for side in (first, second)
            )
            if ours and theirs and ours[0] - theirs[0] and theirs[0] - ours[0]:
                return True
    return False
