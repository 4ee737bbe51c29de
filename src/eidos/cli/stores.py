"""The flags that say which fleet a command works on."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from eidos.cli.inputs import Reading
from eidos.cli.output import UsageError, print_problems
from eidos.errors import AgentValidationError
from eidos.hosts.loading import read_files
from eidos.problems import errors_in

if TYPE_CHECKING:
    from eidos.fleet.fleet import Fleet

Id = Annotated[str, Parameter(name="id", help="The agent's id.")]
Domain = Annotated[str | None, Parameter(help="The task's domain, such as `rust`.")]


@Parameter(name="*", group="Fleet")
@dataclass(frozen=True)
class Stored:
    """A fleet in a store."""

    store: Annotated[
        str | None,
        Parameter(
            help="A SQLite file or a PostgreSQL URL. "
            "Default: `EIDOS_STORE`, or a file in your data folder."
        ),
    ] = None
    tenant: Annotated[str | None, Parameter(help="Whose agents. Default: `default`.")] = None

    def open(self) -> "Fleet":
        """The fleet in the store."""
        from eidos.fleet.fleet import Fleet

        return Fleet(self.store)


@Parameter(name="*", group="Fleet")
@dataclass(frozen=True)
class Source(Stored):
    """A fleet in a store or in files, for a command that only reads."""

    agents: Annotated[
        list[Path],
        Parameter(help="Agent files or a folder, in place of a store.", show_default=False),
    ] = field(default_factory=list)

    @contextmanager
    def read(self, reading: Reading | None, embedder: str | None = "auto") -> Iterator["Fleet"]:
        """The fleet. A bad file does not hide the others: its errors are raised at the end."""
        from eidos.fleet.fleet import Fleet

        if self.agents and self.store is not None:
            raise UsageError("--agents stands in place of --store. Pass one of them.")
        reading = reading or Reading()
        vocabularies = reading.vocabularies()
        files = list(read_files(self.agents, host=reading.host))
        problems = [problem for file in files for problem in file.problems]
        print_problems((one for one in problems if one.severity == "warning"), sys.stderr)
        agents, errors = [one for file in files for one in file.agents], errors_in(problems)
        if errors and not agents:
            raise AgentValidationError(errors)
        try:
            with (
                Fleet.from_agents(agents, vocabularies=vocabularies, embedder=embedder)
                if self.agents
                else Fleet(self.store, vocabularies=vocabularies, embedder=embedder)
            ) as fleet:
                yield fleet
        except BaseException:
            print_problems(errors, sys.stderr)  # They may be why an agent was not found.
            raise
        if errors:
            raise AgentValidationError(errors)
