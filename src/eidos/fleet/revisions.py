"""Revisions, registrations, and the searches and pages of agents."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.record import Record, optional
from eidos.descriptor.values import Line
from eidos.json_data import JsonResult, json_keys

RegistrationStatus = Literal["added", "updated", "unchanged", "removed"]


@json_keys("agent_id", "revision", "fingerprint", "removed", "at", revision="number")
class Revision(JsonResult):
    """One entry of an agent's history. A removal is an entry with no fingerprint."""

    agent_id: str
    number: int
    """Counts from 1 for each agent of each tenant."""
    fingerprint: str | None
    at: datetime

    @property
    def removed(self) -> bool:
        """Whether this entry is the agent's removal."""
        return self.fingerprint is None


class Registration(JsonResult):
    """What a write did to one agent, and the revision that the agent is now at."""

    tenant: str
    agent_id: str
    status: RegistrationStatus
    revision: int


class Search(Record):
    """What `find` was asked."""

    slot: Line | None = optional("The agent's role, such as `reviewer`.")
    capability: Line | None = optional("Such as `code-review`.")
    tag: Line | None = optional("A capability's keyword.")
    domain: Line | None = optional("Leaves out the agents that exclude it.")
    limit: Annotated[int, Field(ge=1, le=10**9)] | None = None
    after: str | None = optional("The `next` of the page before.")


@dataclass(frozen=True, slots=True)
class Page:
    """Some of the agents that a search found."""

    agents: tuple[AgentDescriptor, ...]
    next: str | None
    """Pass it as `after=`, with the same filters, for the next page. None on the last."""

    def to_dict(self) -> dict[str, object]:
        """The page as JSON data."""
        return {"agents": [agent.to_dict() for agent in self.agents], "next": self.next}
