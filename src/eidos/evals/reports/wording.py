"""Reports in words: the terminal's text, and the rows and sentences that the page shares."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from eidos.evals.intervals import Json
from eidos.evals.rubric import MEAN, PROXIMITY
from eidos.evals.summary import COLUMNS
from eidos.phrasing import counted, printable

_MOST_LISTED = 30
_ROLES = ("judge", "checker", "model")


def rows(summary: Json) -> Iterator[Json]:
    """List a format's dimensions, their mean, and its proximity if it has any."""
    for name, mean in (summary["dimensions"] | {MEAN: summary["mean"]}).items():
        row = {key: summary[title][name] for title, key in COLUMNS.items()}
        # An interval means nothing for a score that could not differ.
        is_given = summary["by_construction"].get(name) == row["count"]
        spread = "by construction" if is_given else span(row["interval"])
        yield row | {"name": name, "mean": mean, "spread": spread}
    if row := summary["proximity"]:
        yield row | {"name": PROXIMITY, "spread": span(row["interval"])}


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
    parts += (took(f"The {role}", used) for role, used in report["tokens"].items() if used["calls"])
    return " ".join(parts)


def took(who: str, used: Mapping[str, int]) -> str:
    """Say what a model cost: its calls, and its time and tokens where they are known."""
    costs = [counted(used["calls"], "call")]
    if "ms" in used:
        costs.append(f"{used['ms'] / 1000:,.1f} s")
    if used["input_tokens"] or used["output_tokens"]:
        costs.append("{input_tokens:,} tokens in and {output_tokens:,} out".format_map(used))
    return f"{who} took {', '.join(costs)}."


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
        table.append([name, *means, *_shift(change)])
    before, after = plain["characters"], rich["characters"]
    lengths = [f"{before:,}", f"{after:,}", f"{after - before:+,}"]
    return [*table, ["characters", *lengths, "", f"{worded['renders']:,}"]]


def run_text(report: Json) -> str:
    """A run's report. What failed comes first."""
    lines = [f"UNREAD {error}" for error in unread(report)]
    lines += [""] * bool(lines) + list(_listed("FAILED", report["failures"]))
    for format, summary in report["formats"].items():
        table = [["", "mean", "95% interval", "count", "lowest", "floor"]]
        for row in rows(summary):
            cells = number(row["mean"]), row["spread"], f"{row['count']:,}", number(row["min"])
            table.append([row["name"], *cells, number(row["floor"] or None)])
        lines += [f"{format}: {tally(summary)}", *aligned(table)]
        lines += (f"  {remark}" for remark in remarks(summary))
        if summary["enrichment"]:
            lines += aligned(side_by_side(summary["enrichment"]))
        lines.append("")
    lines += filter(None, [setting(report), caveat(report)])
    return _text([*lines, headline(report)])


def calibration_text(report: Json) -> str:
    """A calibration's report."""
    table = [["defect", "detected", "95% interval", "false alarms", "errors"]]
    for kind, rates in {**report["kinds"], "all": report}.items():
        detection, alarms = rates["detection"], _share(rates["false_alarms"])
        interval = " to ".join(f"{end:.0%}" for end in detection["interval"] or ()) or "-"
        table.append([kind, _share(detection), interval, alarms, f"{rates['errors']:,}"])
    lines = [*aligned(table), ""]
    for format, floors in report["floors"].items():
        table = [[format, "lowest clean", "another agent's best", "suggested floor"]]
        for name, floor in floors.items():
            suggested = number(floor["lowest_clean"]) if floor["separates"] else "does not separate"
            table.append(
                [name, number(floor["lowest_clean"]), number(floor["other_agent"]), suggested]
            )
        lines += [*aligned(table), ""]
    lines += [*_listed("MISSED", report["missed"]), *_listed("FALSE ALARM", report["alarms"])]
    lines += _listed("ERROR", report["unjudged"])
    if report["skipped"]:
        lines.append(f"Left out, as their own render is incomplete: {len(report['skipped']):,}.")
    detection, alarms = (f"{share * 100:g}%" for share in report["wanted"].values())
    verdict = (
        f"{'Passed' if report['passed'] else 'Failed'}: a judge must detect {detection}, with at "
        f"most {alarms} false alarms and no error."
    )
    if report["unread"]:
        verdict += f" The files that were to be read have {counted(report['unread'], 'error')}."
    return _text([*lines, setting(report), verdict])


