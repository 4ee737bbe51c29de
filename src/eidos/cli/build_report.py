"""What `build` prints. What many files have in common is said once."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Sequence

from eidos.cli.output import note, print_problems
from eidos.phrasing import counted, printable, series
from eidos.problems import Code
from eidos.project.settings import Settings
from eidos.workspace.sync.results import BuildResult, Built, some_of

_MANY = 3
# These are about the run itself, and no earlier build has told of them.
_ALWAYS = (Code.OUTSIDE_PROJECT, Code.UNTENDED_HOST, Code.UNKNOWN_AGENT, Code.NO_AGENTS)


def report(result: BuildResult, settings: Settings, *, verbose: bool, as_json: bool) -> None:
    """Print the outcome. With `as_json`, only what standard error has beside the JSON."""
    has_news = any(item.status not in ("unchanged", "skipped") for item in result.files)
    is_idle = not (has_news or verbose or as_json or result.failed)
    quiet = () if verbose else ("unchanged", "skipped") if is_idle else ("unchanged",)
    loud = [item for item in result.files if item.status not in quiet]
    problems = [p for p in result.problems if not is_idle or p.code in _ALWAYS]
    print_problems(problems, sys.stderr)
    refused: dict[str, list[Built]] = {}
    for item in loud:
        if item.unaccepted and not verbose:
            refused.setdefault(item.target, []).append(item)
    shared = {target: items for target, items in refused.items() if len(items) > 1}
    listed = [item for item in loud if not (item.unaccepted and item.target in shared)]
    remarks: dict[tuple[str, str], list[Built]] = {}
    for item in listed:
        if not as_json and item.status != "unchanged":
            print(printable(f"{item.status:<10}{item.path}"), *filter(None, [item.diff]), sep="\n")
        for loss in () if as_json or item.status == "refused" else item.losses:
            if loss != item.error:
                remarks.setdefault(("warning", loss), []).append(item)
        if item.error:
            remarks.setdefault(("error", item.error), []).append(item)
    sys.stdout.flush()
    for (severity, text), items in sorted(remarks.items(), key=lambda r: r[0][0] == "error"):
        if len(items) >= _MANY and not verbose:
            note(printable(f"{_files(items)}: {severity}: {text}"))
        else:
            for item in items:
                note(printable(f"{item.path}: {severity}: {text}"))
    for target, items in shared.items():
        note(printable(_refusal(target, items, settings)))
    if not as_json:
        hidden = sum(len(item.losses) for item in result.files if item.status in quiet)
        hidden += len(result.problems) - len(problems)
        remark = f"{counted(hidden, 'warning')} not shown: pass --verbose." if hidden else ""
        summarise((item.status for item in result.files), remark)


def summarise(statuses: Iterable[str], *remarks: str) -> None:
    """Say in one line how many files had each outcome."""
    sys.stdout.flush()
    if counts := Counter(statuses):
        tally = ", ".join(f"{count:,} {word}" for word, count in counts.items())
        note(printable(" ".join(filter(None, (f"{tally}.", *remarks)))))


def _files(items: Sequence[Built]) -> str:
    return f"{items[0].path} and {len(items) - 1:,} more"


def _refusal(target: str, items: Sequence[Built], settings: Settings) -> str:
    tools = [tool for tool, _ in Counter(t for i in items for t in i.unaccepted).most_common()]
    accepted = json.dumps([*settings.accept_widening.get(target, ()), *tools], ensure_ascii=False)
    live = sum(item.older is not None for item in items)
    return (
        f"error: {len(items):,} agents are refused for {target} "
        f"({some_of([item.agent_id for item in items])}). Their files would allow more than their "
        f"descriptors: {series(tools)}. "
        + (f"For {live:,} of them an older file is still live. " if live else "")
        + f"--verbose lists each. Change their `tools`, or set this at the top of eidos.toml: "
        f"accept_widening.{target} = {accepted}"
    )
