"""Keeps a fleet in step with files. A file that breaks keeps its last good agents."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from eidos.descriptor.frozen import thaw
from eidos.errors import AgentValidationError
from eidos.fleet.credentials import literal_secrets
from eidos.fleet.fleet import Fleet
from eidos.fleet.names import tenant_named
from eidos.hosts.loading import LoadedAgent, read_files
from eidos.hosts.scanning import scan
from eidos.problems import Code, Problem, errors_in, quoted
from eidos.serve.refusals import log

POLL_SECONDS = 0.25

Key = tuple[str, str]
"""A tenant and an agent's id."""


class Folder:
    """Agent files, read now and again whenever one changes. `tenant` is the server's own."""

    def __init__(
        self, fleet: Fleet, paths: Sequence[Path], *, host: str | None, tenant: str
    ) -> None:
        self._fleet, self._paths, self._host, self._tenant = fleet, paths, host, tenant
        self._good: dict[Path, tuple[LoadedAgent, ...]] = {}
        self._served: dict[Key, LoadedAgent] = {}
        self._errors: list[tuple[Problem, set[str]]] = []
        self._logged: set[Problem] = set()
        self._stopping = threading.Event()
        self.version = 0
        """Grows after each reload, so that what was read before it can be told from the new."""
        self._stamps = list(self._stamped())
        agents, problems = self._read()
        faults = [one for one in errors_in(problems) if one.code is not Code.NO_AGENTS]
        if faults and not agents:
            raise AgentValidationError(faults)
        self._apply(agents, problems)
        threading.Thread(target=self._watch, name="eidos-files", daemon=True).start()

    def errors(self, tenant: str) -> list[Problem]:
        """What is wrong in the files that hold a tenant's agents."""
        return [problem for problem, tenants in self._errors if tenant in tenants]

    def close(self) -> None:
        """Stop watching."""
        self._stopping.set()

    def _watch(self) -> None:
        # Polling also sees network mounts and swapped links, which send no events.
        pause = POLL_SECONDS
        while not self._stopping.wait(pause):
            started = time.thread_time()
            stamps = list(self._stamped())
            pause = max(POLL_SECONDS, 50 * (time.thread_time() - started))
            if stamps == self._stamps:
                continue
            # An editor may empty a file, or move it away, a moment before it writes the new one.
            if self._stopping.wait(0.05):
                return
            self._stamps = list(self._stamped())
            try:
                self._apply(*self._read())
            except Exception:
                if not self._stopping.is_set():  # Else the fleet was closed under it.
                    log.exception("The files could not be read again. The last good agents stay.")

    def _stamped(self) -> Iterator[object]:
        for given in self._paths:
            yield os.path.isdir(given)
            for path in scan(given, lambda _: None) if os.path.isdir(given) else (given,):
                try:
                    info = path.stat()
                except OSError:
                    yield path
                else:
                    yield path, info.st_ino, info.st_size, info.st_mtime_ns, info.st_ctime_ns

    def _read(self) -> tuple[dict[Key, LoadedAgent], list[Problem]]:
        good: dict[Path, tuple[LoadedAgent, ...]] = {}
        problems: list[Problem] = []
        broken: set[Path] = set()
        for file in read_files(self._paths, host=self._host):
            problems += file.problems
            errors = errors_in(file.problems)
            if any(one.code is not Code.NO_AGENTS for one in errors):
                broken.add(file.path)
            if file.agents and not (errors and file.path in self._good):
                good[file.path] = tuple(_without_secrets(one, problems) for one in file.agents)
        fresh = {_key(one) for agents in good.values() for one in agents}
        for path, agents in self._good.items():
            is_broken = not broken.isdisjoint((path, *path.parents))
            if path not in good and (is_broken or os.path.exists(path)):
                good[path] = tuple(one for one in agents if _key(one) not in fresh)
                if good[path] and not is_broken:
                    detail = "This is no longer read as an agent. Mend it, or delete it."
                    problems.append(Problem(Code.NO_AGENTS, detail, path=str(path)))
        self._good = good
        return self._unique(problems), problems

    def _unique(self, problems: list[Problem]) -> dict[Key, LoadedAgent]:
        def is_new(one: LoadedAgent) -> bool:
            return _key(one) not in self._served or self._served[_key(one)].path != one.path

        chosen: dict[Key, LoadedAgent] = {}
        # A copy of a file must not take the place of the agent that is being served.
        for one in sorted((one for agents in self._good.values() for one in agents), key=is_new):
            if (first := chosen.setdefault(_key(one), one)) is not one:
                detail = f"is {quoted(one.agent.id)}, and so is that of {first.path}. Rename one."
                problems.append(one.place(Problem(Code.DUPLICATE_ID, detail, ("id",))))
        return chosen

    def _apply(self, agents: dict[Key, LoadedAgent], problems: list[Problem]) -> None:
        tenants: dict[str, list[LoadedAgent]] = {tenant: [] for tenant, _ in self._served}
        for (tenant, _), one in agents.items():
            tenants.setdefault(tenant, []).append(one)
        changes = [
            change
            for tenant, own in tenants.items()
            for change in self._fleet.register(own, sync=True, tenant=tenant)
            if self.version and change.action != "unchanged"
        ]
        self._served, self.version = agents, self.version + 1
        self._errors = [(problem, self._readers(problem)) for problem in errors_in(problems)]
        for change in changes:
            log.info("%s %s (revision %d)", change.action, change.agent_id, change.revision)
        for problem in problems:
            if problem not in self._logged:
                log.warning("%s", problem)
        self._logged = set(problems)

    def _readers(self, problem: Problem) -> set[str]:
        # A message quotes its file, so no tenant is shown that of another's.
        agents = self._good.get(Path(problem.path or ""), ())
        return {_key(one)[0] for one in agents} or {self._tenant}


def _key(one: LoadedAgent) -> Key:
    return tenant_named(one.agent.tenant), one.agent.id


def _without_secrets(one: LoadedAgent, problems: list[Problem]) -> LoadedAgent:
    """A file may hold an MCP server's key, which is not for every reader of the descriptor."""
    secrets = literal_secrets(one.agent)
    if not secrets:
        return one
    data = {"hosts": thaw(one.agent.hosts)}
    for secret in secrets:
        *way, last = secret.keys
        holder = data
        for step in way:
            holder = holder[step]  # type: ignore[index]
        holder[last] = "***"  # type: ignore[index]
        detail = "looks like a literal secret, so it is served as ***."
        problems.append(one.place(replace(secret, detail=detail, severity="warning")))
    return replace(one, agent=one.agent.replace(**data))
