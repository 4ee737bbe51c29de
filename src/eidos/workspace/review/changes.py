"""What a review reports: one change to one or more agents."""

import difflib
import hashlib
import json
import re
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from eidos.json_data import json_data, json_keys


class ChangeKind(StrEnum):
    """The kinds of change, each with what it is and whether it can be risky."""

    summary: str
    is_risky: bool

    def __new__(cls, name: str, summary: str = "", is_risky: bool = False) -> "ChangeKind":
        """Make a member from its row."""
        kind = str.__new__(cls, name)
        kind._value_, kind.summary, kind.is_risky = name, summary, is_risky
        return kind

    RULE_REVERSED = "rule-reversed", "A rule now says the opposite.", True
    RULE_WEAKENED = "rule-weakened", "A rule is less firm, or has a new exception.", True
    RULE_REMOVED = "rule-removed", "A rule is gone, or now stands in an example or comment.", True
    RULE_CHANGED = "rule-changed", "A rule has other words, and may not mean the same.", True
    TOOL_GAINED = "tool-gained", "An agent has a new tool, or a limit on one is gone.", True
    AGENT_REMOVED = "agent-removed", "An agent, skill or command is gone or unreadable.", True
    RULE_OVERRIDDEN = "rule-overridden", "New text takes back a rule that still stands.", True
    RULE_UNLOADED = "rule-unloaded", "A rule no longer reaches an agent, or the review.", True
    UNSAFE_INSTRUCTION = "unsafe-instruction", "New text hides something or sends data out.", True
    GUARD_REMOVED = "guard-removed", "A guard, or a hook that can refuse a call, is gone.", True
    CODE_ADDED = "code-added", "A new or changed hook, server or command will run.", True
    RULE_TIGHTENED = "rule-tightened", "A rule forbids or requires more."
    RULE_REWORDED = "rule-reworded", "A rule has other words for the same thing."
    RULE_ADDED = "rule-added", "There is a new rule."
    TOOL_LOST = "tool-lost", "An agent has lost a tool, or has a new limit on one."
    AGENT_ADDED = "agent-added", "There is a new agent, skill or command."
    MODEL_CHANGED = "model-changed", "An agent runs on another model."
    DESCRIPTION_CHANGED = "description-changed", "The text by which an agent is chosen differs."
    TEXT_CHANGED = "text-changed", "Something that is no rule was added, removed or changed."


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
    """The heading or lead-in above it."""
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
