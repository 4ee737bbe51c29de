"""Shared terms for slots, dispositions and capabilities."""

import functools
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, field_validator

from eidos.descriptor.agent import AgentDescriptor, Axis
from eidos.descriptor.frozen import FrozenDict
from eidos.descriptor.record import Record, refuse
from eidos.descriptor.values import Items, Line, LongLine, Text, Uri, Version
from eidos.errors import AgentValidationError, EidosError
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Code, Problem, errors_in

CONFLICT_MODES = "urn:eidos:vocab:conflict-mode"

TermKey = tuple[str, str]
"""A term's vocabulary URI and its value."""


class Term(Record):
    """One word of a vocabulary. A parent in another vocabulary is written `URI#value`."""

    shorthand = "value"

    value: Line
    label: Line | None = None
    description: Text | None = None
    aliases: Items[Line] = ()
    parents: Items[LongLine] = ()
    matches: Annotated[Mapping[Uri, Line], AfterValidator(FrozenDict)] = FrozenDict()
    axis: Axis | None = None

    @classmethod
    def _with_defaults(cls, data: dict[str, Any]) -> dict[str, Any]:
        # CaseHub's files call parents `specializes`.
        if "specializes" in data and "parents" not in data:
            data["parents"] = data.pop("specializes") or ()
        return data


class Vocabulary(Record):
    """Terms under one URI. `aliases` are other URIs that it answers to."""

    uri: Uri
    aliases: Items[Uri] = ()
    name: Line | None = None
    version: Version | None = None
    description: Text | None = None
    terms: Items[Term]

    def term(self, word: str) -> Term | None:
        """The term with this value or alias, whatever its case."""
        return self.derived("index", self._index).get(word.casefold())

    def _index(self) -> dict[str, Term]:
        return {w.casefold(): term for term in self.terms for w in (term.value, *term.aliases)}

    @field_validator("terms")
    @classmethod
    def _words_are_unique(cls, terms: Sequence[Term]) -> Sequence[Term]:
        first: dict[str, int] = {}
        refuse(
            Problem(Code.DUPLICATE_NAME, f"repeats the word {quoted(word)}. Remove one.", (index,))
            for index, term in enumerate(terms)
            for word in (term.value, *term.aliases)
            if first.setdefault(word.casefold(), index) != index
        )
        return terms


