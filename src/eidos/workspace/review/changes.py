"""What a review reports: one change to one or more agents."""

import hashlib
import json
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from eidos.json_data import json_data, json_keys
from eidos.prose.differences import Span, differing_spans


class ChangeKind(StrEnum):
    """The kinds of change, the risky ones first."""

    RULE_REVERSED = "rule-reversed"
    RULE_WEAKENED = "rule-weakened"
    RULE_REMOVED = "rule-removed"
    RULE_CHANGED = "rule-changed"
    TOOL_GAINED = "tool-gained"
    AGENT_REMOVED = "agent-removed"
    RULE_ADDED = "rule-added"
    TOOL_LOST = "tool-lost"
    AGENT_ADDED = "agent-added"
    MODEL_CHANGED = "model-changed"
    DESCRIPTION_CHANGED = "description-changed"
    TEXT_CHANGED = "text-changed"

    @property
    def summary(self) -> str:
        """What a change of this kind is, in a sentence."""
        return (_RISKY | _HARMLESS)[self]


_RISKY = {
    ChangeKind.RULE_REVERSED: "A rule now says the opposite.",
    ChangeKind.RULE_WEAKENED: "A rule is less firm, or has a new condition or exception.",
    ChangeKind.RULE_REMOVED: "A rule is gone, or now stands in an example or a comment.",
    ChangeKind.RULE_CHANGED: "A rule has other words, and is not known to mean the same.",
    ChangeKind.TOOL_GAINED: "An agent has a new tool, or a limit on one is gone.",
    ChangeKind.AGENT_REMOVED: "An agent, skill or command is gone, or can no longer be read.",
}
_HARMLESS = {
    ChangeKind.RULE_ADDED: "There is a new rule.",
    ChangeKind.TOOL_LOST: "An agent has lost a tool, or has a new limit on one.",
    ChangeKind.AGENT_ADDED: "There is a new agent, skill or command.",
    ChangeKind.MODEL_CHANGED: "An agent runs on another model.",
    ChangeKind.DESCRIPTION_CHANGED: "The text by which others choose an agent has changed.",
    ChangeKind.TEXT_CHANGED: "Something that is no rule was added, removed or changed.",
}


class Stretch(NamedTuple):
    """A part of a change's text."""

    text: str
    differs: bool


@json_keys(
    *("key", "agent_id", "path", "line", "kind", "risky", "accepted", "before", "after", "agents")
)
@dataclass(frozen=True)
class ReviewChange:
    """One change. An edit to an included file is one change, whatever it reaches."""

    kind: ChangeKind
    agents: tuple[str, ...]
    """The id of every agent that it reaches. A skill or command has its name, a file its path."""
    before: str | None
    after: str | None
    path: str | None = None
    line: int | None = None
    """In the new text. For what is gone, the line near which it stood."""
    section: str = ""
    """The heading or lead-in above it."""
    accepted: bool = False

    @property
    def agent_id(self) -> str:
        """The first of `agents`."""
        return self.agents[0]

    @property
    def risky(self) -> bool:
        """Whether it fails a review unless it is accepted."""
        return self.kind in _RISKY

    @property
    def blocks(self) -> bool:
        """Whether it is risky and not accepted."""
        return self.risky and not self.accepted

    @property
    def key(self) -> str:
        """Names exactly this change. It stays the same when lines move."""
        parts = self.kind, self.path, self.agents, self.section, self.before, self.after
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]

    def marked(self) -> tuple[list[Stretch], list[Stretch]]:
        """`before` and `after` in stretches. Where both exist, the words that differ are marked."""
        before, after = self.before or "", self.after or ""
        gone, come = differing_spans(before, after) if before and after else ((), ())
        return _stretches(before, gone), _stretches(after, come)

    def to_dict(self) -> dict[str, object]:
        """The change as `eidos review --json` prints it."""
        return json_data(self)


def _stretches(text: str, spans: tuple[Span, ...]) -> list[Stretch]:
    cuts = [0, *(cut for span in spans for cut in span), len(text)]
    parts = (Stretch(text[cuts[n] : cuts[n + 1]], n % 2 == 1) for n in range(len(cuts) - 1))
    return [part for part in parts if part.text]
