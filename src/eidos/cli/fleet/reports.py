"""Rankings and outcomes, for a person to read."""

from collections.abc import Callable, Iterator, Sequence

from eidos.cli.output import table
from eidos.fleet import Estimate, Outcome, RevisionOutcomes, Routing
from eidos.fleet.routing.accuracy import WANTED, RoutingAccuracy
from eidos.phrasing import brief

_MOST_PAIRS = 20


def routing(ranked: Routing) -> Iterator[str]:
    """The matches, with each agent that was left out where it would have stood."""
    rows = [
        (match.score, f"{rank}. {match.agent_id}  {match.score:.2f}\n   {match.reason}")
        for rank, match in enumerate(ranked.matches, 1)
    ]
    rows += (
        (agent.score, f"Left out: {agent.agent_id}, {agent.status}: {agent.reason}")
        for agent in ranked.left_out
    )
    yield from (text for _, text in sorted(rows, key=lambda row: -row[0]))
    if not ranked.confident:
        who = "no agent in service" if ranked.left_out else "no agent"
        yield f"Not confident: {who} fits this task{' well' if ranked.matches else ''}."


def accuracy(report: RoutingAccuracy, line: float) -> Iterator[str]:
    """How often routing was right, what it confused, and a better line for confidence."""
    yield f"Right: {_hits(report.accuracy)}"
    yield f"Right when confident, at {line:g}: {_hits(report.right_when_confident)}"
    if report.confused:
        rows = [
            [
                pair.expected or "(no agent)",
                pair.routed or "(no agent)",
                str(pair.count),
                str(pair.confident),
                brief(pair.example, 60),
            ]
            for pair in report.confused[:_MOST_PAIRS]
        ]
        yield ""
        yield from table(["expected", "routed to", "tasks", "confident", "such as"], *rows)
        if len(report.confused) > _MOST_PAIRS:
            yield f"--json lists all {len(report.confused):,} pairs."
        yield ""
    if better := report.suggested:
        yield f"Suggested: --confident-at {better.confident_at:g}"
        yield f"Right when confident, at that: {_hits(better.right_when_confident)}"
    else:
        yield f"No line makes {WANTED:.0%} of confident answers right. Give the agents examples."


def outcomes(latest: Sequence[Outcome]) -> Iterator[str]:
    """One line for each outcome."""
    rows = [
        [
            f"{outcome.at:%Y-%m-%d %H:%M:%S}",
            str(outcome.revision or "-"),
            outcome.result,
            _amount(outcome.cost),
            _amount(outcome.latency_ms),
            brief(outcome.task, 60),
        ]
        for outcome in latest
    ]
    return table(["at (UTC)", "revision", "result", "cost", "latency ms", "task"], *rows)


def revisions(summaries: Sequence[RevisionOutcomes]) -> Iterator[str]:
    """A row for each revision, and then how each did against the one before."""
    rows = [
        [
            " ".join([str(row.revision or "unknown"), *row.labels]),
            f"{row.success + row.partial + row.failure:,}",
            f"{row.decline:,}",
            _estimate(row.success_rate, "{:.0%}".format),
            _estimate(row.cost, _amount),
            _estimate(row.latency_ms, _amount),
        ]
        for row in summaries
    ]
    yield from table(["revision", "tasks", "declined", "success", "cost", "latency ms"], *rows)
    for row in summaries:
        if row.change:
            points = _estimate(row.change, lambda value: f"{100 * value:+.0f}")
            verdict = "not clearly better or worse" if row.verdict == "unclear" else row.verdict
            yield f"Revision {row.revision} is {verdict} than {row.against}: {points} points."


def _hits(share: Estimate | None) -> str:
    if share is None:
        return "no such task"
    counts = f"{round(share.value * share.count):,} of {share.count:,}"
    return f"{counts}, {_estimate(share, '{:.0%}'.format)}"


def _estimate(estimate: Estimate | None, written: Callable[[float], str]) -> str:
    if estimate is None:
        return "-"
    ends = f" ({' to '.join(map(written, estimate.interval))})" if estimate.interval else ""
    return written(estimate.value) + ends


def _amount(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
