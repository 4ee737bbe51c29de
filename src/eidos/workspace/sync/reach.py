"""The settings that make a bare build keep each imported agent to the hosts that it has."""

import os
from collections.abc import Mapping
from pathlib import Path

from eidos.hosts.registry import TARGETS
from eidos.hosts.tables import without
from eidos.phrasing import some_of
from eidos.problems import Code, Problem
from eidos.project.loading import read_files
from eidos.project.manifest import relative
from eidos.project.project import Project
from eidos.project.roots import SETTINGS_FILE, from_here, settings_in
from eidos.project.settings import Settings
from eidos.project.settings_file import SettingsFile
from eidos.workspace.sync.host_files import is_guessed, is_within, real
from eidos.workspace.sync.results import ImportResult
from eidos.workspace.sync.writing.editing import rewrite

_ABOUT_ONLY = "These keep to the hosts that they had. Delete a line to build one for all."


def keep_to_hosts(
    folder: Path,
    project: Project,
    hosts: dict[str, set[str]],
    adopted: set[str],
    result: ImportResult,
) -> None:
    """Write or extend a folder's `eidos.toml`, and add its path to the result, or else a warning.

    `hosts` has, by id, those whose files this import takes in. `adopted` has the earlier ids.
    """
    tree, (out,) = project.tree, project.paths
    found, path = settings_in(folder, tree), from_here(folder / SETTINGS_FILE)
    settings = SettingsFile(found, tree).settings if found else Settings()
    sources = list(filter(os.path.exists, settings.sources))
    used = {host for some in hosts.values() for host in some}
    is_authors = bool(settings.targets) and not adopted
    added = [t for t in TARGETS if t in used and t not in settings.targets and not is_authors]
    targets = [*settings.targets, *added]
    if added and settings.targets:  # A new target bears on every agent.
        files = read_files(sources, confine=tree.confine)
        ids = {loaded.agent.id for file in files for loaded in file.agents}
        adopted = adopted | (ids - set(hosts))
        hosts = {key: set() for key in adopted} | hosts
    only = {}  # The lines that let each agent have its hosts so far, and its new ones.
    for key, new in sorted(hosts.items()):
        reach = new.union(settings.only.get(key, settings.targets if key in adopted else ()))
        if key in settings.only:
            is_right = reach == set(settings.only[key])
        else:
            is_right = reach >= set(targets)
        if not is_right:
            only[key] = [host for host in TARGETS if host in reach]
    if not targets or not (added or only):
        return
    keys: dict[str, object] = {} if found else {"schema_version": 1}
    if not settings.targets and not any(is_within(out, Path(s)) for s in settings.sources):
        keys["sources"] = [relative(Path(source), folder) for source in (*sources, str(out))]
    if added:
        keys["targets"] = targets
    text, problems = tree.text(path) if tree.text_or_nothing(path) else ("", [])
    is_in_pyproject = found and found != path
    if not (is_authors or is_in_pyproject or is_guessed(problems)):
        rewrite(real(path), _with_keys(text, keys, only))
        result.settings.append(path)
        return
    advice = [f"Set `targets` in the settings to {', '.join(targets)}."] if added else []
    if only:
        advice.append(
            f"The next build also takes {some_of(list(only))} to other hosts. To prevent that, "
            "list them under `only` in the settings."
        )
    result.problems.append(Problem(Code.NOT_CARRIED, " ".join(advice), (), "warning"))


def _with_keys(text: str, keys: Mapping[str, object], only: Mapping[str, list[str]]) -> str:
    """Set keys, and agents under `only`, in a settings file. Its comments and layout stay."""
    import tomlkit

    settings = tomlkit.parse(text and text.rstrip() + "\n")
    settings.update(keys)
    table = settings.get("only", {})
    new = without(only, *table)
    table.update(without(only, *new))
    # One by one, since a table of tomlkit's takes longer for each key that it has.
    lines = "".join(tomlkit.dumps({key: hosts}) for key, hosts in new.items())
    if new and "only" not in settings:
        return f"{settings.as_string()}\n# {_ABOUT_ONLY}\n[only]\n{lines}"
    if new:  # tomlkit places a mark. Where that gets a line of its own, all can go there at once.
        table[mark := f"mark{os.urandom(8).hex()}"] = 0
        if (line := f"\n{mark} = 0\n") in (text := settings.as_string()):
            return text.replace(line, f"\n{lines}")
        del table[mark]
        table.update(new)
    return settings.as_string()
