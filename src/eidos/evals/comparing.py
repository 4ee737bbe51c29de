"""`compare`: two runs, or two judges, on the cases that both have."""

from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from eidos.descriptor.context import RenderFormat
from eidos.errors import EidosError
from eidos.evals.intervals import Json, difference_of, kappa, mean_of, share_of
from eidos.evals.reports.outcome import Report
from eidos.evals.reports.wording import comparison_text
from eidos.evals.results import Result
from eidos.evals.rubric import MEAN, PROXIMITY, TOP, measures_for
from eidos.evals.run import Run, read_run
from eidos.fingerprints import fingerprint
from eidos.grouping import by_key
from eidos.phrasing import brief
from eidos.tree.tree import AnyPath
from eidos.workspace.review.changes import ReviewChange
from eidos.workspace.review.comparing import review_descriptors, review_prompts

_UNREAD = "it is gone from the second run, which could not read all its files"

Scores = dict[str, float]


class RunComparison(Report):
    """The outcome of `compare`. Printed, it is the terminal's report."""

    @property
    def regressed(self) -> list[str]:
        """The ids of the cases that are worse in the second run."""
        return [entry["case"] for entry in self._report["regressed"]]

    def __str__(self) -> str:
        return comparison_text(self._report)


class _Seen(NamedTuple):
    """What a comparison needs of a result."""

    format: RenderFormat
    text: str
    """A hash of the text."""
    is_enriched: bool
    scores: Scores
    structural: Scores
    failures: list[str]
    faults: frozenset[str]
    """What fails the gate, without the figures."""


def compare(
    a: Run | AnyPath,
    b: Run | AnyPath,
    *,
    tolerance: float = 0.5,
    accept: Iterable[str] = (),
) -> RunComparison:
    """Pair two runs' cases by id. Every difference is `b` less `a`.

    A case regressed if it lost a rule whose key is not in `accept`, if it fails the gate for a new
    reason, if a score fell by more than `tolerance`, or if it is gone from a run that could not
    read all its files. One that has an error in both runs is not known to be as good as it was,
    and fails the comparison too.
    """
    if not 0 <= tolerance <= TOP:
        raise EidosError(f"The tolerance is {tolerance!r}. Give a number from 0 to 5.")
    runs = read_run(a).finished(), read_run(b).finished()
    before, after = ({result.id: _seen(result) for result in run.results()} for run in runs)
    pairs = {key: (first, after[key]) for key, first in before.items() if key in after}
    if not pairs:
        folders = " and ".join(str(run.folder) for run in runs)
        raise EidosError(f"{folders} have no case in common. Compare runs of the same cases.")
    edited = {key for key, (old, new) in pairs.items() if old.text != new.text}
    lost = _lost_rules(runs, edited, {accept} if isinstance(accept, str) else set(accept))
    regressed = [
        {"case": key, "reasons": reasons}
        for key, pair in pairs.items()
        if (reasons := [*map(_told, lost.get(key, ())), *_worse(*pair, tolerance)])
    ]
    gone = [key for key in before if key not in after]
    if runs[1].manifest.unread:
        regressed += ({"case": key, "reasons": [_UNREAD]} for key in gone)
    unjudged = [
        {"case": key, "reasons": new.failures}
        for key, (old, new) in pairs.items()
        if not (old.scores or new.scores)
    ]
    by_format = {f: [p for p in pairs.values() if p[0].format is f] for f in RenderFormat}
    report = {
        "passed": not (regressed or unjudged),
        **{side: _about(run) for side, run in zip("ab", runs, strict=True)},
        "formats": {f.value: _format(f, found, runs) for f, found in by_format.items() if found},
        "regressed": regressed,
        "lost_rules": {key: [change.to_dict() for change in found] for key, found in lost.items()},
        "unjudged": unjudged,
        "improved": [
            key
            for key, (old, new) in pairs.items()
            if old.scores and _worse(new, old, tolerance) and not _worse(old, new, tolerance)
            if key not in lost
        ],
        "only_in_a": gone,
        "only_in_b": [key for key in after if key not in before],
    }
    return RunComparison(report)


