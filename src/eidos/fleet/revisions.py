"""The results of registry calls: revisions, registrations and pages of agents."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from eidos.descriptor.agent import AgentDescriptor
from eidos.json_data import json_data, json_keys

RegistrationStatus = Literal["added", "updated", "unchanged", "removed"]


@json_keys("agent_id", "revision", "fingerprint", "removed", "at", revision="number")
@dataclass(frozen=True, slots=True)
class Revision:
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

    def to_dict(self) -> dict[str, object]:
        """The entry as JSON data."""
        return json_data(self)


@json_keys()
@dataclass(frozen=True, slots=True)
class Registration:
    """What a write did to one agent, and the revision that the agent is now at."""

    tenant: str
    agent_id: str
    status: RegistrationStatus
    revision: int

    def to_dict(self) -> dict[str, object]:
        """The result as JSON data."""
        return json_data(self)


@dataclass(frozen=True, slots=True)
class Page:
    """Some of the agents that a search found."""

    agents: tuple[AgentDescriptor, ...]
    next: str | None
    """Pass it as `after=`, with the same filters, for the next page. None on the last."""

    def to_dict(self) -> dict[str, object]:
        """The page as JSON data."""
        return {"agents": [agent.to_dict() for agent in self.agents], "next": self.next}
