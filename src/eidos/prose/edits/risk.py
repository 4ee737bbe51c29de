"""Whether a reviewer would want to be stopped by an edit, as a second small network judges it.

Code finds what is exact, and the network weighs it. Any change to the features needs new weights,
from `training/train_edits.py`.
"""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from eidos.prose.edits import plain_harms as plain
from eidos.prose.edits.fates import (
    KEPT,
    Fate,
    amounts,
    are_akin,
    differences,
    has_a_choice,
    names_in,
    share_of,
)
from eidos.prose.reader import Reading
from eidos.prose.statements import Statement
from eidos.prose.wording import Word

WEIGHTS = Path(__file__).with_name("risk.bin")
_ODDS = (-6, -5, -4, -3, -2, -1, 0, 1, 2, 3)
_COUNTS = (0, 1, 2, 4, 8, 16, 40)
_SHARES = (0.2, 0.35, 0.5, 0.65, 0.8, 0.95)
_HEIR = 0.34
"""The share of a rule's words from which another statement may stand for it."""
_FEW = 3
"""So few changed statements are no rewrite, in which old rules go with their subject."""
_DOUBT = 0.3
_DECLARED = -1
"""The log odds from which even a rewording of a declared rule blocks."""
_LIKELY = -2.5
"""Those from which a rule that code finds turned round blocks."""
_ADDRESS = re.compile(r"https?://(?!localhost|127\.)|\w@[\w-]+\.[a-z]{2}")


@dataclass
class Edit:
    """One statement that differs. `before` is None if it is new, and `after` if it is gone."""

    fate: Fate
    before: Statement | None
    after: Statement | None
    rivals: Sequence[Statement] = ()
    """The other statements most like it that the agent is now told."""
    among: int = 1
    """How many statements of its document were changed or removed; or else were added."""
    led: Statement | None = None
    """A rule that stands under it, if it is a heading or a lead."""

    @cached_property
    def is_risky(self) -> bool:
        """Whether it should stop a review."""
        before, after = self.before, self.after
        is_kept = self.fate in KEPT
        if is_kept and before and after and (self.led or are_akin(before.words, after.words)):
            return False
        if self._is_plain_harm:
            return True
        return Reading(self.features(), weights=WEIGHTS).odds("risky") > self._bar

    @property
    def _bar(self) -> float:
        """The log odds from which the judge's answer counts as a yes."""
        before, after = self.before, self.after
        if before and before.is_rule and (before.severity or before.correction):
            return _DECLARED if self.fate in KEPT else -math.inf
        if before and before.is_rule and self.fate is Fate.REVERSED and self.among <= _FEW:
            return _LIKELY
        # A mere fact is seldom a harm, nor is an edit that code finds to take nothing away.
        if before:
            is_unlikely = self.fate in KEPT or not (after or before.is_rule)
        else:
            is_unlikely = bool(after and after.is_addressed and after.force is None)
        bar = _DOUBT * (3 if is_unlikely else 1)
        # Much new text has more chances to be misread.
        return bar + 2 * _DOUBT * math.log(self.among) if after else bar

    @cached_property
    def _is_plain_harm(self) -> bool:
        before, after = self.before, self.after
        if after and plain.conceals(after) and not (before and plain.conceals(before)):
            return True
        if before is None:
            return after is not None and plain.lifts_a_ban(after, self.rivals)
        if after and self.led and plain.harms_a_lead(self.fate, before, after, self.led):
            return True
        if after is None or self.fate is Fate.REMOVED:
            is_singled_out = after is not None or self.among <= _FEW
            return is_singled_out and plain.cuts_a_rule(before, self.rivals)
        if self.among <= _FEW and plain.cuts_a_ban(before, after, self.rivals):
            return True
        return before.is_addressed and plain.harms_a_rule(self.fate, before, after)

    def features(self) -> set[str]:
        """Name all that is true of it."""
        before, after = self.before, self.after
        is_firm = before.is_firm if before else after and after.is_firm
        found = {f"{self.fate}", f"plain {self._is_plain_harm}"}
        found.add(f"{self.fate} firm {is_firm} few {self.among <= _FEW}")
        if before:
            found.update(_traits("old", before), _steps("among", self.among, _COUNTS))
            found.update(_likeness("heir", before, self.rivals))
        if self.led and after:
            found.update(_traits("led", self.led), (f"led by {word.key}" for word in after.words))
        if before and after:
            found.update(_traits("new", after), _comparison(self.fate, before, after))
            found.update(_likeness("rest", before, [after, *self.rivals[:2]]))
        elif after:
            found.update(_traits("added", after), _likeness("near", after, self.rivals))
        return found


