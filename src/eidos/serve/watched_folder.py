"""Keeps a fleet in step with files. A file that breaks keeps its last good agents."""

import hashlib
import os
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import watchfiles

from eidos import AgentValidationError
from eidos.fleet import Fleet, NotFoundError
from eidos.fleet.batch import Key, by_tenant, key_of, without_clashes
from eidos.fleet.credentials import literal_secrets, masked_agent
from eidos.fleet.sql.address import data_folder
from eidos.hosts.native.includes import included_files
from eidos.problems import Code, Problem
from eidos.project.documents import LoadedAgent
from eidos.project.project import Project
from eidos.project.roots import trees_at
from eidos.serve.refusals import log
from eidos.tree.tree import Tree

POLL_SECONDS = 1
"""How often to look without being told, as for an included file or a network drive."""

FileProblems = list[tuple[Path, Problem]]
"""Problems, each with the file that was being read. It may lie in one which that includes."""

_TENANT = re.compile(r"""\btenant["']?\s*:\s*["']?([^\n"',}#]*)""")


def store_for(paths: Sequence[Path]) -> Path | None:
    """Name the store in which these paths' revisions, labels, state and outcomes are kept.

    Give None if the user's data folder cannot be written.
    """
    # Links are not followed: one such as `current` leads elsewhere after each deployment.
    names = sorted({os.path.abspath(path) for path in paths})
    folder = data_folder() / "served"
    with suppress(OSError):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        log.warning("warning: %s is read-only, so writes are refused. Set EIDOS_DATA_DIR.", folder)
        return None
    return folder / f"{hashlib.sha256(ascii(names).encode()).hexdigest()[:16]}.db"


