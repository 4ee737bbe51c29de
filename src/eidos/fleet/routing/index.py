"""One tenant's agents in memory, and their ranking for a task. No I/O, and not for threads."""

from array import array
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eidos.fleet.health import HealthStatus
from eidos.fleet.outcomes import wilson_lower_bound
from eidos.fleet.routing.bm25 import WordIndex, WordScores
from eidos.fleet.routing.profile import READ, Profile, Tally
from eidos.fleet.routing.results import LeftOut, Match, Method, Routing
from eidos.fleet.routing.similarity import LEARNED, MeaningIndex, Places
from eidos.models.local.embedding import Vectors

# Chosen on the tuning half of benchmarks/routing.py.
_WORDS_WEIGHT = 0.15
_LEAD_WEIGHT = 0.5
_CONFIDENT = 0.51

_NEWCOMER = 0.25
"""The reliability that is assumed without a record: just under that of a single success."""
_RECORD_WEIGHT = 0.2
_WEAK = 0.7
_SHORTLIST = 600


@dataclass(frozen=True, slots=True)
class RoutingQuery:
    """A task, with all that is known about it before any agent is looked at."""

    task: str
    vector: Vectors | None
    domain: str | None
    limit: int
    min_confidence: float
    barred: Mapping[str, tuple[HealthStatus, str]]
    """The agents that are degraded, or have declined the domain, each with the reason."""


