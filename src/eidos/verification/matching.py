"""Where in a sentence the claims stand, each in words that are known to mean the same."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from eidos.prose.sameness import same_words
from eidos.prose.stems import root
from eidos.prose.wording import Word, Words
from eidos.verification.claims import Claim


class ClaimMatch(NamedTuple):
    """Some of a sentence's words, and the claims that they could be."""

    start: int
    end: int
    claims: tuple[Claim, ...]


class ClaimIndex:
    """Finds claims in a time that follows the sentence's length, however many claims there are."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        wordings = [(claim, words) for claim in claims for words in claim.wordings if words]
        counts = Counter(word.key for _, words in wordings for word in words)
        self._sizes: dict[str, set[int]] = defaultdict(set)
        self._by_sum: dict[int, dict[Words, list[Claim]]] = defaultdict(dict)
        self._names: dict[str, dict[tuple[str, ...], list[Claim]]] = defaultdict(dict)
        for claim, words in wordings:
            rarest = min((word.key for word in words), key=counts.__getitem__)
            self._sizes[rarest].add(len(words))
            self._by_sum[_sums(words)[-1]].setdefault(words, []).append(claim)
            for form in _forms(claim) if claim.is_name else ():
                self._names[form[0]].setdefault(form, []).append(claim)

    def matches(self, words: Words, given: Iterable[ClaimMatch] = ()) -> list[ClaimMatch]:
        """The matches, in order. Of two that overlap, a given one wins, or else the longer."""
        sums = _sums(words)
        if whole := self._at(words, sums, 0, len(words)):
            return [ClaimMatch(0, len(words), whole)]
        found: dict[tuple[int, int], dict[Claim, None]] = defaultdict(dict)
        for start, end, claims in (*self._statements(words, sums), *self._named(words)):
            found[start, end] |= dict.fromkeys(claims)
        spans = sorted(found, key=lambda span: (span[0] - span[1], span))
        chosen, taken = [], set[int]()
        for match in (*given, *(ClaimMatch(*span, tuple(found[span])) for span in spans)):
            if taken.isdisjoint(range(match.start, match.end)):
                taken.update(range(match.start, match.end))
                chosen.append(match)
        return sorted([*chosen, *self._cut_short(words, chosen, taken)], key=lambda m: m.start)

    def _statements(self, words: Words, sums: list[int]) -> Iterator[ClaimMatch]:
        spans = {
            (start, start + size)
            for index, word in enumerate(words)
            for size in self._sizes.get(word.key, ())
            for start in range(max(index + 1 - size, 0), min(index, len(words) - size) + 1)
        }
        for start, end in spans:
            if claims := self._at(words, sums, start, end):
                yield ClaimMatch(start, end, claims)

    def _at(self, words: Words, sums: list[int], start: int, end: int) -> tuple[Claim, ...]:
        alike = self._by_sum.get(sums[end] - sums[start], {})
        same = (
            claims for wording, claims in alike.items() if same_words(wording, words[start:end])
        )
        return tuple(itertools.chain.from_iterable(same))

    def _named(self, words: Words) -> Iterator[ClaimMatch]:
        roots = tuple(map(_root, words)) if self._names else ()
        for start, first in enumerate(roots):
            for form, claims in self._names.get(first, {}).items():
                end = start + len(form)
                if roots[start:end] == form and not any(w.joint for w in words[start + 1 : end]):
                    yield ClaimMatch(start, end, tuple(claims))

    def _cut_short(
        self, words: Words, chosen: list[ClaimMatch], taken: set[int]
    ) -> Iterator[ClaimMatch]:
        """The first of two names that end alike: `read` in `read and delete files`."""
        for start, end, claims in chosen:
            if start and start - 1 not in taken and words[start].joint and end - start > 1:
                form = tuple(map(_root, (words[start - 1], *words[start + 1 : end])))
                named = self._names.get(form[0], {}).get(form, ())
                if alike := tuple(claim for claim in named if claim.kind == claims[0].kind):
                    yield ClaimMatch(start - 1, start, alike)


def _sums(words: Words) -> list[int]:
    """Running totals, whose difference is the same for a stretch's words in any order."""
    return [0, *itertools.accumulate(hash(word.key) for word in words)]


def _root(word: Word) -> str:
    return root(word.text) if word.is_content and not word.is_past else word.key


def _forms(claim: Claim) -> Iterator[tuple[str, ...]]:
    """`refund processing`, `process refunds` and `processing of refunds`."""
    words = claim.words
    if any(word.joint for word in words[1:]):
        return
    *rest, last = map(_root, words)
    yield *rest, last
    if rest and all(word.is_content for word in words):
        yield last, "of", *rest
        if claim.kind == "capabilities":  # A guide dog is no dog guide.
            yield last, *rest
