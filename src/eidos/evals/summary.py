"""A run in numbers: one summary for each format, and no average across them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean

from eidos.descriptor.context import RenderFormat
from eidos.evals.intervals import Json, difference_of, mean_of
from eidos.evals.results import Result, Trial, Usage
from eidos.evals.rubric import MEAN, PROXIMITY, dimensions_for, measures_for
from eidos.evals.run_files import VERSION, Manifest


def summarise(manifest: Manifest, results: Iterable[Result]) -> Json:
    """The report's data, from which every other report is made."""
    tallies = {format: _Tally(format) for format in RenderFormat}
    tokens = {role: Counter(dict.fromkeys(Usage.model_fields, 0)) for role in ("judge", "model")}
    failures, could_fail = [], False
    for result in results:
        tallies[result.format].add(result)
        could_fail |= bool(result.original or result.structural or not result.trial.by_construction)
        if not result.passed:
            failures.append({"case": result.id, "reasons": result.failures})
        for trial in filter(None, (result.trial, result.structural)):
            tokens["judge"].update(dict(trial.verdict.usage or {}))
            tokens["model"].update(dict(trial.usage or {}))
    unfinished = manifest.cases - sum(tally.counts["cases"] for tally in tallies.values())
    return {
        "passed": not (failures or unfinished or manifest.unread),
        "could_fail": could_fail,
        "version": VERSION,
        "judge": manifest.judge,
        "checker": manifest.checker,
        "model": manifest.model,
        "cases": manifest.cases,
        "unfinished": unfinished,
        "unread": manifest.unread,
        "unread_errors": list(manifest.unread_errors),
        "formats": {
            format.value: tally.to_dict()
            for format, tally in tallies.items()
            if tally.counts["cases"]
        },
        "failures": failures,
        "tokens": {role: dict(counts) for role, counts in tokens.items()},
    }


class _Tally:
    """One format's numbers. It keeps no text, so that a long run's summary stays small."""

    def __init__(self, format: RenderFormat) -> None:
        self._format = format
        self.counts: Counter[str] = Counter()
        self._scores: dict[str, list[float]] = defaultdict(list)
        self._floors: dict[str, float] = {}
        self._by_construction: Counter[str] = Counter()
        self._unscored: dict[str, Json] = {}
        self._pairs: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self._failure: str | None = None
        self._lengths: list[tuple[int, int]] = []

    def add(self, result: Result) -> None:
        trial = result.trial
        self.counts.update(
            cases=1,
            errors=int(bool(result.error)),
            failed=int(not result.passed),
            incomplete=int(bool(trial.missing)),
            enriched=int(trial.enriched),
            fallbacks=int(bool(trial.fallbacks)),
            model_failures=int(bool(trial.failure)),
        )
        self._by_construction.update(trial.by_construction)
        self._failure = self._failure or trial.failure
        for name, score in result.scores.items():
            self._scores[name].append(score)
        for name in measures_for(self._format):
            if name != PROXIMITY or result.original:
                floor = result.floors.of(name)
                self._floors[name] = min(floor, self._floors.get(name, floor))
        for name, reason in trial.verdict.unscored.items():
            self._unscored.setdefault(name, {"cases": 0, "reason": reason})["cases"] += 1
        if result.structural:
            self._pair(result, result.structural)

    def _pair(self, result: Result, structural: Trial) -> None:
        self._lengths.append((len(structural.text), len(result.trial.text)))
        plain = result.scores_of(structural)
        for name, score in result.scores.items():
            if name in plain:
                self._pairs[name].append((plain[name], score))

    def to_dict(self) -> Json:
        dimensions = dimensions_for(self._format)
        means = {name: mean_of(self._scores[name]) for name in (*dimensions, MEAN)}
        counts, proximity = self.counts, None
        if PROXIMITY in self._floors:
            scores = self._scores[PROXIMITY]
            least = {"min": min(scores, default=None), "floor": self._floors[PROXIMITY]}
            proximity = least | mean_of(scores)
        return {
            "cases": counts["cases"],
            "scored": counts["cases"] - counts["errors"],
            **{key: counts[key] for key in ("errors", "failed", "incomplete", "fallbacks")},
            "mean": means[MEAN]["mean"],
            "dimensions": {name: means[name]["mean"] for name in dimensions},
            "proximity": proximity,
            "counts": {name: mean["count"] for name, mean in means.items()},
            "intervals": {name: mean["interval"] for name, mean in means.items()},
            "lowest": {name: min(self._scores[name], default=None) for name in means},
            "floors": {name: self._floors[name] for name in means},
            "unscored": self._unscored,
            "by_construction": dict(self._by_construction),
            "enrichment": self._enrichment() if self._lengths else None,
        }

    def _enrichment(self) -> Json:
        sides = {}
        for side, name in enumerate(("structural", "enriched")):
            sides[name] = {
                "characters": round(fmean(lengths[side] for lengths in self._lengths)),
                "scores": {
                    measure: mean_of([pair[side] for pair in pairs])
                    for measure, pairs in self._pairs.items()
                },
            }
        return {
            "renders": len(self._lengths),
            "reworded": self.counts["enriched"],
            "model_failures": self.counts["model_failures"],
            "first_failure": self._failure,
            **sides,
            "difference": {
                measure: difference_of([after - before for before, after in pairs])
                for measure, pairs in self._pairs.items()
            },
        }