def _lost_rules(
    runs: tuple[Run, Run], edited: set[str], accepted: set[str]
) -> dict[str, list[ReviewChange]]:
    """For each of these cases, what `review` finds to harm a rule, if anything."""
    before, lost = {case.id: case for case in runs[0].cases() if case.id in edited}, {}
    for new in (case for case in runs[1].cases() if case.id in edited):
        old = before[new.id]
        changes = review_descriptors(old.agent, new.agent)
        if old.prompt and new.prompt:
            changes += review_prompts(new.agent.id, old.prompt, new.prompt)
        harms = (change for change in changes if change.risky and change.kind.startswith("rule"))
        if found := list({c.key: c for c in harms if c.key not in accepted}.values()):
            lost[new.id] = found
    return lost


def _told(change: ReviewChange) -> str:
    after = f' is now "{brief(change.after, 200)}"' if change.after else ""
    return f'{change.kind}: "{brief(change.before or "", 200)}"{after} [{change.key}]'


def _about(run: Run) -> Json:
    roles = run.manifest.model_dump(include={"judge", "checker", "model"})
    return {"folder": str(run.folder), **roles}


def _seen(result: Result) -> _Seen:
    faults = {
        *result.low,
        *result.trial.lost_rules,
        *(f"missing {key}" for key in result.trial.missing),
    }
    return _Seen(
        result.format,
        fingerprint(result.trial.text),
        result.trial.enriched,
        result.scores,
        result.scores_of(result.structural) if result.structural and not result.error else {},
        result.failures,
        frozenset(faults | {"error"} if result.error else faults),
    )


def _paired(old: Scores, new: Scores) -> dict[str, tuple[float, float]]:
    """The scores that both have. The mean is taken anew, as one judge may leave more unscored."""
    pairs = {name: (old[name], new[name]) for name in old if name in new and name != MEAN}
    if shared := [pairs[name] for name in pairs if name != PROXIMITY]:
        pairs[MEAN] = fmean(first for first, _ in shared), fmean(other for _, other in shared)
    return pairs


def _worse(old: _Seen, new: _Seen, tolerance: float) -> list[str]:
    reasons = [
        f"{name} fell from {before:g} to {after:g}"
        for name, (before, after) in _paired(old.scores, new.scores).items()
        if name != MEAN and round(before - after, 6) > tolerance
    ]
    fresh = new.faults - old.faults
    if not old.scores:  # It was an error, so a low score is not known to be new.
        fresh -= new.scores.keys()
    return reasons + (new.failures if fresh else [])


def _format(format: RenderFormat, pairs: list[tuple[_Seen, _Seen]], runs: tuple[Run, Run]) -> Json:
    scored = [(old, new) for old, new in pairs if old.scores and new.scores]
    values = by_key(item for old, new in scored for item in _paired(old.scores, new.scores).items())
    gates = [(not old.faults, not new.faults) for old, new in scored]
    return {
        "cases": len(pairs),
        "errors": len(pairs) - len(scored),
        "same_text": sum(old.text == new.text for old, new in pairs),
        "agreement": share_of(sum(first == other for first, other in gates), len(gates)),
        "kappa": kappa(gates),
        "scores": {name: _scores(values[name]) for name in measures_for(format) if name in values},
        "self_preference": _self_preference(scored, runs),
    }


def _scores(pairs: list[tuple[float, float]]) -> Json:
    return {
        "a": mean_of([first for first, _ in pairs])["mean"],
        "b": mean_of([other for _, other in pairs])["mean"],
        "difference": difference_of(pairs),
        "close": share_of(sum(abs(first - other) <= 1 for first, other in pairs), len(pairs)),
    }


def _self_preference(pairs: list[tuple[_Seen, _Seen]], runs: tuple[Run, Run]) -> Json | None:
    """How much more a model, as judge, gains over the other judge on its own wording.

    Its lead on the structural text of the same case is taken off, so that a judge that is merely
    generous to everything does not count as flattering itself.
    """
    first, second = (run.manifest for run in runs)
    if first.model != second.model or (first.judge == first.model) == (second.judge == first.model):
        return None
    sign, gains = (1 if second.judge == second.model else -1), []
    for old, new in pairs:
        own = _paired(old.scores, new.scores).get(MEAN)
        plain = _paired(old.structural, new.structural).get(MEAN)
        if own and plain and old.is_enriched and old.text == new.text:
            gains.append(sign * ((own[1] - own[0]) - (plain[1] - plain[0])))
    found = mean_of(gains, low=-2 * TOP, high=2 * TOP)
    flattered = found["interval"][0] > 0 if found["interval"] else None
    return {"judge": first.model, "flattered": flattered, **found}
