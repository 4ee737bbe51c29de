"""The best agents of an index for a task, and why."""

from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from eidos.fleet.health import FailureRun, HealthStatus
from eidos.fleet.outcomes import wilson_lower_bound
from eidos.fleet.routing import similarity
from eidos.fleet.routing.bm25 import word_scores
from eidos.fleet.routing.index import Index
from eidos.fleet.routing.postings import Mask, Occurrences, Places
from eidos.fleet.routing.profile import EXCLUDED, READ, mark
from eidos.fleet.routing.results import LeftOut, Match, Method, Routing, RoutingQuery
from eidos.fleet.routing.segment import COUNT, QUALITY, RELIABILITY, REVISION
from eidos.fleet.state import joined
from eidos.models.local.embedding import Vectors

# Chosen on the tuning half of benchmarks/routing.py.
_WORDS_WEIGHT = 0.15
_LEAD_WEIGHT = 0.5

_NEWCOMER = 0.25
"""The reliability that is assumed without a record: just under that of a single success."""
_RECORD_WEIGHT = 0.2
_WEAK = 0.7
_SHORTLIST = 600


def rank(index: Index, query: RoutingQuery, vector: Vectors | None) -> Routing:
    """The best agents for a task."""
    method: Method = "words" if vector is None else "words+embeddings"
    if not index.live.any():
        return Routing(query.request.task, False, (), (), method)
    return _Ranking(index, query, vector).routing(method)


