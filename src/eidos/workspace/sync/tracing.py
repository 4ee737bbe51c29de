"""The manifests that an import reads and changes: which descriptor each host's file has."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from eidos.errors import EidosError
from eidos.hosts.registry import HOSTS
from eidos.problems import Code, Problem
from eidos.project.loading import LoadedAgent
from eidos.project.manifest import Entry, read_manifest, relative, write_manifest
from eidos.project.repository import repository_of
from eidos.project.scanning import HIDDEN_HOMES, MANIFEST
from eidos.project.scope import home_root
from eidos.workspace.settings import find_settings
from eidos.workspace.sync.host_files import is_within, may_build
from eidos.workspace.sync.writing.names import legal_name


class Trace(NamedTuple):
    """An entry, and the folder of its manifest."""

    root: Path
    entry: Entry

    @property
    def source(self) -> Path:
        """The descriptor's file."""
        return Path(os.path.normpath(self.root / self.entry.source))


class Homes(NamedTuple):
    """Where the descriptors of an import will be built."""

    root: Path
    """The folder of the manifest."""
    home: Path
    """The folder that has the settings, or is to get them."""


def project_of(paths: list[Path], out: Path) -> Homes | None:
    """The project that takes in the agents at these paths, with its descriptors in `out`."""
    repository, settings = repository_of(out / "_"), find_settings(out / "_")
    if (
        settings
        and repository.settings_path
        and any(is_within(out, Path(s)) for s in settings.sources)
    ):
        return Homes(*map(_absolute, (Path(settings.out), repository.settings_path.parent)))
    given, here, out = list(map(_absolute, paths)), Path.cwd(), _absolute(out)
    folders = [path for path in given if path != out and os.path.isdir(path)]
    folders += (
        up.parent for path in given for up in (path, *path.parents) if up.name in HIDDEN_HOMES
    )
    folders += [here] if here in (out, out.parent) or os.path.exists(".git") else []
    folders += [repository.root] if os.path.exists(repository.root / ".git") else []
    around = [folder for folder in (*folders, *given) if is_within(out, folder)]
    whole = (folder for folder in around if all(is_within(path, folder) for path in given))
    root = next(whole, around[0] if around else None)
    return Homes(root, root) if root else None


class Traces:
    """The manifests above the files of one import."""

    def __init__(self, project: Homes | None) -> None:
        self._root = project.root if project else None
        self._manifests: dict[Path, dict[str, list[Entry]]] = {}
        self._changed: set[Path] = set()
        self._files: dict[tuple[Path, str, str], list[Entry]] = {}
        self.ids: set[str] = set()
        """Those of all agents that have an entry."""
        entries = self._manifest(self._root).values() if self._root else ()
        self.adopted = {entry.agent_id for some in entries for entry in some}
        """The ids that the project's manifest had at the start."""

    def find(self, loaded: LoadedAgent, *, is_alone: bool = False) -> Trace | None:
        """The nearest manifest's entry for a host's agent, if its descriptor still exists."""
        is_link = os.path.islink(loaded.path)
        for path in (loaded.path, *([Path(os.path.realpath(loaded.path))] * is_link)):
            for root in _absolute(path).parents:
                manifest = self._manifest(root)
                entries = manifest.get(relative(path, root), []) if manifest else []
                for entry in entries:
                    is_same = entry.name == _name(loaded) or (is_alone and len(entries) == 1)
                    is_ours = is_same and entry.target == loaded.host
                    if is_ours and os.path.isfile(root / entry.source):
                        return Trace(root, entry)
        return None

    def planned(self, loaded: LoadedAgent, agent_id: str, source: Path) -> Trace | None:
        """The entry that a host's agent should have. None if it lies in no project."""
        root, path = self._root_of(loaded), loaded.path
        if root is None:
            return None
        is_written = HOSTS[loaded.host].writer is not None
        if is_written and os.path.islink(path):  # An edit goes through the link, which stays.
            real = Path(os.path.realpath(path))
            is_fit = real.name == path.name and may_build(root, relative(real, root), loaded.host)
            path = real if is_fit else path
        place = relative(path, root)
        is_built = is_written and may_build(root, place, loaded.host)
        entry = Entry(
            place, loaded.host, agent_id, _name(loaded), relative(source, root), is_built, "", ""
        )
        return Trace(root, entry.as_of(loaded.file.text, loaded.agent))

    def upgraded(self, loaded: LoadedAgent, old: Trace) -> Trace | None:
        """The entry for a file that the project could build in place, and does not yet."""
        is_built_here = old.root == self._root and old.entry.built
        is_another_project = old.root != self._root and is_within(old.source, old.root)
        if is_built_here or is_another_project:
            return None
        new = self.planned(loaded, old.entry.agent_id, old.source)
        if new is None or new.root != self._root or not new.entry.built:
            return None
        return Trace(new.root, new.entry._replace(sha256=old.entry.sha256, parts=old.entry.parts))

    def has_other_file(self, loaded: LoadedAgent, agent_id: str) -> bool:
        """Whether a descriptor already stands for another file of this agent's host and project."""
        root = self._root_of(loaded)
        entries = self._files.get((root, agent_id, loaded.host), ()) if root else ()
        return root is not None and any(
            entry.path != relative(loaded.path, root) and os.path.lexists(root / entry.path)
            for entry in entries
        )

    def record(self, trace: Trace, instead_of: Trace | None = None) -> None:
        """Put an entry into its manifest."""
        for root, entry in filter(None, (instead_of, trace)):
            entries = self._manifest(root).setdefault(entry.path, [])
            entries[:] = [old for old in entries if old.name != entry.name]
            self._changed.add(root)
        self._add(*trace)

    def save(self) -> Iterator[Problem]:
        """Write the manifests that have changed, and give a warning for each that cannot be."""
        # The project's own goes first, so that an entry on its way there is never lost.
        for root in sorted(self._changed, key=lambda root: root != self._root):
            entries = [entry for some in self._manifests[root].values() for entry in some]
            try:
                write_manifest(root, entries)
            except EidosError as error:
                detail = f"{error} Until it is, a build there needs --force."
                yield Problem(Code.UNREADABLE, detail, (), "warning")
                continue
            if not entries:
                with suppress(OSError):
                    (root / MANIFEST).unlink()

    def _root_of(self, loaded: LoadedAgent) -> Path | None:
        if self._root and _absolute(loaded.path).is_relative_to(self._root):
            return self._root
        if self._root and is_within(loaded.path, self._root):
            return self._root
        return home_root(loaded.path, loaded.host)

    def _manifest(self, root: Path) -> dict[str, list[Entry]]:
        if root not in self._manifests:
            entries, self._manifests[root] = read_manifest(root), {}
            for entry in entries:
                self._add(root, entry)
        return self._manifests[root]

    def _add(self, root: Path, entry: Entry) -> None:
        self._manifests[root].setdefault(entry.path, []).append(entry)
        self._files.setdefault((root, entry.agent_id, entry.target), []).append(entry)
        self.ids.add(entry.agent_id)


def _name(loaded: LoadedAgent) -> str:
    writer = HOSTS[loaded.host].writer
    return legal_name(loaded.agent.id, writer) if writer else loaded.agent.id


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))