class VocabularyRegistry:
    """An immutable set of vocabularies, with the hierarchy that runs through them.

    A later vocabulary replaces an earlier one with the same URI.
    """

    def __init__(self, vocabularies: Iterable[Vocabulary] = ()) -> None:
        self._vocabularies = {vocabulary.uri: vocabulary for vocabulary in vocabularies}
        self._by_uri = {uri: known for known in self for uri in known.aliases} | self._vocabularies
        self._parents: dict[TermKey, list[TermKey]] = defaultdict(list)
        self._same: dict[TermKey, list[TermKey]] = defaultdict(list)
        self._ancestors: dict[TermKey, dict[TermKey, int]] = {}
        for check in (self._link, self._cycle):
            refuse(
                replace(problem, keys=(vocabulary.uri, "terms", index, *problem.keys))
                for vocabulary in self
                for index, term in enumerate(vocabulary.terms)
                for problem in check(vocabulary, term)
            )

    @staticmethod
    @functools.cache
    def builtin() -> "VocabularyRegistry":
        """The vocabularies that come with Eidos."""
        import yaml

        from eidos.syntax.yaml_text import Loader

        # A third of the time of `with_files`, which also notes the place of every value.
        data = yaml.load(Path(__file__).with_name("vocabularies.yaml").read_bytes(), Loader)
        return VocabularyRegistry(map(Vocabulary.model_validate, data["vocabularies"]))

    def with_vocabularies(self, *vocabularies: Vocabulary) -> "VocabularyRegistry":
        """A registry that also holds these."""
        return VocabularyRegistry([*self, *vocabularies])

    def with_files(self, *paths: str | PathLike[str]) -> "VocabularyRegistry":
        """A registry that also holds the vocabularies in these YAML or JSON files."""
        from eidos.syntax.data_file import read_records

        problems: list[Problem] = []
        found = [
            (vocabulary, node, str(path))
            for path in paths
            for vocabulary, node in read_records(Path(path), "vocabularies", Vocabulary, problems)
        ]
        refuse(errors_in(problems))
        try:
            return self.with_vocabularies(*(vocabulary for vocabulary, _, _ in found))
        except AgentValidationError as error:
            places = {vocabulary.uri: (node, path) for vocabulary, node, path in found}
            errors = []
            for problem in error.problems:
                if place := places.get(str(problem.keys[0])):
                    within = place[0].place(replace(problem, keys=problem.keys[1:]))
                    errors.append(replace(within, path=place[1]))
            raise AgentValidationError(errors or error.problems) from None

    def __iter__(self) -> Iterator[Vocabulary]:
        return iter(self._vocabularies.values())

    def get(self, uri: str | None) -> Vocabulary | None:
        """The vocabulary that answers to this URI."""
        return self._by_uri.get(uri or "")

    def term(self, uri: str | None, word: str) -> Term | None:
        """The term with this value or alias in that vocabulary."""
        vocabulary = self.get(uri)
        return vocabulary.term(word) if vocabulary else None

    def key(self, uri: str | None, word: str) -> TermKey | None:
        """The term's own URI and value, with aliases of either resolved."""
        term = self.term(uri, word)
        return (self._by_uri[uri].uri, term.value) if uri and term else None

    def ancestors(self, key: TermKey) -> Mapping[TermKey, int]:
        """Each broader term with its distance. The term and its matches are at distance 0."""
        if key not in self._ancestors:
            depths: dict[TermKey, int] = {}
            queue = deque([(key, 0)])
            while queue:
                term, depth = queue.popleft()
                if term not in depths:
                    depths[term] = depth
                    queue.extendleft((same, depth) for same in self._same[term])
                    queue.extend((parent, depth + 1) for parent in self._parents[term])
            self._ancestors[key] = depths
        return self._ancestors[key]

    def equivalent(self, uri: str, word: str, target_uri: str) -> Term | None:
        """The term of another vocabulary that matches this one. Matches hold both ways."""
        key, target = self.key(uri, word), self.get(target_uri)
        if key and target:
            for (other_uri, value), depth in self.ancestors(key).items():
                if depth == 0 and other_uri == target.uri:
                    return target.term(value)
        return None

    def _link(self, vocabulary: Vocabulary, term: Term) -> Iterator[Problem]:
        key = vocabulary.uri, term.value
        for parent in term.parents:
            uri, _, word = parent.rpartition("#")
            if found := self.key(vocabulary.uri, parent) or self.key(uri, word):
                self._parents[key].append(found)
            else:
                values = (other.value for other in vocabulary.terms)
                fix = did_you_mean(parent, values, "Add it, or load its vocabulary too.")
                detail = f"names the unknown term {quoted(parent)}. {fix}"
                yield Problem(Code.UNKNOWN_TERM, detail, ("parents",))
        for uri, word in term.matches.items():
            if found := self.key(uri, word):
                self._same[key].append(found)
                self._same[found].append(key)
            # A match in a vocabulary that is not loaded, or was replaced, does no harm.
            elif self.get(uri) and not vocabulary.uri.startswith("urn:eidos:"):
                detail = f"names {quoted(word)}, which is no term of {uri}. Correct it."
                yield Problem(Code.UNKNOWN_TERM, detail, ("matches",))

    def _cycle(self, vocabulary: Vocabulary, term: Term) -> Iterator[Problem]:
        key = vocabulary.uri, term.value
        if any(key in self.ancestors(parent) for parent in self._parents[key]):
            detail = f"makes {quoted(term.value)} its own ancestor. Remove a parent."
            yield Problem(Code.CONTRADICTION, detail, ("parents",))


Vocabularies = VocabularyRegistry | Iterable[Vocabulary] | None
"""What `vocabularies=` takes: a whole registry, or vocabularies to add to the built-in ones."""


def not_built_in(registry: VocabularyRegistry | None) -> list[Vocabulary]:
    """The vocabularies of a registry that do not come with Eidos."""
    builtin = list(VocabularyRegistry.builtin()) if registry else []
    return [vocabulary for vocabulary in registry or () if vocabulary not in builtin]


def registry_of(vocabularies: Vocabularies) -> VocabularyRegistry:
    """The registry that a `vocabularies=` argument stands for."""
    if isinstance(vocabularies, VocabularyRegistry):
        return vocabularies
    if isinstance(vocabularies, str | PathLike):
        raise EidosError("vocabularies= takes no path. Pass eidos.load_vocabularies(path).")
    builtin = VocabularyRegistry.builtin()
    return builtin.with_vocabularies(*vocabularies) if vocabularies else builtin


def load_vocabularies(*paths: str | PathLike[str]) -> VocabularyRegistry:
    """The built-in vocabularies together with those in these files."""
    return VocabularyRegistry.builtin().with_files(*paths)


def slot_vocabulary(agent: AgentDescriptor) -> str | None:
    """The URI in which the agent's slot is looked up."""
    return agent.slot_vocabulary or agent.domain_vocabulary


def axis_vocabulary(agent: AgentDescriptor, axis: Axis) -> str | None:
    """The URI in which one axis of the agent's disposition is looked up."""
    own = agent.axis_vocabularies.get(axis)
    return own or agent.disposition_vocabulary or agent.domain_vocabulary


def axis_term(registry: VocabularyRegistry, uri: str, axis: Axis, word: str) -> Term | None:
    """The term for one axis. A conflict mode that `uri` lacks is sought in the built-in ones."""
    for place in (uri, CONFLICT_MODES) if registry.get(uri) else ():
        term = registry.term(place, word)
        if term and term.axis in (None, axis):
            return term
    return None
