"""`import` and `build`. What many built files have in common is said once."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from eidos.cli.inputs import AsJson, Paths, ReadingFlags, or_sources, vet_settings
from eidos.cli.output import UsageError, note, print_json, print_problems
from eidos.cli.progress import working
from eidos.cli.targets import Targets, targets_in
from eidos.errors import EidosError
from eidos.grouping import by_key
from eidos.hosts.hooks import SCRIPT
from eidos.phrasing import counted, printable, series, some_of
from eidos.problems import Code
from eidos.project.manifest import read_manifest
from eidos.project.project import Project
from eidos.project.roots import tree_of
from eidos.project.settings import Settings
from eidos.workspace.sync import building
from eidos.workspace.sync.results import BuildResult, Built

_MANY = 3
# These are about the run itself, and no earlier build has told of them.
_ALWAYS = (Code.OUTSIDE_PROJECT, Code.UNTENDED_HOST, Code.UNKNOWN_AGENT, Code.NO_AGENTS)


def import_agents(
    *paths: Path,
    out: Path | None = None,
    update: bool = False,
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Write a descriptor for each agent of each host. No host's file is changed.

    Example: `eidos import . --out agents`

    Args:
        paths: Hosts' files, or folders to scan. Default: `out` in the settings, or here.
        out: The folder for descriptors. Default: the first of `sources`, or agents.
        update: Take edits of built files into descriptors.
    """
    from eidos.workspace.sync import importing

    used = ["sources"] * (out is None) + ["out"] * (not paths)
    settings = vet_settings(*used, confine=reading.confine)
    with working("Importing"):
        result = importing.import_agents(
            paths or [settings.out],
            out or _default_folder(settings, reading.confine),
            update=update,
            **reading.options(),
        )
    print_problems(result.problems)
    if as_json:
        print_json(result.agents)
    else:
        for item in result.agents:
            if item.status != "unchanged":
                print(printable(f"{item.status:<10}{item.path} <- {item.source}"))
            if item.diff:
                print(item.diff)
        for path in result.settings:
            print(f"{'written':<10}{path}")
        _summarise(item.status for item in result.agents)
    return int(result.failed)


def build(
    *paths: Paths,
    target: Targets = None,
    out: Path | None = None,
    check: bool = False,
    prune: bool = False,
    force: bool = False,
    verbose: bool = False,
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Write each agent's file for each host. A file that would widen a permission is refused.

    Example: `eidos build agents --target claude copilot --out .`

    Args:
        out: The folder that holds the hosts' folders. Default: here.
        check: Write nothing, and fail if a file differs.
        prune: Remove the unedited files of deleted agents.
        force: Replace files that are edited or unknown.
        verbose: Show each file's warnings and refusals.
    """
    targets, paths = targets_in(target, paths)
    used = ["sources"] * (not paths) + ["out"] * (out is None)
    settings = vet_settings(*used, confine=reading.confine)
    root, hosts = out or Path(settings.out), targets or settings.targets
    is_guarded = settings.guards or os.path.exists(root / SCRIPT)
    has_agents = paths or (hosts and any(map(os.path.exists, settings.sources)))
    is_for_guards = is_guarded and not has_agents
    if is_for_guards and not hosts:
        from eidos.project.hosting.views import hosts_in_use

        used_hosts = hosts_in_use(Project(tree_of(confine=reading.confine)))
        hosts = targets = [view.name for view in used_hosts if view.host.guard]
    # A hook or a CI recipe asks this of every repository, whether or not it has descriptors.
    is_bare_check = check and not (paths or hosts)
    if is_bare_check and not read_manifest(root):
        note("There is nothing to build: no host is in `targets`, and no file was built.")
        if as_json:
            print_json([])
        return 0
    sources = [] if is_for_guards else or_sources(paths, settings)
    if not (hosts or is_bare_check):
        raise UsageError("No host is named. Pass --target, or set `targets` in eidos.toml.")
    with working("Building"):
        result = building.build(
            sources,
            hosts,
            root,
            only=None if targets else settings.only,
            check=check,
            prune=prune,
            force=force,
            **reading.options(),
        )
    _report(result, settings, verbose=verbose, as_json=as_json)
    if as_json:
        print_json(result.files)
    return int(result.failed)


def _default_folder(settings: Settings, confine: bool) -> Path:
    """Give the first folder of `sources`, or else that of an earlier import, or else `agents`."""
    tree = tree_of(confine=confine)
    folders = [Path(source) for source in settings.sources if not tree.is_file(source)]
    earlier = {Path(entry.source).parent for entry in read_manifest(Path(), tree)}
    if len(earlier) == 1:
        folders += (folder for folder in earlier if not tree.outside(folder))
    folder = next(iter(folders), Path("agents"))
    if (outside := tree.outside(folder)) and outside.severity == "error":
        raise EidosError(f"{folder} {outside.detail}")
    return folder


def _report(result: BuildResult, settings: Settings, *, verbose: bool, as_json: bool) -> None:
    """Print the outcome. With `as_json`, only what standard error has beside the JSON."""
    has_news = any(item.status not in ("unchanged", "skipped") for item in result.files)
    is_idle = not (has_news or verbose or as_json or result.failed)
    quiet = () if verbose else ("unchanged", "skipped") if is_idle else ("unchanged",)
    loud = [item for item in result.files if item.status not in quiet]
    problems = [p for p in result.problems if not is_idle or p.code in _ALWAYS]
    print_problems(problems)
    refused = by_key((item.target, item) for item in loud if item.unaccepted and not verbose)
    shared = {target: items for target, items in refused.items() if len(items) > 1}
    listed = [item for item in loud if not (item.unaccepted and item.target in shared)]
    for item in listed:
        if not as_json and item.status != "unchanged":
            print(printable(f"{item.status:<10}{item.path}"), *filter(None, [item.diff]), sep="\n")
    warned = (item for item in listed if not as_json and item.status != "refused")
    remarks = [(f"warning: {loss}", item) for item in warned for loss in item.losses]
    remarks += ((f"error: {item.error}", item) for item in listed if item.error)
    for text, items in by_key(remarks).items():
        if len(items) >= _MANY and not verbose:
            note(printable(f"{items[0].path} and {len(items) - 1:,} more: {text}"))
        else:
            for item in items:
                note(printable(f"{item.path}: {text}"))
    for target, items in shared.items():
        note(printable(_refusal(target, items, settings)))
    if not as_json:
        hidden = sum(len(item.losses) for item in result.files if item.status in quiet)
        hidden += len(result.problems) - len(problems)
        remark = f"{counted(hidden, 'warning')} not shown: pass --verbose." if hidden else ""
        _summarise((item.status for item in result.files), remark)


def _summarise(statuses: Iterable[str], remark: str = "") -> None:
    """Say in one line how many files had each outcome."""
    if counts := Counter(statuses):
        tally = ", ".join(f"{count:,} {word}" for word, count in counts.items())
        note(f"{tally}. {remark}".rstrip())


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
