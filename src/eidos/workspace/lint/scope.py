"""What the command `check` reads, as the settings and the project's shape decide."""

import os
from collections.abc import Sequence
from pathlib import Path

from eidos.descriptor.vocabulary import load_vocabularies
from eidos.errors import AgentValidationError
from eidos.hosts.host import DATA
from eidos.problems import Problem, errors_in
from eidos.project.cache import ProjectCache
from eidos.project.project import Project
from eidos.project.roots import from_here, lies_in
from eidos.project.settings import Settings
from eidos.project.settings_file import SettingsFile
from eidos.tree.tree import Tree
from eidos.workspace.lint.baseline import BASELINE_FILE
from eidos.workspace.lint.engine import findings


def checked_by_settings(
    tree: Tree,
    paths: list[Path],
    host: str | None,
    vocabularies: Sequence[Path],
    cache: ProjectCache,
) -> tuple[list[Problem], list[str], str, bool]:
    """Give the fields of `Checked`. Settings or vocabularies with an error raise it."""
    file = _settings_of(tree, paths)
    outside = file.outside() if file else []
    if errors_in(outside):
        raise AgentValidationError(outside)
    settings = file.settings if file else Settings()
    for path in settings.vocabularies:
        tree.text_or_nothing(path)  # So that the cache notices an edit.
    known = vocabularies or settings.vocabularies
    out = Path(settings.out)
    is_whole = not paths or lies_in(out, *paths)
    paths = paths or _sources(tree, file) or [out]
    project = Project(
        tree,
        paths,
        host=host,
        out=out if is_whole and not host else None,
        vocabularies=load_vocabularies(*known) if known else None,
    )
    project.settings = settings
    home = file.path.parent if file else tree.root
    return (
        outside + findings(project, settings.ignore, cache),
        [str(path) for path in (*paths, project.out) if path],
        settings.baseline or str(from_here(home / BASELINE_FILE)),
        bool(settings.baseline),
    )


def _settings_of(tree: Tree, paths: list[Path]) -> SettingsFile | None:
    """Find the working folder's settings, or else those of the first path."""
    project = Project(tree, paths)
    here = project.settings_at(Path()) if tree.within(os.curdir) is not None else None
    return here or (project.settings_at(paths[0]) if paths else None)


def _sources(tree: Tree, file: SettingsFile | None) -> list[Path]:
    """Find the project's descriptors. A folder named `agents` may as well hold its own code."""
    if file and file.sources:
        is_written = "sources" in file.table.entries
        return [path for path in file.sources if is_written or tree.kind(path)]
    home = file.path.parent if file else Path()
    project = Project(tree, [home])
    if not (tree.is_folder(home / "agents") and any(project.files_under(home / "agents", DATA))):
        return []
    found = project.read_agent_files(below=home / "agents")
    is_ours = (f.is_ours and all(a.is_descriptor for a in f.agents) for f in found)
    return [home / "agents"] if any(is_ours) else []