def comparison_text(report: Json) -> str:
    """Two runs, side by side."""
    lines = [
        f"{label}: {run['folder']}, judged by {run['judge']}"
        + (f", worded by {run['model']}" if run["model"] else "")
        for label, run in (("A", report["a"]), ("B", report["b"]))
    ]
    for format, summary in report["formats"].items():
        table = [["", "A", "B", "B - A", "95% interval", "pairs", "within a point"]]
        for name, row in summary["scores"].items():
            means = number(row["a"]), number(row["b"])
            table.append([name, *means, *_shift(row["difference"]), _share(row["close"])])
        lines += [
            "",
            f"{format}: {counted(summary['cases'], 'case')} in both, "
            f"{summary['same_text']:,} with the same text, {summary['errors']:,} with an error",
            *(aligned(table) if summary["scores"] else ()),
            f"  Agreement on pass or fail: {_share(summary['agreement'])}, "
            f"kappa {number(summary['kappa'])}.",
            *_flattery(summary["self_preference"]),
        ]
    lines += ["", *_listed("REGRESSED", report["regressed"]), *_listed("ERROR", report["unjudged"])]
    lines += (
        f"Only in {side.upper()}: {', '.join(ids[:_MOST_LISTED])}"
        + (" and more." if ids[_MOST_LISTED:] else ".")
        for side in "ab"
        if (ids := report[f"only_in_{side}"])
    )
    lines += (
        f"The {role}s differ, so a difference may be theirs and not the prompts'."
        for role in ("judge", "checker")
        if report["a"][role] != report["b"][role]
    )
    if report["lost_rules"]:
        lines.append("If a change to a rule is meant, pass --accept with the key after it.")
    changes = f"{counted(len(report['regressed']), 'case')} regressed"
    if report["unjudged"]:
        changes += f", {len(report['unjudged']):,} had an error in both runs"
    outcome = "Passed" if report["passed"] else "Failed"
    return _text([*lines, f"{outcome}: {changes}, and {len(report['improved']):,} improved."])


def _flattery(found: Json | None) -> Iterator[str]:
    if found is None:
        return
    if found["interval"] is None:
        count = counted(found["count"], "render")
        yield f"  Self-preference cannot be told from {count} that both judges scored."
        return
    yield (
        f"  {found['judge']} {'flatters' if found['flattered'] else 'is not shown to flatter'} "
        f"its own wording: {number(found['mean'], '+')} ({span(found['interval'], '+')}) "
        f"over {counted(found['count'], 'render')}."
    )


def _shift(change: Json) -> tuple[str, str, str]:
    return number(change["mean"], "+"), span(change["interval"], "+"), f"{change['count']:,}"


def _share(share: Json) -> str:
    return f"{share['hits']:,}/{share['count']:,} ({share['share']:.1%})" if share["count"] else "-"


def _listed(label: str, entries: Sequence[Json]) -> Iterator[str]:
    # An agent's formats often fail alike.
    for reasons, alike in itertools.groupby(entries[:_MOST_LISTED], lambda entry: entry["reasons"]):
        yield from (f"{label} {entry['case']}" for entry in alike)
        yield from (f"  {reason}" for reason in reasons)
    if len(entries) > _MOST_LISTED:
        yield f"... and {len(entries) - _MOST_LISTED:,} more, which --json lists."
    if entries:
        yield ""


def aligned(table: list[list[str]], pad: Callable[[str, int], str] = str.rjust) -> Iterator[str]:
    """Lay a table out in columns. The first is always set to the left."""
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    for name, *cells in table:
        yield "  ".join(["", name.ljust(first), *map(pad, cells, widths)]).rstrip()


def _text(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines))
