"""What `route` answers with."""

from dataclasses import dataclass
from typing import Literal

from eidos.fleet.health import HealthStatus
from eidos.json_data import json_data, json_keys

Method = Literal["words", "words+embeddings"]


@json_keys()
@dataclass(frozen=True, slots=True)
class Match:
    """An agent that could take the task, and why it has its rank."""

    agent_id: str
    name: str
    score: float
    """What the matches are sorted by: `fit`, adjusted for the agent's record and health."""
    fit: float
    """How like the task is to what the agent declares, or has succeeded at."""
    similarity: float | None
    """The cosine of the embeddings. None when routing by words alone."""
    words: tuple[str, ...]
    """The task's words that the agent shares, weightiest first."""
    capability: str | None
    """The capability that is nearest in meaning, if one stands out."""
    outcomes: int
    """How many outcomes `reliability` rests on."""
    reliability: float | None
    """The Wilson lower bound of its success rate. None for a newcomer."""
    status: HealthStatus
    reason: str

    def to_dict(self) -> dict[str, object]:
        """The match as JSON data."""
        return json_data(self)


@json_keys()
@dataclass(frozen=True, slots=True)
class LeftOut:
    """An agent that fits well enough to be listed, but is degraded or excluded."""

    agent_id: str
    status: HealthStatus
    reason: str

    def to_dict(self) -> dict[str, object]:
        """The agent and the cause as JSON data."""
        return json_data(self)


@json_keys()
@dataclass(frozen=True, slots=True)
class Routing:
    """The agents for a task, best first."""

    task: str
    confident: bool
    """Whether the first match fits well enough to be given the task unasked."""
    matches: tuple[Match, ...]
    left_out: tuple[LeftOut, ...]
    method: Method

    def to_dict(self) -> dict[str, object]:
        """The ranking as JSON data."""
        return json_data(self)
