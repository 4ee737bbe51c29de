"""Where in a sentence the claims stand, each in words that are known to mean the same."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eidos.grouping import by_key
from eidos.prose.sameness import same_words
from eidos.prose.stems import root
from eidos.prose.wording import Words
from eidos.verification.claims import Claim


class ClaimMatch(NamedTuple):
    """Some of a sentence's words, and the claims that they could be."""

    start: int
    end: int
    claims: list[Claim]


class ClaimIndex:
    """Finds claims by their rarest word, so that the time does not follow how many there are."""

    def __init__(self, claims: Sequence[Claim]) -> None:
        counts = Counter(key for claim in claims for key in _roots(claim.words))
        self._holders: dict[str, dict[Words, list[Claim]]] = defaultdict(dict)
        for claim in claims:
            if claim.words:
                rarest = min(_roots(claim.words), key=counts.__getitem__)
                self._holders[rarest].setdefault(claim.words, []).append(claim)

    def matches(self, words: Words) -> list[ClaimMatch]:
        """Find the matches, in order. Of two that overlap, the longer wins."""
        found = by_key(dict.fromkeys(self._occurrences(words)))
        chosen, taken = [], set[int]()
        for span in sorted(found, key=len, reverse=True):
            if taken.isdisjoint(span):
                taken.update(span)
                chosen.append(ClaimMatch(span.start, span.stop, found[span]))
        return sorted(chosen)

    def _occurrences(self, words: Words) -> Iterator[tuple[range, Claim]]:
        for index, key in enumerate(_roots(words)):
            for wording, claims in self._holders[key].items():
                size = len(wording)
                for start in range(max(index + 1 - size, 0), min(index, len(words) - size) + 1):
                    said = words[start : start + size]
                    is_same = same_words(wording, said)
                    for claim in claims:
                        if is_same or _is_form_of(claim, said):
                            yield range(start, start + size), claim


def _roots(words: Words) -> list[str]:
    return [root(word.text) if word.is_content and not word.is_past else word.key for word in words]


def _is_form_of(claim: Claim, said: Words) -> bool:
    """Tell whether words are a name in another form: `process refunds` for `refund processing`."""
    if claim.source or claim.is_literal or any(word.joint for word in said[1:]):
        return False
    *rest, last = _roots(claim.words)
    is_turned = claim.kind == "capabilities" and _roots(said) == [last, *rest]
    return is_turned or _roots(said) == [*rest, last]
