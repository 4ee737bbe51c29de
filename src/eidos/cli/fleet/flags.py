"""The flags that say which fleet a command works on."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

import eidos.fleet
from eidos.cli.inputs import ReadingFlags, Selection
from eidos.cli.output import UsageError, note, print_problems
from eidos.cli.progress import working
from eidos.descriptor.record import refuse
from eidos.fleet.batch import agents_in, without_clashes
from eidos.fleet.errors import NotFoundError
from eidos.fleet.names import tenant_named
from eidos.phrasing import quoted
from eidos.problems import Problem, errors_in

Id = Annotated[str, Parameter(name="id", help="The agent's id.")]
Domain = Annotated[str | None, Parameter(help="The task's domain, such as `rust`.")]
Capability = Annotated[
    str | None, Parameter(help="Only agents with this capability, or a related one.")
]
AtLabel = Annotated[
    str | None, Parameter(help="Go by the revision with this label, such as `production`.")
]
WordsOnly = Annotated[bool, Parameter(help="Route with BM25 alone, and load no embedding model.")]


@Parameter(name="*", group="Fleet")
@dataclass(frozen=True)
class Stored:
    """A fleet in a store.

    Args:
        store: A SQLite file or a PostgreSQL URL. Default: `EIDOS_STORE`, or a file in your data
            folder.
        tenant: Whose agents. Default: `default`.
    """

    store: str | None = None
    tenant: str | None = None

    def open(self, *, create: bool = False, **options: Any) -> "eidos.fleet.Fleet":
        """The fleet in the store. Only a command that adds agents should `create` one."""
        is_named = self.store is not None or os.environ.get("EIDOS_STORE")
        store = self.store
        if not (create or is_named) and self.absence():  # No name was given, so none is mistyped.
            note("warning: There is no store yet. Make one with `eidos register`.")
            store, create = ":memory:", True
        fleet = eidos.fleet.Fleet(store, create=create, **options)
        fleet.default_tenant = self.tenant
        return fleet

    def absence(self) -> bool:
        """Tell whether the store is a file that is not there."""
        from eidos.fleet.sql.address import address_of

        return address_of(self.store).is_missing


@Parameter(name="*", group="Fleet")
@dataclass(frozen=True)
class FleetSource(Stored):
    """A fleet in a store or in files, for a command that only reads.

    Args:
        agents: Agent files or a folder, in place of a store.
    """

    agents: list[Path] = field(default_factory=list)
    reading: ReadingFlags = field(default_factory=ReadingFlags)

    def __post_init__(self) -> None:
        if self.agents and self.store is not None:
            raise UsageError("--agents stands in place of --store. Pass one of them.")

    @contextmanager
    def read(self, embedder: str | None = "auto") -> Iterator["eidos.fleet.Fleet"]:
        """The fleet. A bad file does not hide the others: its errors are raised at the end."""
        options: dict[str, Any] = {"vocabularies": self.reading.vocabularies, "embedder": embedder}
        fleet, errors = self._of_files(options) if self.agents else (self.open(**options), [])
        fleet.default_tenant = self.tenant
        try:
            with fleet:
                yield fleet
        except BaseException:
            print_problems(errors)  # They may be why an agent was not found.
            raise
        refuse(errors)

    def _of_files(self, options: dict[str, Any]) -> tuple["eidos.fleet.Fleet", list[Problem]]:
        with working("Reading the agents"):
            agents, problems = agents_in(self.agents, self.reading.host, self.reading.confine)
        print_problems(p for p in problems if p.severity == "warning")
        firsts, clashes = without_clashes(agents)
        errors = [*errors_in(problems), *clashes]
        if not agents:
            refuse(errors)
        fleet = eidos.fleet.Fleet.from_agents(firsts.values(), **options)
        asked, tenants = tenant_named(self.tenant), set(fleet.tenants())
        if tenants and (asked not in tenants or (self.tenant is None and len(tenants) > 1)):
            others = ", ".join(map(quoted, sorted(tenants - {asked})[:5]))
            note(f"warning: These files' agents of {others} are left out. Choose with --tenant.")
        return fleet, errors


def id_and_revision(fleet: "eidos.fleet.Fleet", text: str) -> tuple[str, str | None]:
    """What `ID`, `ID@REVISION` or `ID@LABEL` names. An id may have an @ of its own."""
    agent_id, _, revision = text.rpartition("@")
    if agent_id:
        try:
            fleet.history(text)
        except NotFoundError:
            return agent_id, revision
    return text, None


def agents_named(
    names: Sequence[Path],
    only: str | None,
    label: str | None,
    stored: Stored,
    reading: ReadingFlags,
) -> Selection:
    """Read agents from files, or from the store if a flag asks or a name is `ID@REVISION`."""
    is_at = any("@" in name.name and not os.path.lexists(name) for name in names)
    if stored == Stored() and label is None and (not is_at or stored.absence()):
        return reading.agents(names, only)
    if not names:
        raise UsageError("Name a stored agent, as ID, ID@REVISION or ID@LABEL.")
    with stored.open(vocabularies=reading.vocabularies) as fleet:
        found = [
            fleet.revision(*id_and_revision(fleet, name.as_posix()), label=label) for name in names
        ]
        return Selection(
            [(fleet.get(entry.agent_id, entry.number), []) for entry in found],
            0,
            fleet.vocabularies(),
            [entry.number for entry in found],
        )
