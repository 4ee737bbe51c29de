"""Reports as plain text."""

import itertools
from collections.abc import Iterable, Iterator, Sequence

from eidos.evals.intervals import Json
from eidos.evals.reports import wording
from eidos.evals.reports.wording import number, span
from eidos.phrasing import counted, printable

_MOST_LISTED = 30


def run_text(report: Json) -> str:
    """A run's report. What failed comes first."""
    lines = [f"UNREAD {error}" for error in wording.unread(report)]
    lines += [""] * bool(lines) + list(_listed("FAILED", report["failures"]))
    for format, summary in report["formats"].items():
        table = [["", "mean", "95% interval", "count", "lowest", "floor"]]
        for row in wording.rows(format, summary):
            cells = number(row.mean), row.spread, f"{row.scored:,}", number(row.lowest)
            table.append([row.name, *cells, number(row.floor or None)])
        lines += [f"{format}: {wording.tally(summary)}", *_table(table)]
        lines += (f"  {remark}" for remark in wording.remarks(summary))
        if summary["enrichment"]:
            lines += _table(wording.side_by_side(summary["enrichment"]))
        lines.append("")
    lines += filter(None, [wording.setting(report), wording.caveat(report)])
    return _text([*lines, wording.headline(report)])


def calibration_text(report: Json) -> str:
    """A calibration's report."""
    table = [["defect", "detected", "95% interval", "false alarms", "errors"]]
    for kind, rates in {**report["kinds"], "all": report}.items():
        detection, alarms = rates["detection"], _share(rates["false_alarms"])
        interval = " to ".join(f"{end:.0%}" for end in detection["interval"] or ()) or "-"
        table.append([kind, _share(detection), interval, alarms, f"{rates['errors']:,}"])
    lines = [*_table(table), ""]
    for format, floors in report["floors"].items():
        table = [[format, "lowest clean", "another agent's best", "suggested floor"]]
        for name, floor in floors.items():
            suggested = number(floor["lowest_clean"]) if floor["separates"] else "does not separate"
            table.append(
                [name, number(floor["lowest_clean"]), number(floor["other_agent"]), suggested]
            )
        lines += [*_table(table), ""]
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
    return _text([*lines, wording.setting(report), verdict])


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
            change = row["difference"]
            shift = number(change["mean"], "+"), span(change["interval"], "+"), str(change["count"])
            table.append([name, number(row["a"]), number(row["b"]), *shift, _share(row["close"])])
        lines += [
            "",
            f"{format}: {counted(summary['cases'], 'case')} in both, "
            f"{summary['same_text']:,} with the same text, {summary['errors']:,} with an error",
            *(_table(table) if summary["scores"] else ()),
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


def _table(table: list[list[str]]) -> Iterator[str]:
    first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
    for name, *cells in table:
        yield "  ".join(["", name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()


def _text(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines))