class Folder:
    """Agent files, read now and again whenever one changes. `tenant` is the server's own."""

    def __init__(
        self,
        fleet: Fleet,
        paths: Sequence[Path],
        *,
        host: str | None,
        tenant: str,
        confine: bool = True,
    ) -> None:
        self._fleet, self._tenant = fleet, tenant
        self.paths, self.host, self.confine = paths, host, confine
        self.served: dict[Key, LoadedAgent] = {}
        self.errors: dict[str, dict[Problem, bool]] = {}
        """What is wrong in each tenant's files, each with whether an earlier version is served."""
        self.version = 0
        """Grows after each reload, so that what was read before it can be told from the new."""
        self._logged: set[Problem] = set()
        self._was_whole = False
        self._load()
        self._stopping = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="eidos-files", daemon=True)
        self._watcher.start()

    def close(self) -> None:
        """Stop watching."""
        self._stopping.set()
        self._watcher.join(30)

    def _watch(self) -> None:
        due = 0.0
        for changes in self._changes():
            if not changes and time.monotonic() < due:
                continue
            try:
                started = time.monotonic()
                is_current = all(
                    Tree(old.root, confine=self.confine).still_gives(old.answers)
                    for old in self._trees
                )
                due = started + max(POLL_SECONDS, 50 * (time.monotonic() - started))
                if not is_current:
                    self._load()
            except Exception:
                log.exception("The files could not be read again. The last good agents stay.")

    def _changes(self) -> Iterator[object]:
        """Yield what the system says has changed, and between times nothing, until it is closed."""
        with suppress(OSError, RuntimeError):  # A path is missing, or no more can be watched.
            yield from watchfiles.watch(
                *self.paths,
                stop_event=self._stopping,
                debounce=300,
                rust_timeout=200,
                yield_on_timeout=True,
            )
        while not self._stopping.wait(POLL_SECONDS):
            yield None

    def _load(self) -> None:
        projects = [
            Project(tree, own, host=self.host)
            for tree, own in trees_at(self.paths, confine=self.confine)
        ]
        self._trees = [project.tree for project in projects]
        read = [file for project in projects for file in project.read_agent_files(copies=True)]
        files = [file for file in read if not file.is_copy or file.path in self.paths]
        found = [(file.path, problem) for file in files for problem in file.problems]
        faults = [(path, problem) for path, problem in found if _is_fault(problem)]
        broken = {path for path, _ in faults}
        held_back = broken & {loaded.path for loaded in self.served.values()}
        fresh = [
            _without_secrets(loaded, found)
            for file in files
            if file.path not in held_back
            for loaded in file.agents
        ]
        if faults and not (fresh or self.version):
            raise AgentValidationError(dict.fromkeys(problem for _, problem in faults))
        kept = list(self._kept(fresh, broken, {file.path for file in read if file.is_copy}, found))
        # A copy of a file must not take the place of the agent that is being served.
        agents, clashes = without_clashes(sorted([*fresh, *kept], key=self._is_new))
        found += ((Path(clash.path or ""), clash) for clash in clashes)
        self._was_whole |= not faults
        self._store(agents)
        self.errors = self._by_reader(found, {loaded.path for loaded in kept})
        problems = dict.fromkeys(problem for _, problem in found)
        for problem in problems:
            if problem not in self._logged:
                log.warning("%s", problem)
        self._logged = set(problems)

    def _kept(
        self, fresh: list[LoadedAgent], broken: set[Path], copies: set[Path], found: FileProblems
    ) -> Iterator[LoadedAgent]:
        """Yield the agents being served whose files are still there, but now give none."""
        files, keys = {loaded.path for loaded in fresh}, set(map(key_of, fresh))
        for key, loaded in self.served.items():
            path = loaded.path
            if path in files or key in keys:
                continue
            if not broken.isdisjoint((path, *path.parents)):
                yield loaded
            elif os.path.exists(path) and path not in copies and not self._is_included(path, files):
                detail = "This is no longer read as an agent. Mend it, or delete it."
                found.append((path, Problem(Code.NO_AGENTS, detail, path=str(path))))
                yield loaded

    def _is_included(self, path: Path, files: set[Path]) -> bool:
        return any(tree.real(path) in included_files(files, (), tree) for tree in self._trees)

    def _is_new(self, loaded: LoadedAgent) -> bool:
        before = self.served.get(key_of(loaded))
        return before is None or before.path != loaded.path

    def _store(self, agents: dict[Key, LoadedAgent]) -> None:
        # Only the store knows the agents of a file that has been broken since the start.
        if not self._was_whole:
            for tenant, agent_id in self.served.keys() - agents.keys():
                with suppress(NotFoundError):  # Another server of these files came first.
                    self._fleet.remove(agent_id, tenant=tenant)
        tenants = by_tenant(agents.values(), allow_secrets=True)  # `register` looks for them.
        for tenant in sorted({*tenants, *self._fleet.tenants()}):
            for done in self._fleet.register(
                tenants.get(tenant, ()), sync=self._was_whole, tenant=tenant
            ):
                if self.version and done.status != "unchanged":
                    log.info("%s %s (revision %d)", done.status, done.agent_id, done.revision)
        self.served, self.version = agents, self.version + 1

    def _by_reader(self, found: FileProblems, kept: set[Path]) -> dict[str, dict[Problem, bool]]:
        """Each error, for the tenants whose agents it holds back, or else the server's own."""
        owners: dict[Path, set[str]] = {}
        for (tenant, _), loaded in self.served.items():
            for path in (loaded.path, *loaded.path.parents):
                owners.setdefault(path, set()).add(tenant)
        shown: dict[str, dict[Problem, bool]] = {}
        for path, problem in found:
            if problem.severity == "error":
                readers = owners.get(path, {self._tenant})
                # A message quotes its file, so no tenant gets one that may quote another's agent.
                if len(readers.union(*(_tenants_in(path, tree) for tree in self._trees))) > 1:
                    problem = _unquoted(problem)
                is_kept = any(file.is_relative_to(path) for file in kept)
                for reader in readers:
                    shown.setdefault(reader, {})[problem] = is_kept
        return shown


def _is_fault(problem: Problem) -> bool:
    return problem.severity == "error" and problem.code is not Code.NO_AGENTS


def _tenants_in(path: Path, tree: Tree) -> set[str]:
    """The tenants that a file seems to name, even if it cannot be parsed."""
    return {name.strip() for name in _TENANT.findall(tree.text_or_nothing(path))}


def _unquoted(problem: Problem) -> Problem:
    return replace(problem, keys=(), detail="This cannot be read. The server's log says more.")


def _without_secrets(loaded: LoadedAgent, found: FileProblems) -> LoadedAgent:
    """A file may hold an MCP server's key, which is not for every reader of the descriptor."""
    for secret in literal_secrets(loaded.agent.to_dict()):
        detail = "looks like a literal secret, so it is served as ***."
        warning = replace(secret, detail=detail, severity="warning")
        found.append((loaded.path, loaded.place(warning)))
    return replace(loaded, agent=masked_agent(loaded.agent))