class Index:
    """Agents at numbered places. One that changes gets a new place, and its old one dies."""

    def __init__(self) -> None:
        self._words, self._meaning = WordIndex(), MeaningIndex()
        self._ids: list[str] = []
        self._names: list[str] = []
        self._places: dict[str, int] = {}
        self._live = bytearray()
        self._reliabilities = array("f")
        self._tallies: dict[str | None, dict[int, Tally]] = {}
        # The places that mention a domain, and their confidence in it: -1 if they exclude it.
        self._domains: dict[str, tuple[array[int], array[float]]] = {}

    @property
    def is_wasteful(self) -> bool:
        """Whether most places are dead."""
        return len(self._ids) > 2 * len(self._places) + 500

    def drop(self, agent_id: str) -> None:
        """Forget an agent, if it is there."""
        if (place := self._places.pop(agent_id, None)) is not None:
            self._live[place] = False

    def add(self, profiles: list[Profile], vectors: Mapping[str, Vectors] | None) -> None:
        """Take in agents that are not there."""
        self._words.add(profiles)
        if vectors:
            self._meaning.add(profiles, vectors)
        for profile in profiles:
            place = self._places[profile.agent_id] = len(self._ids)
            self._ids.append(profile.agent_id)
            self._names.append(profile.name)
            self._live.append(True)
            overall = profile.tallies.get(None)
            self._reliabilities.append(wilson_lower_bound(*overall) if overall else _NEWCOMER)
            for scope, tally in profile.tallies.items():
                self._tallies.setdefault(scope, {})[place] = tally
            for domain, confidence in profile.domains.items():
                places, confidences = self._domains.setdefault(domain, (array("q"), array("d")))
                places.append(place)
                confidences.append(-1 if confidence is None else confidence)

    def rank(self, query: RoutingQuery) -> Routing:
        """The best agents for a task."""
        vector, limit = query.vector, query.limit
        method: Method = "words" if vector is None else "words+embeddings"
        if not self._places:
            return Routing(query.task, False, (), (), method)
        live = np.array(self._live, np.bool_)
        confidences = self._confidences(query.domain)
        allowed = live & (confidences >= 0)
        allowed[[self._places[key] for key in query.barred if key in self._places]] = False

        words = self._words.score(query.task[:READ], live)
        places = self._candidates(query, words.overlap, live, allowed)
        similarities, fits = None, words.overlap[places]
        if vector is not None and len(places):
            similarities = self._meaning.similarities(vector, places)
            fits = similarities + _WORDS_WEIGHT * fits
        is_weak = confidences[places] < query.min_confidence
        scores = fits * (1 + _RECORD_WEIGHT * (self._records(places, query.domain) - _NEWCOMER))
        scores = np.where(is_weak & allowed[places], scores * _WEAK, scores).astype(float).round(4)

        def best(among: NDArray[np.bool_], count: int) -> list[int]:
            chosen = _highest(scores, np.flatnonzero(among & (scores > 0)), count, ties=True)
            return sorted(chosen, key=lambda at: (-scores[at], self._ids[places[at]]))[:count]

        ranked = best(allowed[places], max(2, limit))
        matches = tuple(
            self._match(
                query,
                int(places[at]),
                float(scores[at]),
                float(fits[at]),
                None if similarities is None else float(similarities[at]),
                words,
                float(confidences[places[at]]),
            )
            for at in ranked[:limit]
        )
        floor = matches[-1].score if len(matches) == limit else 0
        missed = best(~allowed[places] & (scores >= floor), limit)
        left_out = tuple(self._left_out(query, self._ids[places[at]]) for at in missed)
        confident = False
        if ranked and not is_weak[ranked[0]]:
            first, second = (*fits[ranked[:2]], 0.0)[:2]
            evidence = first + _LEAD_WEIGHT * max(0.0, first - second)
            confident = bool(evidence >= _CONFIDENT)
        return Routing(query.task, confident, matches, left_out, method)

    def _confidences(self, domain: str | None) -> NDArray[np.float64]:
        confidences = np.ones(len(self._ids))
        if domain and (mentions := self._domains.get(domain.casefold())):
            confidences[np.asarray(mentions[0])] = np.asarray(mentions[1])
        return confidences

    def _candidates(
        self,
        query: RoutingQuery,
        overlap: Vectors,
        live: NDArray[np.bool_],
        allowed: NDArray[np.bool_],
    ) -> Places:
        if query.vector is None:
            return np.flatnonzero(live & (overlap > 0))
        count = _SHORTLIST + 2 * query.limit
        by_meaning = self._meaning.shortlist(query.vector, allowed, count)
        by_words = _highest(overlap, np.flatnonzero(allowed & (overlap > 0)), count // 4)
        barred = _highest(overlap, np.flatnonzero(live & ~allowed), count // 4)
        return np.unique(np.concatenate([by_meaning, by_words, barred]))

    def _records(self, places: Places, domain: str | None) -> Vectors:
        records = np.frombuffer(self._reliabilities, np.float32)[places]
        if domain and (tallies := self._tallies.get(domain.casefold())):
            for at in np.flatnonzero(np.isin(places, list(tallies))):
                records[at] = wilson_lower_bound(*tallies[places[at]])
        return records

    def _match(
        self,
        query: RoutingQuery,
        place: int,
        score: float,
        fit: float,
        similarity: float | None,
        words: WordScores,
        confidence: float,
    ) -> Match:
        shared, has_learned = self._words.shared(place, words)
        reasons, capability = [], None
        if query.vector is not None:
            nearest = self._meaning.nearest(query.vector, place)
            capability, has_learned = nearest or None, nearest == LEARNED
            part = "its past successes" if has_learned else capability or "what it declares"
            reasons.append(f"Similarity {similarity:.2f} to {part}.")
        if shared:
            source = " (some from its past successes)" if has_learned and not reasons else ""
            reasons.append(f"Shares the words: {', '.join(shared[:8])}{source}.")
        domain = query.domain and query.domain.casefold()
        scope = domain if place in self._tallies.get(domain, ()) else None
        quality, count = self._tallies.get(scope, {}).get(place, (0.0, 0))
        reliability = round(wilson_lower_bound(quality, count), 4) if count else None
        where = f" in {query.domain}" if scope else ""
        record = f"Succeeded at {quality:g} of {count}{where}: reliability {reliability or 0:.2f}."
        reasons.append(record if count else "No outcomes yet.")
        status = HealthStatus.READY
        if confidence < query.min_confidence:
            status = HealthStatus.EPISTEMICALLY_WEAK
            reasons.append(f"Its confidence in {query.domain} is only {confidence:g}.")
        return Match(
            agent_id=self._ids[place],
            name=self._names[place],
            score=score,
            fit=round(fit, 4),
            similarity=similarity and round(similarity, 4),
            words=tuple(shared),
            capability=capability,
            outcomes=count,
            reliability=reliability,
            status=status,
            reason=" ".join(reasons),
        )

    def _left_out(self, query: RoutingQuery, agent_id: str) -> LeftOut:
        declared = HealthStatus.EXCLUDED, f"It excludes {query.domain}."
        return LeftOut(agent_id, *query.barred.get(agent_id, declared))


def _highest(
    values: NDArray[np.floating], among: Places, count: int, *, ties: bool = False
) -> Places:
    """The `count` positions with the highest values, and with `ties` any that equal the last."""
    if len(among) <= count:
        return among
    own = values[among]
    top = np.argpartition(own, -count)[-count:]
    return among[own >= own[top].min()] if ties else among[top]
