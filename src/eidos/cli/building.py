"""`import` and `build`."""

import sys
from pathlib import Path

from eidos.cli.build_report import report, summarise
from eidos.cli.inputs import AsJson, Paths, ReadingFlags, or_sources, vet_settings
from eidos.cli.output import UsageError, note, print_json, print_problems
from eidos.cli.progress import working
from eidos.cli.targets import Targets, targets_in
from eidos.errors import EidosError
from eidos.phrasing import printable
from eidos.project.manifest import read_manifest
from eidos.project.roots import tree_of
from eidos.project.settings import Settings
from eidos.workspace.sync import building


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
            host=reading.host,
            vocabularies=reading.vocabularies,
            confine=reading.confine,
        )
    print_problems(result.problems, sys.stderr)
    if as_json:
        print_json([item.to_dict() for item in result.agents])
    else:
        for item in result.agents:
            if item.status != "unchanged":
                print(printable(f"{item.status:<10}{item.path} <- {item.source}"))
            if item.diff:
                print(item.diff)
        print(*(f"{'written':<10}{path}\n" for path in result.settings), sep="", end="")
        summarise(item.status for item in result.agents)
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
    targets, trailing = targets_in(target)
    used = ["sources"] * (not paths and not trailing) + ["out"] * (out is None)
    settings = vet_settings(*used, confine=reading.confine)
    # A hook or a CI recipe asks this of every repository, whether or not it has descriptors.
    is_bare_check = check and not (paths or targets or settings.targets)
    if is_bare_check and not read_manifest(Path(out or settings.out)):
        note("There is nothing to build: no host is in `targets`, and no file was built.")
        if as_json:
            print_json([])
        return 0
    sources = or_sources((*paths, *trailing), settings)
    if not (targets or settings.targets or is_bare_check):
        raise UsageError("No host is named. Pass --target, or set `targets` in eidos.toml.")
    with working("Building"):
        result = building.build(
            sources,
            targets or settings.targets,
            out or settings.out,
            only=None if targets else settings.only,
            check=check,
            prune=prune,
            force=force,
            host=reading.host,
            vocabularies=reading.vocabularies,
            confine=reading.confine,
        )
    report(result, settings, verbose=verbose, as_json=as_json)
    if as_json:
        print_json([item.to_dict() for item in result.files])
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
