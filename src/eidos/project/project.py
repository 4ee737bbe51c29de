"""`Project`: the documents at some paths of a repository, with its settings."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.documents import registry as documents
from eidos.hosts.documents.format import DocumentFormat
from eidos.hosts.documents.settings import SETTINGS, settings_format
from eidos.hosts.native.includes import included_files
from eidos.hosts.registry import host_named
from eidos.problems import Code, Problem
from eidos.project import candidates
from eidos.project.agent_files import Certainty, certainty_of, read_agent_file
from eidos.project.builds import Builds
from eidos.project.documents import Document, LoadedAgent, LoadedFile, agents_in, documents_in
from eidos.project.reading import as_doubtful, file_of, read_configuration, read_document
from eidos.project.references.paths import paths_in_text
from eidos.project.roots import lies_in, settings_in
from eidos.project.settings import Settings
from eidos.project.settings_file import SettingsFile, nearest_settings
from eidos.tree.ignoring import verdict
from eidos.tree.tree import AnyPath, Tree

NO_AGENTS = "No agent file was found in this folder. Name a file, or start with `eidos init`."


class Project:
    """What some files and folders of one tree hold. Each part is read when it is first asked for.

    `host` names the agents' format, which is otherwise detected. With the folder `out` of a build,
    the hosts' files and the documents there belong to it too, since those are what hosts read.
    """

    def __init__(
        self,
        tree: Tree,
        paths: Sequence[Path] = (),
        *,
        host: str | None = None,
        out: Path | None = None,
        vocabularies: Vocabularies = None,
    ) -> None:
        self.tree, self.paths, self.out = tree, list(paths) or [tree.root], out
        self.vocabularies, self.builds = vocabularies, Builds(tree)
        self._forced = host_named(host) if host else None
        self._settings: dict[str, SettingsFile | None] = {}
        self._listings: dict[Path, list[str]] = {}
        self.passed_over: set[Path] = set()
        """Files that may hold agents, and that the caller has no use for."""
        self.gate = self
        """The project whose settings say what is excluded, and what is a prompt."""

    @cached_property
    def settings(self) -> Settings:
        """The settings of its first path. Invalid ones raise their errors."""
        file = self.settings_at(self.paths[0])
        return file.settings if file else Settings()

    @cached_property
    def agent_files(self) -> list[LoadedFile]:
        """Every file of agents, with the hosts' copies."""
        others = set(self.document_paths)
        for settings in documents_in(self.configuration_files):
            if settings.header.entries.keys().isdisjoint(settings.format.facts.get("agents", ())):
                others.add(settings.path)
        return [file for file in self.read_agent_files(copies=True) if file.path not in others]

    @cached_property
    def agents(self) -> list[LoadedAgent]:
        """The agents in the order of their files, without the copies that hosts run."""
        return agents_in(file for file in self.agent_files if not self.is_live(file))

    @cached_property
    def live_files(self) -> list[LoadedFile]:
        """The hosts' files, where the source is descriptors."""
        return [file for file in self.agent_files if self.is_live(file)]

    @cached_property
    def host_agents(self) -> list[LoadedAgent]:
        """The agents that are in a coding host's format, sources first."""
        agents = self.agents + agents_in(self.live_files)
        return [loaded for loaded in agents if loaded.coding_host]

    @cached_property
    def document_files(self) -> list[LoadedFile]:
        """Every skill, command, rule file and `AGENTS.md`."""
        return [self.read_document(path) for path in self.document_paths]

    def pages_of(self, skill: Document) -> Iterator[Document]:
        """Read the Markdown files in a skill's folder that it names, and so has the agent read."""
        names = {name for name, _ in paths_in_text(skill.text) if name.endswith(".md")}
        for path in self._scan(skill.path.parent, sorted(map(os.path.normpath, names))):
            if lies_in(path, skill.path.parent) and path not in self.document_paths:
                yield from read_document(path, documents.FORMATS["prompt"], self.tree).documents

    @cached_property
    def configuration_files(self) -> list[LoadedFile]:
        """The hosts' settings, hooks, MCP servers and manifests. Only the root's can fail a run."""
        files = []
        tops = {"", *(f"{Path(self.tree.whole(path)).name}/" for path in self.paths)}
        homes = [top for top in tops if top[:1] in ("", ".")]  # A scan may start in `.claude`.
        found = self._found(lambda name: any(candidates.may_be_settings(h + name) for h in homes))
        for path in [] if self._forced else found:
            if format := settings_format(path, self.tree):
                file = read_configuration(path, format, self.tree)
                is_ours = path in self.paths or SETTINGS.fullmatch(self.tree.within(path) or "")
                files.append(file if is_ours else as_doubtful(file))
        return files

    @cached_property
    def documents(self) -> list[Document]:
        """Every document, agents first."""
        return documents_in((*self.agent_files, *self.document_files, *self.configuration_files))

    @cached_property
    def document_paths(self) -> dict[Path, DocumentFormat]:
        """The skills, commands and rule files. Of several links to one, the file itself is kept."""
        found = self._found(candidates.may_be_a_document)
        formats = {path: documents.document_format(path, self.tree) for path in found}
        for file in {project.settings_at(self.paths[0]) for project in (self, self.gate)}:
            if file and (patterns := "\n".join(file.names("prompts"))):
                home = file.path.parent
                for path in (home / name for name in self.listing(home) if verdict(patterns, name)):
                    if lies_in(path, *self.paths, self.out or self.paths[0]):
                        formats[path] = documents.FORMATS["prompt"]
        by_file: dict[str, tuple[Path, DocumentFormat]] = {}
        for path in sorted(formats, key=self._is_linked):
            if (format := formats[path]) and not self._forced:
                by_file.setdefault(self.tree.real(path), (path, format))
        return dict(by_file.values())

    def read_document(self, path: Path) -> LoadedFile:
        """Read one of `document_paths`."""
        outside = self._outside(path, documents.SUFFIXES)
        if outside and outside.severity == "error":
            return file_of(path, [outside])
        file = read_document(path, self.document_paths[path], self.tree)
        return file_of(path, [outside, *file.problems], file.documents) if outside else file

    def read_agent_files(
        self, *, copies: bool = False, below: Path | None = None
    ) -> Iterator[LoadedFile]:
        """Read each file of agents once, and keep none. A bad file is a result like any other.

        A file that another includes is passed over. So, unless `copies` is set, is a scanned file
        that was built or imported and whose descriptor is among these.
        """
        listings = {given: self.agent_paths(given) for given in (*self.paths, *self._host_folders)}
        if below:
            listings = {g: [p for p in paths if lies_in(p, below)] for g, paths in listings.items()}
        everything = {self.tree.real(path): path for paths in listings.values() for path in paths}
        included = self._included(list(everything.values())) if len(everything) > 1 else set()
        seen: dict[str, bool] = {}
        for given, paths in listings.items():
            unread = list(self._unread_folders(given))
            is_found = bool(unread)
            for path in paths:
                real, is_named = self.tree.real(path), path == given
                entries = self.builds.entries_of(path) if len(everything) > 1 else []
                is_copy = any(real != entry.source in everything for entry in entries)
                is_derived = real in included or (is_copy and not (is_named or copies))
                if path in self.passed_over or (is_derived and not self._outside(path, None)):
                    is_found = True
                    continue
                if real not in seen or (is_named and not seen[real]):
                    file = self._read_agents(path, given)
                    seen[real] = file is not None
                    if file:
                        yield replace(file, is_copy=True) if is_copy else file
                is_found = is_found or seen[real]
            yield from unread
            if not is_found and given in self.paths and not below:
                yield file_of(given, [Problem(Code.NO_AGENTS, NO_AGENTS)])

    def agent_paths(self, given: Path) -> list[Path]:
        """List the files at a path that may hold agents."""
        if not self.tree.is_folder(given):
            return [given]
        top = Path(self.tree.whole(given)).name
        names = (name for name in self.listing(given) if candidates.may_be_an_agent(top, name))
        return list(self._scan(given, names))

    def listing(self, folder: Path) -> list[str]:
        """List the files below a folder, but for dependencies and fixtures, folder by folder."""
        whole = Path(self.tree.whole(folder))
        if whole not in self._listings:
            homes = {name: name.rpartition("/")[0] for name in self.tree.files(whole)}
            kept = (name for name in homes if not candidates.is_foreign(homes[name]))
            self._listings[whole] = sorted(kept, key=lambda name: (homes[name].split("/"), name))
        return self._listings[whole]

    def files_under(self, folder: Path, endings: tuple[str, ...]) -> Iterator[Path]:
        """List the files below a folder that have one of these endings, and are not excluded."""
        return self._scan(folder, (n for n in self.listing(folder) if n.lower().endswith(endings)))

    def settings_at(self, path: AnyPath) -> SettingsFile | None:
        """Find the nearest settings at or above a path."""
        folder = self.tree.whole(path)
        if folder not in self._settings:
            if own := settings_in(Path(folder), self.tree):
                self._settings[folder] = SettingsFile(own, self.tree)
            elif self.tree.within(folder):
                self._settings[folder] = self.settings_at(os.path.dirname(folder))
            else:
                self._settings[folder] = self._settings_from_afar()
        return self._settings[folder]

    def is_live(self, file: LoadedFile) -> bool:
        """Tell whether a file is one that a host runs, in a project whose source is descriptors."""
        if file.is_copy:
            return True
        is_unasked = self._host_folders and not lies_in(file.path, *self.paths)
        return bool(is_unasked or (self.out and self.builds.built_as(file.path)))

    @cached_property
    def _host_folders(self) -> list[Path]:
        if self.out is None:
            return []
        own = [self.out / folder for host in CODING_HOSTS.values() for folder in host.folders]
        elsewhere = [path for path in self.builds.folders(self.out) if not self.tree.outside(path)]
        places = dict.fromkeys((*own, *sorted(elsewhere)))
        return [p for p in places if self.tree.kind(p) and not lies_in(p, *self.paths)]

    def _settings_from_afar(self) -> SettingsFile | None:
        """Give the working folder's settings if their `sources` lead here, out of their project."""
        if self.tree.within(os.curdir) is not None:
            return None
        file = nearest_settings(confine=self.tree.confine)
        return file if file and lies_in(self.paths[0], *file.sources) else None

    def _found(self, is_wanted: Callable[[str], bool]) -> Iterator[Path]:
        """Give the files that were named, and those of a kind in the folders and under `out`."""
        apart = [self.out] if self.out and not lies_in(self.out, *self.paths) else []
        for given in self.paths + apart:
            if self.tree.is_folder(given):
                yield from self._scan(given, filter(is_wanted, self.listing(given)))
            else:
                yield given

    def _scan(self, folder: Path, names: Iterable[str]) -> Iterator[Path]:
        """Give the paths of those files of a listing that exist and that no settings exclude."""
        for path in (folder / name for name in names):
            if self.tree.kind(path) and not self._is_excluded(path, folder):
                yield path

    def _is_excluded(self, path: Path, scanned: Path) -> bool:
        """Tell whether any settings above a file exclude it. What was asked for is not excluded."""
        file = self.gate.settings_at(os.path.dirname(path))
        while file:
            home, patterns = file.path.parent, "\n".join(file.names("exclude"))
            place, start = (Path(os.path.relpath(p, home)).as_posix() for p in (path, scanned))
            is_asked = not start.startswith(".") and verdict(patterns, f"{start}/")
            if not is_asked and (found := verdict(patterns, place)) is not None:
                return found
            above = Path(self.tree.whole(home)).parent
            file = self.gate.settings_at(above) if self.tree.within(home) else None
        return False

    def _included(self, paths: list[Path]) -> set[str]:
        settings = {self.settings_at(path.parent) for path in paths}
        common = [path for file in settings if file for path in file.paths("include")]
        return included_files(paths, common, self.tree)

    def _read_agents(self, path: Path, given: Path) -> LoadedFile | None:
        settings = self.settings_at(path.parent)
        if path == given:
            certainty = Certainty.NAMED
        elif settings and lies_in(path, *settings.sources):
            certainty = Certainty.OURS
        else:
            certainty = certainty_of(path, given, self.tree)
        outside = self._outside(path, (*candidates.SUFFIXES, ".txt"))
        if outside and outside.severity == "error":
            return file_of(path, [outside]) if certainty >= Certainty.OURS else None
        common = settings.shared if settings else None
        file = read_agent_file(path, certainty, self._forced, common, self.tree)
        return replace(file, problems=(outside, *file.problems)) if file and outside else file

    def _unread_folders(self, given: Path) -> Iterator[LoadedFile]:
        """Report the folders that a scan could not enter, where agents or documents may lie."""
        names = self.listing(given) if self.tree.is_folder(given) else []
        for folder in self._scan(given, (name for name in names if name.endswith("/"))):
            detail = "The folder cannot be read. Check its permissions."
            problem = self._outside(folder, None) or Problem(Code.UNREADABLE, detail)
            settings, name = self.settings_at(given), self.tree.within(folder) or ""
            is_a_source = settings and lies_in(folder, *settings.sources)
            is_near = (
                folder == given or certainty_of(folder / "_", given, self.tree) is Certainty.OURS
            )
            if is_a_source or is_near or name in candidates.HIDDEN_HOMES:
                yield file_of(folder, [problem])
            elif name.partition("/")[0] in documents.HOMES:
                yield as_doubtful(file_of(folder, [problem]))

    def _outside(self, path: Path, suffixes: tuple[str, ...] | None) -> Problem | None:
        """Give the problem of a file or folder that a link takes out of the project."""
        if not self._is_linked(path) and self.tree.within(path) is not None:
            return None
        return self.tree.link_problem(path, suffixes)

    def _is_linked(self, path: Path) -> bool:
        within = self.tree.within(path) or ""
        return self.tree.real(path) != os.path.normpath(
            f"{self.tree.real(self.tree.root)}/{within}"
        )
