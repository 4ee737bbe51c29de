"""The rows and sentences that the terminal and the page both show."""

from collections.abc import Iterator
from typing import NamedTuple

from eidos.evals.intervals import Json
from eidos.evals.rubric import MEAN, PROXIMITY, dimensions_for
from eidos.phrasing import counted

_COLUMNS = ("intervals", "counts", "lowest", "floors")


class Row(NamedTuple):
    """One measure of one format."""

    name: str
    mean: float | None
    interval: list[float] | None
    scored: int
    lowest: float | None
    floor: float
    is_given: bool = False
    """Whether every score in it is 5 by construction."""

    @property
    def spread(self) -> str:
        """Its interval, which means nothing for a score that could not differ."""
        return "by construction" if self.is_given else span(self.interval)


def rows(format: str, summary: Json) -> Iterator[Row]:
    """A format's dimensions, their mean, and its proximity if it has any."""
    means = summary["dimensions"] | {MEAN: summary["mean"]}
    for name in (*dimensions_for(format), MEAN):
        interval, count, lowest, floor = (summary[key][name] for key in _COLUMNS)
        is_given = summary["by_construction"].get(name) == count
        yield Row(name, means[name], interval, count, lowest, floor, is_given)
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
        but = f", but in {failures:,} a call failed and structural text was judged"
        return f"Passed: {cases}{but if failures else ''}."
    reasons = [f"{len(report['failures']):,} of {cases} failed"]
    if report["unfinished"]:
        reasons.append(f"{report['unfinished']:,} not finished (repeat the command to resume)")
    if report["unread"]:
        reasons.append(f"{counted(report['unread'], 'error')} in the files that were to be read")
    return f"Failed: {'; '.join(reasons)}."


def caveat(report: Json) -> str:
    """What to know of a run that no change of meaning could have failed. Empty for any other."""
    if report["could_fail"] or not report["passed"]:
        return ""
    return (
        "No change to an agent's meaning could have failed this run: each text was scored against "
        "the descriptor that made it. `eidos review` shows what an edit does to the rules, and "
        "`eidos test` whether a model obeys them."
    )


def unread(report: Json) -> list[str]:
    """The errors in the files that the cases were to come from."""
    errors, more = report["unread_errors"], report["unread"] - len(report["unread_errors"])
    return [*errors, f"{counted(more, 'error')} not shown here."] if more else list(errors)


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
    for name, count in summary["by_construction"].items():
        yield (
            f"{name} is 5 by construction in {counted(count, 'case')}. "
            "Eidos's own render keeps every fact."
        )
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
