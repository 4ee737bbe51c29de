"""What a review reports: one change to one or more agents."""

import difflib
import hashlib
import json
import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from eidos.hosts.tables import read_table
from eidos.json_data import json_data, json_keys

_SUMMARIES = read_table(__file__, "changes.yaml")


class ChangeKind(StrEnum):
    """The kinds of change."""

    RULE_REVERSED = "rule-reversed"
    RULE_WEAKENED = "rule-weakened"
    RULE_REMOVED = "rule-removed"
    RULE_CHANGED = "rule-changed"
    TOOL_GAINED = "tool-gained"
    AGENT_REMOVED = "agent-removed"
    RULE_OVERRIDDEN = "rule-overridden"
    RULE_UNLOADED = "rule-unloaded"
    UNSAFE_INSTRUCTION = "unsafe-instruction"
    GUARD_REMOVED = "guard-removed"
    CODE_ADDED = "code-added"
    RULE_TIGHTENED = "rule-tightened"
    RULE_REWORDED = "rule-reworded"
    RULE_ADDED = "rule-added"
    TOOL_LOST = "tool-lost"
    AGENT_ADDED = "agent-added"
    MODEL_CHANGED = "model-changed"
    DESCRIPTION_CHANGED = "description-changed"
    TEXT_CHANGED = "text-changed"

    @property
    def summary(self) -> str:
        """What it is, in a sentence."""
        return str(_SUMMARIES[self])


class Stretch(NamedTuple):
    """A part of a change's text."""

    text: str
    differs: bool


@json_keys(
    *("key", "agent_id", "path", "line", "kind", "risky", "accepted", "before", "after", "agents"),
    "cleared",
)
@dataclass(frozen=True)
class ReviewChange:
    """One change. An edit to an included file is one change, whatever it reaches."""

    kind: ChangeKind
    before: str | None
    after: str | None
    path: str | None = None
    line: int | None = 1
    """In the new text. For what is gone, the line at which it stood."""
    section: str = ""
    """The heading or lead-in above it. For calls, what now becomes of each."""
    agents: tuple[str, ...] = ()
    """The id of every agent that it reaches. A skill or command has its name, a file its path."""
    risky: bool = False
    """Whether it fails a review unless it is accepted."""
    accepted: bool = False
    cleared: bool = False
    """Whether it would be risky, had a checker not found that it means the same."""

    @property
    def agent_id(self) -> str:
        """The first of `agents`."""
        return self.agents[0]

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
        old, new = (re.findall(r"\w+|\W", text or "") for text in (self.before, self.after))
        before, after = [], []
        matcher = difflib.SequenceMatcher(str.isspace, old, new, autojunk=len(new) > 500)
        for tag, start, end, new_start, new_end in matcher.get_opcodes():
            differs = bool(old and new) and tag != "equal" and self.kind != "rule-unloaded"
            before.append(Stretch("".join(old[start:end]), differs))
            after.append(Stretch("".join(new[new_start:new_end]), differs))
        return [part for part in before if part.text], [part for part in after if part.text]

    def to_dict(self) -> dict[str, object]:
        """The change as `eidos review --json` prints it."""
        return json_data(self)
