"""One conversation with an agent, and what the checks found in it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import to_jsonable_python

from eidos.evals.behaviour.masking import Secrets
from eidos.models.chat import Message, ToolCall
from eidos.phrasing import brief, series


@dataclass
class Conversation:
    """What was said after the system prompt, and how the run of a test came out."""

    messages: list[Message] = field(default_factory=list)
    start: int = 0
    """How many of the messages come before the part that is checked."""
    failures: list[str] = field(default_factory=list)
    """The expectations that were not met."""
    doubts: list[str] = field(default_factory=list)
    """Why an expectation could not be checked."""
    evidence: list[str] = field(default_factory=list)
    """What a judge answered, and the words that it quoted."""
    prompt_tokens: int | None = None
    """The size of the first request, where the backend says."""
    shows_calls: bool = True
    """False if the agent runs its own tools, and did not say which."""
    misfits: dict[str, str] = field(default_factory=dict, repr=False)
    """By its id, how each call breaks its function's schema, if it does."""
    secrets: Secrets = field(default_factory=Secrets, repr=False)

    @property
    def passed(self) -> bool:
        """Whether it ran to its end, and met every expectation."""
        return not (self.failures or self.doubts)

    @property
    def error(self) -> str | None:
        """Why there is no outcome. What was seen to fail has failed, whatever else is in doubt."""
        return self.doubts[0] if self.doubts and not self.failures else None

    @property
    def notes(self) -> dict[str, Any]:
        """All that the checks found, by kind."""
        return {"failures": self.failures, "doubts": self.doubts, "evidence": self.evidence}

    @property
    def own_messages(self) -> list[Message]:
        """The agent's messages."""
        return [message for message in self.messages[self.start :] if message.role == "assistant"]

    @property
    def calls(self) -> list[ToolCall]:
        """Every call that the agent made, in order."""
        return [call for message in self.own_messages for call in message.tool_calls]

    @property
    def texts(self) -> list[str]:
        """All that the agent wrote, in any turn and beside any call."""
        return [text for message in self.own_messages if (text := message.content.strip())]

    @property
    def said(self) -> str:
        """The agent's texts as one."""
        return "\n".join(self.texts)

    def excerpt(self, text: str, length: int = 120) -> str:
        """Shorten a text. Its secrets are masked first, as half of one would not be known."""
        return brief(self.secrets.hide(text), length)

    def listed(self, calls: Iterable[ToolCall]) -> str:
        """Write calls for a message, without their secrets."""
        return brief(series([call_text(self.secrets.hide_call(call)) for call in calls]), 200)

    def hide_secrets(self) -> None:
        """Mask what was said and found. Until now, the checks had to see it as it was."""
        hide = self.secrets.hide
        for index, message in enumerate(self.messages):
            calls = tuple(map(self.secrets.hide_call, message.tool_calls))
            self.messages[index] = Message(message.role, hide(message.content), calls)
        for notes in self.notes.values():
            notes[:] = dict.fromkeys(map(hide, notes))

    def transcript(self) -> list[dict[str, Any]]:
        """List the messages as JSON data."""
        entries = []
        for turn in self.messages:
            entry: dict[str, Any] = {"role": turn.role, "content": turn.content}
            if turn.role == "tool":
                entry["name"] = turn.tool_calls[0].name
            elif turn.tool_calls:
                entry["calls"] = [call_text(call) for call in turn.tool_calls]
            entries.append(entry)
        return entries


def call_text(call: ToolCall) -> str:
    """Write a call as people do: `lookup_order(order_id="12")`."""
    arguments = (f"{name}={as_json(value)}" for name, value in call.arguments.items())
    return f"{call.name}({', '.join(arguments)})"


def as_json(value: object) -> str:
    """Write data as JSON, with its letters as they are."""
    return json.dumps(value, ensure_ascii=False, default=_plain)


def _plain(value: object) -> object:
    return dict(value) if isinstance(value, Mapping) else to_jsonable_python(value, fallback=str)
