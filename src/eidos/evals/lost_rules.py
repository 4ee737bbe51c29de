"""The rules of an original that a render drops, reverses or alters, however long the rest is.

A descriptor seldom has its original's very words, so other words alone are no loss here.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from eidos.grouping import by_key
from eidos.phrasing import brief
from eidos.prose import lexicon
from eidos.prose.binding import is_firm
from eidos.prose.checkers import Checker
from eidos.prose.edits.fates import Fate, fate_of
from eidos.prose.paraphrases import follow
from eidos.prose.provisions import provisions_in
from eidos.prose.statements import Statement
from eidos.prose.wording import keys_of, kin
from eidos.rendering.briefing import flatten

_CLAUSE_END = re.compile(
    r";\s|,\s(?:and|but|so)\s|\s(?:and|but)\s(?=never\b|always\b|do not\b|don.t\b)"
)
_HEDGES = lexicon.HEDGES - {"can"} | {"unless", "except"}
_KEPT = 0.5
"""The share of a rule's words from which a statement of the render is taken for it."""


async def lost_rules(original: str, text: str, checker: Checker) -> list[str]:
    """A sentence for each rule that is lost. The checker may find one in other words."""
    old, new = ([p for p in provisions_in(side) if p.is_addressed] for side in (original, text))
    had, has = ({p.identity[0] for p in side} for side in (old, new))
    absent = [p for p in old if p.identity[0] not in has and (p.is_rule or p.is_limit)]
    if not absent:
        return []
    # What the original says too cannot stand for another of its rules.
    fresh = [clause for p in new if p.identity[0] not in had for clause in _clauses(p)]
    holders = by_key((stem, index) for index, clause in enumerate(fresh) for stem in _stems(clause))
    # Prose runs a list's items together. What that makes of the original is the original still.
    flat = provisions_in(flatten(original))
    kept = "".join(_spelt(p.plain) if p.identity[0] in has else "|" for p in flat)
    absent = [
        p for p in absent if _spelt(p.plain) not in kept or _spelt(p.forbidding_lead) not in kept
    ]
    numbers = {word.key for p in new for word in p.words if word.is_number}
    told = set().union(*map(_stems, new))
    lost = []
    for rule in itertools.chain.from_iterable(map(_rules, absent)):
        stems = _stems(rule)
        near = Counter(itertools.chain(*(holders[stem][:200] for stem in sorted(stems))))
        ranked = [(count, fresh[index]) for index, count in near.most_common(5)]
        best = [c for count, c in ranked if count == ranked[0][0] and count > _KEPT * len(stems)]
        if not best:
            pairs = [(clause.plain, rule.plain) for _, clause in ranked[:2]]
            # A plain order may be spread over several facts, as a capability's is.
            is_spread = not (rule.is_firm or rule.is_limit) and len(stems & told) * 3 >= len(stems)
            if not is_spread and not any(await follow(pairs, checker)):
                lost.append(f'it drops the rule "{brief(rule.plain, 200)}"')
        elif all(harms := [_harm(rule, clause, numbers) for clause in best]):
            said = f'"{brief(rule.plain, 200)}" by saying "{brief(best[0].plain, 200)}"'
            lost.append(f"it {harms[0]} the rule {said}")
    return list(dict.fromkeys(lost))


def _spelt(text: str) -> str:
    return "".join(f"<{key}>" for key in keys_of(text))


def _stems(provision: Statement) -> set[str]:
    return {kin(word) for word in provision.words if word.is_content and word.key != "have"}


def _clauses(provision: Statement) -> Iterator[Statement]:
    return (replace(provision, wording=clause) for clause in _CLAUSE_END.split(provision.plain))


def _rules(provision: Statement) -> list[Statement]:
    """The clauses of a statement that bind."""
    clauses = [clause for clause in _clauses(provision) if provision.is_rule and _stems(clause)]
    return [clause for clause in clauses if is_firm(clause.plain)] or clauses


def _harm(rule: Statement, said: Statement, numbers: set[str]) -> str:
    """What a statement with most of a rule's words does to it. Empty if nothing is known."""
    old, new = ({word.key for word in side.words} for side in (rule, said))
    denied, denies = (bool(keys & lexicon.DENIALS) for keys in (old, new))
    # `Do not document what is not released` may rightly lose one of its two negations.
    is_comparable = not (denied and denies) or rule.is_negative == said.is_negative
    if (denied and not denies) or (is_comparable and fate_of(rule, said) is Fate.REVERSED):
        return "reverses"
    # A statement with no number may leave it to another, as a name does its version.
    kept = new if any(word.is_number for word in said.words) else numbers
    if {word.key for word in rule.words if word.is_number} - kept - {"1"}:
        return "changes a number in"
    is_hedged = old - {"must"} <= new and (new - old) & _HEDGES
    return "weakens" if is_hedged else ""
