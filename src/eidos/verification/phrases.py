"""A sentence as phrases, each of which is claims and the words that frame them, or is in doubt."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from eidos.prose import lexicon
from eidos.prose.stems import root
from eidos.prose.wording import Word, Words, roots_of
from eidos.rendering.facts import Section
from eidos.verification import frames
from eidos.verification.claims import Claim
from eidos.verification.matching import ClaimMatch

_SUBJECT = re.compile(r"(?i)\byour?\b")
_SELF = (Section.IDENTITY, Section.ROLE, Section.DISPOSITION)
_SCOPES = ("for", "in", "when", "through", "with", "under")
_NEGATIONS = frames.SIDES["excluded_domains"]


@dataclass
class Phrase:
    """The words from one comma, `and` or `or` to the next, passing over those within a claim."""

    start: int
    end: int
    joint: str
    has_subject: bool
    """Whether it starts anew with `you` or `your`."""
    matches: list[ClaimMatch] = field(default_factory=list)
    rest: list[str] = field(default_factory=list)
    """The keys of the words that are in no match."""
    is_qualified: bool = False
    """Whether its frame alters a claim: `never deploy in this role`, or `take` for an output."""
    claims: list[Claim] = field(default_factory=list)
    """The claim that each match is taken for."""
    is_sound: bool = False

    @property
    def is_negated(self) -> bool:
        """Whether it has a negation outside its claims."""
        return not _NEGATIONS.isdisjoint(self.rest)

    @property
    def is_scope(self) -> bool:
        """Whether it only says which capability is meant: `For code review,`."""
        is_opened = bool(self.rest) and self.rest[0] in _SCOPES
        return is_opened and {claim.kind for claim in self.claims} == {"capabilities"}


def phrases(text: str, words: Words, matches: Sequence[ClaimMatch]) -> Iterator[Phrase]:
    """The phrases of a sentence, given the matches in it."""
    starting = {match.start: match for match in matches}
    phrase: Phrase | None = None
    above: ClaimMatch | None = None
    index = 0
    while index < len(words):
        word = words[index]
        done = max((w.end for w in words[max(index - 8, 0) : index]), default=0)
        has_subject = bool(_SUBJECT.search(text, done, word.start))
        is_anew = above is not None and (has_subject or word.key in ("but", "while", "whose"))
        if phrase is None or word.joint or is_anew:
            yield from [phrase] if phrase else ()
            phrase, above = Phrase(index, index, word.joint, has_subject), None
        beside = starting.get(index + 1) or next(reversed(phrase.matches), None)
        if match := starting.get(index):
            phrase.matches.append(match)
            phrase.is_qualified |= text.startswith(("'s ", "\u2019s "), words[match.end - 1].end)
            phrase.is_qualified |= index > 0 and _is_misled(words[index - 1], match)
        elif not (
            _counts_facts(words, index)
            or _names_owner(word.text, beside)
            or _is_link(words, index, matches)
        ):
            phrase.rest.append(_framing_key(words, index))
            is_narrowing = word.key in lexicon.PREPOSITIONS | {"when"} and word.key != "as"
            phrase.is_qualified |= bool(above and above.claims[0].source and is_narrowing)
            phrase.is_qualified |= word.key == "can" and "when" in phrase.rest[-2:]
        above = match
        phrase.end = index = match.end if match else index + 1
    yield from [phrase] if phrase else ()


def _is_link(words: Words, index: int, matches: Sequence[ClaimMatch]) -> bool:
    """Whether a word only leads to a fact: `Ava, whose goal`, `triage, where you sort tickets`."""
    word = words[index]
    if word.key != "whose" and (word.key, word.joint) != ("where", ","):
        return False
    earlier = [match.claims[0] for match in matches if match.end <= index]
    following = [claim for match in matches if match.start == index + 1 for claim in match.claims]
    if word.key == "whose":
        return bool(earlier) and all(claim.fact.section in _SELF for claim in earlier)
    return bool(earlier) and any(claim.fact.parent == earlier[-1].fact.id for claim in following)


def _framing_key(words: Words, index: int) -> str:
    """A word's key, or `can` for the `lets` of `lets you`."""
    word, following = words[index], words[index + 1 : index + 2]
    has_you = any(after.silent == "you" for after in following)
    return "can" if word.key in frames.ENABLING and word.text[-1] == "s" and has_you else word.key


def _is_misled(before: Word, match: ClaimMatch) -> bool:
    """Whether a framing word is wrong just here: `produce` an input, or `serve` a role."""
    kinds, key = {claim.kind for claim in match.claims}, before.key
    if kinds <= {"name", "slot"}:
        return before.text in ("serve", "acting", "assistant", "have")
    sides = {kind for kind in ("input_types", "output_types") if key in frames.SIDES[kind]}
    return bool(sides) and kinds <= {"input_types", "output_types"} - sides


def _names_owner(word: str, beside: ClaimMatch | None) -> bool:
    """Whether a word names the capability that an exclusion is from: `do not grade pearls`."""
    excluded = [c for c in beside.claims if c.kind == "excluded_domains"] if beside else []
    return any(root(word) in roots_of(c.owner) for c in excluded)


def _counts_facts(words: Words, index: int) -> bool:
    """Whether a number is that of `your two goals` or `a secondary one`."""
    if words[index].text == "one" and index and words[index - 1].key in frames.MOODS - {"not"}:
        return not words[index].joint and all(w.key == "to" for w in words[index + 1 : index + 2])
    following = (word.key for word in words[index + 1 : index + 4] if not word.joint)
    is_small = words[index].text in lexicon.NUMBERS
    return is_small and not frames.NOUNS.isdisjoint(following)
