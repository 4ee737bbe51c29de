"""What a build and an import answer with."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from eidos.problems import Problem, errors_in

Status = Literal["written", "unchanged", "stale", "refused", "skipped", "leftover", "removed"]
ImportStatus = Literal["written", "updated", "unchanged", "conflict"]


@dataclass(frozen=True)
class Built:
    """What became of one agent's file for one host."""

    agent_id: str
    target: str
    path: Path
    status: Status
    losses: tuple[str, ...] = ()
    error: str | None = None
    diff: str | None = None
    unaccepted: tuple[str, ...] = ()
    """The tools that `accept_widening` would have to list, for the file to be written."""
    older: Path | None = None
    """For a file that is refused, the one that the host still runs."""
    emptied: str | None = None
    """The reason for a refusal, if it is that the agent would get none of its tools."""

    def to_dict(self) -> dict[str, object]:
        """The outcome as `eidos build --json` prints it."""
        return {
            "agent_id": self.agent_id,
            "target": self.target,
            "path": str(self.path),
            "changed": self.status in ("written", "stale", "removed"),
            "losses": list(self.losses),
            "status": self.status,
            "error": self.error,
            "diff": self.diff,
        }


@dataclass(frozen=True)
class BuildResult:
    """Each file's outcome, and the problems of the descriptors."""

    files: list[Built]
    problems: list[Problem]

    @property
    def failed(self) -> bool:
        """Whether anything was refused or invalid, or a check found a difference."""
        return bool(errors_in(self.problems)) or any(built.error for built in self.files)

    def __bool__(self) -> bool:
        return not self.failed


@dataclass(frozen=True)
class Imported:
    """What became of one host's agent."""

    agent_id: str
    host: str
    source: Path
    path: Path
    """Its descriptor."""
    status: ImportStatus
    diff: str | None = None

    def to_dict(self) -> dict[str, object]:
        """The agent as `eidos import --json` prints it."""
        return vars(self) | {"source": str(self.source), "path": str(self.path)}


@dataclass
class ImportResult:
    """Each agent's outcome, every problem, and the settings files that were written."""

    agents: list[Imported] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    settings: list[Path] = field(default_factory=list)

    @property
    def failed(self) -> bool:
        """Whether any agent was invalid or in conflict."""
        return bool(errors_in(self.problems))

    def __bool__(self) -> bool:
        return not self.failed
