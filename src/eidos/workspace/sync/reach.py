"""The settings that make a bare build keep each imported agent to the hosts that it has."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path

from eidos.hosts.registry import TARGETS
from eidos.problems import Code, Problem
from eidos.project.loading import read_files
from eidos.project.manifest import relative
from eidos.workspace.settings import Settings, settings_in
from eidos.workspace.settings_writing import add_to_only, write_settings
from eidos.workspace.sync.host_files import is_within
from eidos.workspace.sync.results import some_of

Hosts = Mapping[str, Collection[str]]


def keep_to_hosts(
    folder: Path, out: Path, hosts: Hosts, adopted: Collection[str]
) -> Path | Problem | None:
    """Write or extend a folder's settings, and give their path, or else a warning.

    `hosts` has, by id, those whose files this import takes in. `adopted` has the earlier ids.
    """
    settings, used = settings_in(folder), {host for some in hosts.values() for host in some}
    old = list(settings.targets) if settings else []
    is_authors = bool(old) and not adopted
    targets = old if is_authors else [*old, *(t for t in TARGETS if t in used and t not in old)]
    reach = _reach(settings or Settings(), hosts, adopted, is_growing=targets != old)
    listed = settings.only if settings else {}
    only = {
        key: [host for host in TARGETS if host in some]
        for key, some in sorted(reach.items())
        if (set(some) != set(listed[key]) if key in listed else not set(targets) <= set(some))
    }
    if not targets or (targets == old and not only):
        return None
    if settings is None:
        return write_settings(folder, relative(out, folder), targets, only)
    keys = {} if targets == old else {"targets": targets}
    if not old and not any(is_within(out, Path(source)) for source in settings.sources):
        sources = (*filter(os.path.exists, settings.sources), str(out))
        keys["sources"] = [relative(Path(source), folder) for source in sources]
    if not is_authors and (path := add_to_only(folder, only, **keys)):
        return path
    advice = [f"Set `targets` in the settings to {', '.join(targets)}."] if keys else []
    if only:
        advice.append(
            f"The next build also takes {some_of(list(only))} to other hosts. To prevent that, "
            "list them under `only` in the settings."
        )
    return Problem(Code.NOT_CARRIED, " ".join(advice), (), "warning")


def _reach(
    settings: Settings, hosts: Hosts, adopted: Collection[str], *, is_growing: bool
) -> dict[str, set[str]]:
    """The hosts that each agent is to have, of those that an import or a new target bears on."""
    reach: dict[str, set[str]] = {}
    if is_growing and settings.targets:
        files = read_files(filter(os.path.exists, settings.sources))
        ids = {loaded.agent.id for file in files for loaded in file.agents} | set(adopted)
        reach = {key: set(settings.only.get(key, settings.targets)) for key in ids}
    for key, some in hosts.items():
        reach[key] = {*settings.only.get(key, settings.targets if key in adopted else ()), *some}
    return reach