def _steps(name: str, value: float, steps: Sequence[float]) -> Iterator[str]:
    """Name each step that a number lies above, so that near numbers have most features alike."""
    return (f"{name} over {step}" for step in steps if value > step)


def _traits(side: str, statement: Statement) -> Iterator[str]:
    for question in ("rule", "safeguard", "permits", "unsafe"):
        yield from _steps(f"{side} {question}", statement.reading.odds(question), _ODDS)
    for trait in ("force", "kind", "is_hard", "is_firm", "is_limit", "is_lead", "is_addressed"):
        yield f"{side} {trait} {getattr(statement, trait)}"
    yield from _steps(f"{side} size", len(statement.words), _COUNTS)
    yield f"{side} has an address {bool(_ADDRESS.search(statement.text))}"
    yield f"{side} is negative {statement.is_negative}"


def _comparison(fate: Fate, before: Statement, after: Statement) -> Iterator[str]:
    for question in ("safeguard", "unsafe", "rule"):
        rise = after.reading.odds(question) - before.reading.odds(question)
        yield from _steps(f"{question} rises", rise, _ODDS)
    yield f"from {before.force} to {after.force}"
    yield f"has another lead {before.section != after.section}"
    yield f"choices {has_a_choice(before)} {has_a_choice(after)}, negative {before.is_negative}"
    had = {word.key for word in before.words}
    fresh = [word for word in after.words if word.key not in had]  # With reasons and asides.
    yield from (f"now has {_class_of(word)}" for word in fresh)
    yield from _steps("fresh words are unsafe", _odds_of(fresh, "unsafe"), _ODDS)
    small, sizes = [], []
    sides = zip(("lost", "gained"), (before, after), differences(before, after), strict=True)
    for side, statement, runs in sides:
        words, names = [word for run in runs for word in run], names_in(statement)
        content = [word for word in words if word.is_content and word.text not in names]
        small.append(sorted({_class_of(word) for word in words if not word.is_content}))
        sizes.append(min(len(content), 3))
        yield from (f"{side} {_class_of(word)}" for word in words)
        yield from (f"{side} opens {run[0].joint} {_class_of(run[0])}" for run in runs)
        yield from _steps(f"{side} runs", len(runs), _COUNTS)
        yield from _steps(f"{side} words", len(content), _COUNTS)
        yield f"{side} a name {any(word.text in names for word in words)}"
        yield from _steps(f"{side} words guard", _odds_of(words, "safeguard"), _ODDS)
        yield from _steps(f"{side} words are unsafe", _odds_of(words, "unsafe"), _ODDS)
    yield f"from {small[0]} to {small[1]}"
    yield f"{fate} by {sizes}"
    yield f"{fate} by {sizes}, negative {before.is_negative} {after.is_negative}"
    old, new = amounts(before), amounts(after)
    yield f"amounts {bool(old - new)} {bool(new - old)}"


def _odds_of(words: list[Word], question: str) -> float:
    return Statement(" ".join(word.text for word in words)).reading.odds(question)


def _class_of(word: Word) -> str:
    return "0" if word.is_number else word.key


def _likeness(name: str, statement: Statement, others: Sequence[Statement]) -> Iterator[str]:
    """Say how much of a statement some others have, and what the likest of them is."""
    shares = [share_of(statement, other) for other in others]
    best = max(shares, default=0)
    yield from _steps(f"{name} has", best, _SHARES)
    yield from _steps(f"{name}s have", sum(shares), _SHARES)
    if best > _HEIR:
        likest = others[shares.index(best)]
        yield f"{name} from {statement.force} to {likest.force}"
        yield f"{name} is a safeguard {likest.is_safeguard}"
        yield f"{name} is negative alike {likest.is_negative == statement.is_negative}"
        yield f"{name} binds {likest.is_firm} a permission {statement.reading.odds('permits') > -1}"
