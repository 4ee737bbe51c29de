"""A run in numbers: one summary for each format, and no average across them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean

from eidos.descriptor.context import RenderFormat
from eidos.evals.intervals import Json, difference_of, mean_of
from eidos.evals.results import Result, Usage
from eidos.evals.rubric import MEAN, PROXIMITY, dimensions_for, measures_for
from eidos.evals.run_files import VERSION, RunManifest

COLUMNS = {"counts": "count", "intervals": "interval", "lowest": "min", "floors": "floor"}
"""What stands behind each mean: its key in a summary, and in one measure's row."""


def summarise(manifest: RunManifest, results: Iterable[Result]) -> Json:
    """Make the report's data, from which every other report is made."""
    tallies: dict[RenderFormat, _Tally] = defaultdict(_Tally)
    tokens = {role: Counter(dict(Usage())) for role in ("judge", "model")}
    failures, could_fail, unfinished = [], False, manifest.cases
    for result in results:
        unfinished -= 1
        tallies[result.format].add(result)
        could_fail |= bool(result.original or result.structural or not result.trial.by_construction)
        if not result.passed:
            failures.append({"case": result.id, "reasons": result.failures})
        for trial in filter(None, (result.trial, result.structural)):
            tokens["judge"].update(dict(trial.verdict.usage or {}))
            tokens["model"].update(dict(trial.usage or {}))
    return {
        "passed": not (failures or unfinished or manifest.unread),
        "could_fail": could_fail,
        "version": VERSION,
        **manifest.model_dump(mode="json", exclude={"run_version", "kind", "vocabularies"}),
        "unfinished": unfinished,
        "formats": {f.value: tallies[f].to_dict(f) for f in RenderFormat if f in tallies},
        "failures": failures,
        "tokens": {role: dict(counts) for role, counts in tokens.items()},
    }


class _Tally:
    """One format's numbers. It keeps no text, so that a long run's summary stays small."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.by_construction: Counter[str] = Counter()
        self.scores: dict[str, list[float]] = defaultdict(list)
        self.floors: Json = {}
        self.unscored: Json = {}
        self.pairs: dict[str, list[tuple[float, float]]] = defaultdict(list)
        self.lengths: list[tuple[int, int]] = []
        self.model_failures: list[str] = []
        self.reworded = 0

    def add(self, result: Result) -> None:
        trial, plain = result.trial, {}
        self.counts.update(
            cases=1,
            scored=int(not result.error),
            errors=int(bool(result.error)),
            failed=int(not result.passed),
            incomplete=int(bool(trial.missing)),
            fallbacks=int(bool(trial.fallbacks)),
        )
        self.by_construction.update(trial.by_construction)
        self.model_failures += filter(None, [trial.failure])
        self.reworded += trial.enriched
        for name in measures_for(result.format):
            if name != PROXIMITY or result.original:
                floor = result.floors.of(name)
                self.floors[name] = min(floor, self.floors.get(name, floor))
        for name, reason in trial.verdict.unscored.items():
            self.unscored.setdefault(name, {"cases": 0, "reason": reason})["cases"] += 1
        if result.structural:
            self.lengths.append((len(result.structural.text), len(trial.text)))
            plain = result.scores_of(result.structural)
        for name, score in result.scores.items():
            self.scores[name].append(score)
            if name in plain:
                self.pairs[name].append((plain[name], score))

    def to_dict(self, format: RenderFormat) -> Json:
        rows = {
            name: {"min": min(self.scores[name], default=None), "floor": floor}
            | mean_of(self.scores[name])
            for name, floor in self.floors.items()
        }
        proximity = rows.pop(PROXIMITY, None)
        return {
            **self.counts,
            "mean": rows[MEAN]["mean"],
            "dimensions": {name: rows[name]["mean"] for name in dimensions_for(format)},
            "proximity": proximity,
            **{title: {name: rows[name][key] for name in rows} for title, key in COLUMNS.items()},
            "unscored": self.unscored,
            "by_construction": dict(self.by_construction),
            "enrichment": self._enrichment() if self.lengths else None,
        }

    def _enrichment(self) -> Json:
        found: Json = {
            "renders": len(self.lengths),
            "reworded": self.reworded,
            "model_failures": len(self.model_failures),
            "first_failure": next(iter(self.model_failures), None),
        }
        for side, name in enumerate(("structural", "enriched")):
            found[name] = {
                "characters": round(fmean(lengths[side] for lengths in self.lengths)),
                "scores": {m: mean_of([p[side] for p in pairs]) for m, pairs in self.pairs.items()},
            }
        return found | {"difference": {m: difference_of(pairs) for m, pairs in self.pairs.items()}}