class _Ranking:
    """One task's scores. `at` is a position among the candidates, whose places are `_places`."""

    def __init__(self, index: Index, query: RoutingQuery, vector: Vectors | None) -> None:
        self._index, self._query, self._vector, asked = index, query, vector, query.request
        self._domain = asked.domain and asked.domain.casefold()
        able, confidences = self._abilities()
        self._failures = index.marks(mark("failures"))
        self._tallies = index.marks(mark("record", self._domain or ""))
        allowed = able & (confidences > EXCLUDED)
        allowed[index.places_of([*query.degraded, *query.decliners])] = False
        allowed[_failing(self._failures, query)] = False

        self._words = word_scores(asked.task[:READ], index.words, index.lengths, index.live)
        self._places = places = self._candidates(able, allowed)
        self._allowed, self._confidences = allowed[places], confidences[places]
        self._similarities, self._fits = None, self._words.overlap[places]
        if vector is not None and len(places):
            self._similarities = index.similarities(vector, places)
            self._fits = self._similarities + _WORDS_WEIGHT * self._fits
        self._is_weak = self._confidences < query.thresholds.min_confidence
        self._records = self._reliabilities()
        scores = np.maximum(self._fits, 0) * (1 + _RECORD_WEIGHT * (self._records - _NEWCOMER))
        scores = np.where(self._is_weak & self._allowed, scores * _WEAK, scores)
        self._scores = scores.astype(float).round(4)

    def routing(self, method: Method) -> Routing:
        asked = self._query.request
        ranked = self._best(self._allowed, max(2, asked.limit))
        matches = tuple(map(self._match, ranked[: asked.limit]))
        floor = matches[-1].score if len(matches) == asked.limit else 0
        missed = self._best(~self._allowed & (self._scores >= floor), asked.limit)
        evidence = None
        if ranked and not self._is_weak[ranked[0]]:
            first, second = (*self._fits[ranked[:2]].tolist(), 0.0)[:2]
            evidence = round(first + _LEAD_WEIGHT * max(0.0, first - max(0.0, second)), 4)
        confident = evidence is not None and evidence >= asked.confident_at
        left_out = tuple(map(self._left_out, missed))
        return Routing(asked.task, confident, matches, left_out, method, evidence)

    def _abilities(self) -> tuple[Mask, NDArray[np.float64]]:
        """Who has the capability, and each one's confidence in the domain, as `probe` has it."""
        index, size = self._index, len(self._index.live)

        def confidences_under(key: str) -> NDArray[np.float64]:
            confidences = np.ones(size)
            if self._domain:
                found = index.marks(mark(key, self._domain))
                confidences[found.places] = found.first
            return confidences

        if not self._query.capabilities:
            return index.live, confidences_under("domain")
        able, best = np.zeros(size, np.bool_), np.full(size, EXCLUDED)
        for tier in self._query.capabilities:
            is_settled = able.copy()
            for key in tier:
                places = index.marks(key).places
                if len(places := places[~is_settled[places]]):
                    best[places] = np.maximum(best[places], confidences_under(key)[places])
                    able[places] = True
        return able & index.live, best

    def _candidates(self, able: Mask, allowed: Mask) -> Places:
        index, query, overlap = self._index, self._query, self._words.overlap
        count = _SHORTLIST + 2 * query.request.limit
        if self._vector is None:
            return np.flatnonzero(able if query.capabilities else able & (overlap > 0))
        by_meaning = similarity.shortlist(
            index.meanings, self._vector, index.owners, allowed, count
        )
        by_words = _highest(overlap, np.flatnonzero(allowed & (overlap > 0)), count // 4)
        barred = _highest(overlap, np.flatnonzero(able & ~allowed), count // 4)
        return np.unique(np.concatenate([by_meaning, by_words, barred]))

    def _reliabilities(self) -> Vectors:
        numbers = self._index.numbers[self._places]
        records: Vectors = np.where(numbers[:, COUNT] > 0, numbers[:, RELIABILITY], _NEWCOMER)
        for at in np.flatnonzero(np.isin(self._places, self._tallies.places)):
            records[at] = wilson_lower_bound(*self._tally(self._places[at])[:2])
        return records

    def _tally(self, place: int) -> tuple[float, int, bool]:
        """An agent's record in the domain if it has one, or else in all, and which of the two."""
        own = self._tallies.at(place)
        quality, count = own or self._index.numbers[place, [QUALITY, COUNT]].tolist()
        return quality, int(count), own is not None

    def _best(self, among: Mask, count: int) -> list[int]:
        scores = self._scores
        chosen = _highest(scores, np.flatnonzero(among & (scores > 0)), count, ties=True)
        order = [(-scores[at], at) for at in chosen]
        if self._query.capabilities and len(chosen) < count:
            # Who has the capability is listed whatever the task's words, by health and record.
            merit = self._records - self._is_weak
            others = _highest(merit, np.flatnonzero(among & (scores == 0)), count, ties=True)
            order += [(2 - merit[at], at) for at in others]
        order.sort(key=lambda pair: (pair[0], self._index.agent(self._places[pair[1]])))
        return [at for _, at in order[:count]]

    def _match(self, at: int) -> Match:
        query, place = self._query, int(self._places[at])
        shared, has_learned = self._words.shared(place)
        reasons, capability, cosine = [], None, None
        if self._vector is not None and self._similarities is not None:
            nearest, cosine = self._index.nearest(self._vector, place), self._similarities[at]
            capability, has_learned = nearest or None, nearest == similarity.LEARNED
            part = "its past successes" if has_learned else capability or "what it declares"
            reasons.append(f"Similarity {cosine:.2f} to {part}.")
        if shared:
            source = " (some from its past successes)" if has_learned and not reasons else ""
            reasons.append(f"Shares the words: {', '.join(shared[:8])}{source}.")
        if not reasons:
            reasons.append("It has the capability, and shares no word.")
        quality, count, is_in_domain = self._tally(place)
        reliability = round(wilson_lower_bound(quality, count), 4) if count else None
        where = f" in {query.request.domain}" if is_in_domain else ""
        record = f"Succeeded at {quality:g} of {count}{where}: reliability {reliability or 0:.2f}."
        reasons.append(record if count else "No outcomes yet.")
        if self._is_weak[at]:
            reasons.append(
                f"Its confidence in {query.request.domain} is only {self._confidences[at]:g}."
            )
        agent_id, name = self._index.agent(place)
        return Match(
            agent_id=agent_id,
            name=name,
            score=float(self._scores[at]),
            fit=round(float(self._fits[at]), 4),
            similarity=None if cosine is None else round(float(cosine), 4),
            words=tuple(shared),
            capability=capability,
            outcomes=count,
            reliability=reliability,
            status=HealthStatus.EPISTEMICALLY_WEAK if self._is_weak[at] else HealthStatus.READY,
            reason=" ".join(reasons),
            revision=int(self._index.numbers[place, REVISION]),
        )

    def _left_out(self, at: int) -> LeftOut:
        query, place = self._query, int(self._places[at])
        agent_id, name = self._index.agent(place)
        entries = [query.degraded.get(agent_id)]
        if run := self._failures.at(place):
            failures = FailureRun(int(run[0]), datetime.fromtimestamp(run[1], UTC))
            entries.append(failures.degradation(query.thresholds, query.now))
        status, reason = HealthStatus.EXCLUDED, f"It excludes {query.request.domain}."
        if entry := joined(entries):
            status, reason = HealthStatus.DEGRADED, str(entry)
        elif agent_id in query.decliners:
            reason = query.decliners[agent_id]
        return LeftOut(agent_id, status, reason, name, float(self._scores[at]))


def _failing(runs: Occurrences, query: RoutingQuery) -> Places:
    """The places for which `FailureRun.degradation` gives one."""
    limits = query.thresholds
    age = np.abs(query.now.timestamp() - runs.second.astype(float)).round(6)
    is_recent = age < limits.failure_cooldown.total_seconds()
    return runs.places.compress((runs.first >= limits.failures) & is_recent)


def _highest(
    values: NDArray[np.floating], among: Places, count: int, *, ties: bool = False
) -> Places:
    """The `count` positions with the highest values, and with `ties` any that equal the last."""
    if len(among) <= count:
        return among
    own = values[among]
    top = np.argpartition(own, -count)[-count:]
    return among[own >= own[top].min()] if ties else among[top]
