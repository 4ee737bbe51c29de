"""Keeps a fleet in step with files. A file that breaks keeps its last good agents."""

import hashlib
import os
import re
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from eidos.errors import AgentValidationError
from eidos.fleet.credentials import literal_secrets, masked_agent
from eidos.fleet.errors import NotFoundError
from eidos.fleet.fleet import Fleet
from eidos.fleet.names import tenant_named
from eidos.fleet.sql.address import data_folder
from eidos.problems import Code, Problem, errors_in
from eidos.project.derived_files import built_files, included_files
from eidos.project.loading import LoadedAgent, read_files
from eidos.serve.file_snapshot import FileSnapshot
from eidos.serve.refusals import log
from eidos.syntax.files import read_text

POLL_SECONDS = 0.25

Key = tuple[str, str]
"""A tenant and an agent's id."""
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
        confine: bool = False,
    ) -> None:
        self._fleet, self._tenant = fleet, tenant
        self.paths, self.host, self.confine = paths, host, confine
        self._kept: set[Path] = set()
        self._good: dict[Path, tuple[LoadedAgent, ...]] = {}
        self.served: dict[Key, LoadedAgent] = {}
        self._errors: dict[str, dict[Problem, bool]] = {}
        self._logged: set[Problem] = set()
        self._stopping = threading.Event()
        self._was_whole = False
        self.version = 0
        """Grows after each reload, so that what was read before it can be told from the new."""
        self._snapshot = FileSnapshot(paths)
        agents, found = self._read()
        if (faults := _faults(found)) and not agents:
            raise AgentValidationError(dict.fromkeys(faults))
        self._apply(agents, found)
        threading.Thread(target=self._watch, name="eidos-files", daemon=True).start()

    def errors(self, tenant: str) -> dict[Problem, bool]:
        """What is wrong in a tenant's files, each with whether an earlier version is served."""
        return self._errors.get(tenant, {})

    def close(self) -> None:
        """Stop watching."""
        self._stopping.set()

    def _watch(self) -> None:
        # Polling also sees network mounts and swapped links, which send no events.
        pause = POLL_SECONDS
        while not self._stopping.wait(pause):
            started = time.thread_time()
            is_stale = self._snapshot.is_stale()
            pause = max(POLL_SECONDS, 50 * (time.thread_time() - started))
            if not is_stale:
                continue
            # An editor may empty a file, or move it away, a moment before it writes the new one.
            if self._stopping.wait(0.05):
                return
            try:
                self._snapshot = FileSnapshot(self.paths)
                self._apply(*self._read())
            except Exception:
                if not self._stopping.is_set():  # Else the fleet was closed under it.
                    log.exception("The files could not be read again. The last good agents stay.")

    def _read(self) -> tuple[dict[Key, LoadedAgent], FileProblems]:
        good: dict[Path, tuple[LoadedAgent, ...]] = {}
        found: FileProblems = []
        broken: set[Path] = set()
        for file in read_files(self.paths, host=self.host, confine=self.confine):
            found += ((file.path, problem) for problem in file.problems)
            errors = errors_in(file.problems)
            if any(problem.code is not Code.NO_AGENTS for problem in errors):
                broken.add(file.path)
            if file.agents and not (errors and file.path in self._good):
                good[file.path] = tuple(_without_secrets(loaded, found) for loaded in file.agents)
        fresh = {_key(loaded) for agents in good.values() for loaded in agents}
        lost = [path for path in self._good if path not in good]
        derived = self._derived() if lost else set()
        for path in lost:
            is_broken = not broken.isdisjoint((path, *path.parents))
            if is_broken or (os.path.exists(path) and os.path.realpath(path) not in derived):
                good[path] = tuple(
                    loaded for loaded in self._good[path] if _key(loaded) not in fresh
                )
                if good[path] and not is_broken:
                    detail = "This is no longer read as an agent. Mend it, or delete it."
                    found.append((path, Problem(Code.NO_AGENTS, detail, path=str(path))))
        self._good, self._kept = good, {path for path in lost if good.get(path)}
        return self._unique(found), found

    def _derived(self) -> set[str]:
        """The files that are passed over on purpose: those included, and those built."""
        files = self._snapshot.scanned
        return included_files(files) | built_files(set(map(os.path.realpath, files)))

    def _unique(self, found: FileProblems) -> dict[Key, LoadedAgent]:
        def is_new(loaded: LoadedAgent) -> bool:
            return _key(loaded) not in self.served or self.served[_key(loaded)].path != loaded.path

        chosen: dict[Key, LoadedAgent] = {}
        # A copy of a file must not take the place of the agent that is being served.
        for loaded in sorted(
            (loaded for agents in self._good.values() for loaded in agents), key=is_new
        ):
            if (first := chosen.setdefault(_key(loaded), loaded)) is not loaded:
                found.append((loaded.path, loaded.clash(first.id_place)))
        return chosen

    def _apply(self, agents: dict[Key, LoadedAgent], found: FileProblems) -> None:
        tenants: dict[str, list[LoadedAgent]] = {name: [] for name in self._fleet.tenants()}
        for (tenant, _), loaded in agents.items():
            tenants.setdefault(tenant, []).append(loaded)
        # The store alone knows the agents of a file that has been broken since the start.
        self._was_whole |= not _faults(found)
        if not self._was_whole:
            for tenant, agent_id in self.served.keys() - agents.keys():
                with suppress(NotFoundError):  # Another server of these files came first.
                    self._fleet.remove(agent_id, tenant=tenant)
        changes = [
            change
            for tenant, own in tenants.items()
            for change in self._fleet.register(own, sync=self._was_whole, tenant=tenant)
            if self.version and change.status != "unchanged"
        ]
        self.served, self.version = agents, self.version + 1
        self._errors = self._by_reader(found)
        for change in changes:
            log.info("%s %s (revision %d)", change.status, change.agent_id, change.revision)
        problems = dict.fromkeys(problem for _, problem in found)
        for problem in problems:
            if problem not in self._logged:
                log.warning("%s", problem)
        self._logged = set(problems)

    def _by_reader(self, found: FileProblems) -> dict[str, dict[Problem, bool]]:
        """Each error, for the tenants whose agents it holds back, or else the server's own."""
        errors: dict[Path, list[Problem]] = {}
        for path, problem in found:
            if problem.severity == "error":
                errors.setdefault(path, []).append(problem)
        shown: dict[str, dict[Problem, bool]] = {}
        for path, problems in errors.items():
            beneath = (known for known in self._good if known.is_relative_to(path))
            files = [path] if os.path.isfile(path) else list(beneath)
            agents = (agent for file in files for agent in self._good.get(file, ()))
            readers = {_key(agent)[0] for agent in agents} or {self._tenant}
            # A message quotes its file, so no tenant is given one that may quote another's agent.
            is_shared = len(readers | _tenants_in(path)) > 1
            told = map(_unquoted, problems) if is_shared else problems
            marked = dict.fromkeys(told, not self._kept.isdisjoint(files))
            for reader in readers:
                shown[reader] = shown.get(reader, {}) | marked
        return shown


def _faults(found: FileProblems) -> list[Problem]:
    return [p for p in errors_in([p for _, p in found]) if p.code is not Code.NO_AGENTS]


def _tenants_in(path: Path) -> set[str]:
    """The tenants that a file seems to name, even if it cannot be parsed."""
    try:
        return {name.strip() for name in _TENANT.findall(read_text(path)[0])}
    except AgentValidationError:
        return set()


def _unquoted(problem: Problem) -> Problem:
    return replace(problem, keys=(), detail="This cannot be read. The server's log says more.")


def _key(loaded: LoadedAgent) -> Key:
    return tenant_named(loaded.agent.tenant), loaded.agent.id


def _without_secrets(loaded: LoadedAgent, found: FileProblems) -> LoadedAgent:
    """A file may hold an MCP server's key, which is not for every reader of the descriptor."""
    for secret in literal_secrets(loaded.agent.to_dict()):
        detail = "looks like a literal secret, so it is served as ***."
        warning = replace(secret, detail=detail, severity="warning")
        found.append((loaded.path, loaded.place(warning)))
    return replace(loaded, agent=masked_agent(loaded.agent))
