"""The rows and sentences that the terminal and the page both show."""

from collections.abc import Iterator
from typing import NamedTuple

from eidos.evals.intervals import Json
from eidos.evals.rubric import MEAN, PROXIMITY, dimensions_for
from eidos.phrasing import counted


class Row(NamedTuple):
    """One measure of one format."""

    name: str
    mean: float | None
    interval: list[float] | None
    scored: int
    lowest: float | None
    floor: float


def rows(format: str, summary: Json) -> Iterator[Row]:
    """A format's dimensions, their mean, and its proximity if it has any."""
    means = summary["dimensions"] | {MEAN: summary["mean"]}
    for name in (*dimensions_for(format), MEAN):
        rest = (summary[key][name] for key in ("intervals", "counts", "lowest", "floors"))
        yield Row(name, means[name], *rest)
    if near := summary["proximity"]:
        yield Row(PROXIMITY, *(near[key] for key in ("mean", "interval", "count", "min", "floor")))


def number(value: float | None, sign: str = "") -> str:
    """A score, or a dash where there is none."""
    return "-" if value is None else f"{value:{sign}.2f}"


def span(interval: list[float] | None, sign: str = "") -> str:
    """An interval, or a dash where there is none."""
    return " to ".join(number(end, sign) for end in interval) if interval else "-"


def headline(report: Json) -> str:
    """Whether the run passed, and if not, every kind of reason."""
    cases = counted(report["cases"], "case")
    if report["passed"]:
        # Structural text stood in for a model that was down, which must not read as its success.
        worded = (summary["enrichment"] for summary in report["formats"].values())
        failures = sum(summary["model_failures"] for summary in worded if summary)
        caveat = f", but in {failures:,} a call failed and structural text was judged"
        return f"Passed: {cases}{caveat if failures else ''}."
    reasons = [f"{len(report['failures']):,} of {cases} failed"]
    if report["unfinished"]:
        reasons.append(f"{report['unfinished']:,} not finished (repeat the command to resume)")
    if report["unread"]:
        reasons.append(f"{counted(report['unread'], 'error')} in the files that were to be read")
    return f"Failed: {'; '.join(reasons)}."


def setting(report: Json) -> str:
    """Who judged, checked and wrote, and at what cost."""
    parts = [f"{role.capitalize()}: {report[role]}." for role in _ROLES if report.get(role)]
    for role, used in report["tokens"].items():
        if used["calls"]:
            tokens = f", {used['input_tokens']:,} tokens in and {used['output_tokens']:,} out"
            spent = tokens if used["input_tokens"] or used["output_tokens"] else ""
            parts.append(f"The {role} took {counted(used['calls'], 'call')}{spent}.")
    return " ".join(parts)


_ROLES = ("judge", "checker", "model")


def tally(summary: Json) -> str:
    """A format's counts."""
    return (
        f"{counted(summary['cases'], 'case')}, {summary['scored']:,} scored, "
        f"{counted(summary['errors'], 'error')}, {summary['incomplete']:,} incomplete"
    )


def remarks(summary: Json) -> Iterator[str]:
    """What a format's numbers leave out, and what became of a model's wording."""
    for name, left in summary["unscored"].items():
        yield f"{name} is unscored in {counted(left['cases'], 'case')}. {left['reason']}"
    if worded := summary["enrichment"]:
        yield (
            f"Of {counted(worded['renders'], 'render')}, {worded['reworded']:,} had wording by the "
            f"model, and {summary['fallbacks']:,} fell back to structural text in whole or in part."
        )
        if failures := worded["model_failures"]:
            yield f"In {failures:,} a call went wrong. In the first, {worded['first_failure']}"


def side_by_side(worded: Json) -> list[list[str]]:
    """A table of structural against enriched scores and lengths."""
    plain, rich = worded["structural"], worded["enriched"]
    table = [["", "structural", "enriched", "difference", "95% interval", "pairs"]]
    for name, change in worded["difference"].items():
        means = (number(side["scores"][name]["mean"]) for side in (plain, rich))
        shift = number(change["mean"], "+"), span(change["interval"], "+")
        table.append([name, *means, *shift, f"{change['count']:,}"])
    before, after = plain["characters"], rich["characters"]
    lengths = [f"{before:,}", f"{after:,}", f"{after - before:+,}"]
    return [*table, ["characters", *lengths, "", f"{worded['renders']:,}"]]
