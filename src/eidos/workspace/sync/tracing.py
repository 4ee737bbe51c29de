"""The manifests that an import reads and changes: which descriptor each host's file has."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from eidos.errors import EidosError
from eidos.problems import Code, Problem
from eidos.project.candidates import HIDDEN_HOMES
from eidos.project.documents import LoadedAgent
from eidos.project.manifest import MANIFEST, Entry, Manifest, digest, relative, write_manifest
from eidos.project.project import Project
from eidos.project.scope import home_root
from eidos.workspace.sync.host_files import absolute, is_within, may_build, real
from eidos.workspace.sync.writing.names import name_on


class Trace(NamedTuple):
    """An agent as its host's file has it now, and what a manifest recorded of it."""

    loaded: LoadedAgent
    manifest: Manifest
    entry: Entry

    @property
    def source(self) -> Path:
        """The descriptor's file."""
        return absolute(self.manifest.root / self.entry.source)

    @property
    def is_edited(self) -> bool:
        """True if the file has changed since it was recorded."""
        return digest(self.loaded.file.text) != self.entry.sha256

    @property
    def is_self_contained(self) -> bool:
        """True if the descriptor lies in the manifest's own project."""
        return is_within(self.source, self.manifest.root)


def project_of(paths: list[Path], project: Project) -> tuple[Path | None, Path | None]:
    """Find the folders for the manifest and the settings of a folder of descriptors."""
    tree, (out,) = project.tree, project.paths
    file = project.settings_at(out)
    if file and any(is_within(out, Path(source)) for source in file.settings.sources):
        return absolute(Path(file.settings.out)), absolute(file.path.parent)
    given, here, out = list(map(absolute, paths)), Path.cwd(), absolute(out)
    folders = [path for path in given if path != out and os.path.isdir(path)]
    for path in given:
        folders += (step.parent for step in (path, *path.parents) if step.name in HIDDEN_HOMES)
    if here in (out, out.parent) or os.path.exists(".git"):
        folders.append(here)
    if os.path.exists(tree.root / ".git"):
        folders.append(tree.root)
    around = [folder for folder in (*folders, *given) if is_within(out, folder)]
    whole = [folder for folder in around if all(is_within(path, folder) for path in given)]
    root = next(iter(whole or around), None)
    return root, root


class Traces:
    """The manifests above the files of one import."""

    def __init__(self, root: Path | None) -> None:
        self._manifests: dict[Path, Manifest] = {}
        self.own = self._manifest(root) if root else None
        """The manifest of the project that takes the agents in."""

    def ids(self) -> set[str]:
        """List the agents that had an entry at the start."""
        return {e.agent_id for manifest in self._manifests.values() for e in manifest.before}

    def find(self, loaded: LoadedAgent, *, is_alone: bool = False) -> Trace | None:
        """Find the nearest manifest's entry for a host's agent, if its descriptor still exists."""
        name = name_on(loaded.agent, loaded.host)
        for path in dict.fromkeys((absolute(loaded.path), real(loaded.path))):
            for root in path.parents:
                manifest = self._manifest(root)
                entries = manifest.by_path[relative(path, root)] if manifest.before else []
                for entry in entries:
                    is_same = entry.name == name or (is_alone and len(entries) == 1)
                    is_ours = is_same and entry.target == loaded.host
                    if is_ours and os.path.isfile(root / entry.source):
                        return Trace(loaded, manifest, entry)
                if os.path.lexists(root / ".git"):  # What lies above belongs to another project.
                    break
        return None

    def planned(self, loaded: LoadedAgent, agent_id: str, source: Path) -> Trace | None:
        """Make the entry that a host's agent should have, unless it lies in no project."""
        manifest = self._manifest_for(loaded)
        if manifest is None:
            return None
        root, host = manifest.root, loaded.host
        place = relative(loaded.path, root)
        # An edit goes through a link, which stays.
        linked = relative(real(loaded.path), root)
        if (
            loaded.path.is_symlink()
            and Path(linked).name == loaded.path.name
            and may_build(root, linked, host)
        ):
            place = linked
        name, is_built = name_on(loaded.agent, host), may_build(root, place, host)
        entry = Entry(place, host, agent_id, name, relative(source, root), is_built)
        return Trace(loaded, manifest, entry.as_of(loaded.file.text, loaded.agent))

    def has_other_file(self, loaded: LoadedAgent, agent_id: str) -> bool:
        """Tell whether a descriptor stands for another file of this agent's host and project."""
        manifest = self._manifest_for(loaded)
        if manifest is None:
            return False
        paths = {entry.path for entry in manifest.by_agent[agent_id, loaded.host]}
        paths.discard(relative(loaded.path, manifest.root))
        return any(os.path.lexists(manifest.root / path) for path in paths)

    def save(self) -> Iterator[Problem]:
        """Write the manifests that have changed, and give a warning for each that cannot be."""
        # The project's own comes first, so that an entry on its way there is never lost.
        for root, manifest in self._manifests.items():
            if manifest.entries == set(manifest.before):
                continue
            try:
                write_manifest(root, manifest.entries)
                if not manifest.entries:
                    (root / MANIFEST).unlink(missing_ok=True)
            except EidosError as error:
                detail = f"{error} Until it is, a build there needs --force."
                yield Problem(Code.UNREADABLE, detail, (), "warning")

    def _manifest_for(self, loaded: LoadedAgent) -> Manifest | None:
        path, own = absolute(loaded.path), self.own
        if own and (path.is_relative_to(own.root) or is_within(path, own.root)):
            return own
        root = home_root(path, loaded.host)
        return self._manifest(root) if root else None

    def _manifest(self, root: Path) -> Manifest:
        if root not in self._manifests:
            self._manifests[root] = Manifest(root)
        return self._manifests[root]
