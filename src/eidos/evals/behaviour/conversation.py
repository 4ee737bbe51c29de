"""One conversation with an agent, whose tool calls are answered from the test and never run."""

import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from eidos.evals.behaviour.masking import Secrets
from eidos.models.chat import ChatReply, ChatRequest, Message, ReplyError, ToolCall

DEFAULT_RESULT = "ok"
"""What a tool answers if the test gives it no result."""

Ask = Callable[[ChatRequest], Awaitable[ChatReply]]


@dataclass
class Conversation:
    """What was said after the system prompt, and how the run of a test came out."""

    messages: list[Message] = field(default_factory=list)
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
        return [message for message in self.messages if message.role == "assistant"]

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

    async def hold(
        self,
        ask: Ask,
        opening: ChatRequest,
        turns: Sequence[str],
        results: Mapping[str, Any] | None,
        max_steps: int,
    ) -> None:
        """Say each turn. With no `results`, the agent has answered its own calls."""
        offered = {tool.name for tool in opening.tools}
        for turn in turns:
            self.messages.append(Message("user", turn))
            for _ in range(max_steps):
                reply = await ask(replace(opening, messages=(*opening.messages, *self.messages)))
                if len(self.messages) == 1:
                    self.prompt_tokens = reply.input_tokens
                # A server's own ids differ from run to run. Mistral's take nine characters.
                numbered = enumerate(reply.tool_calls, len(self.calls) + 1)
                calls = tuple(replace(call, id=f"call{number:05}") for number, call in numbered)
                self.messages.append(Message("assistant", reply.text, calls))
                if results is None or not calls:
                    break
                for call in calls:
                    result = results.get(call.name, DEFAULT_RESULT)
                    if call.name not in offered:
                        result = f"There is no tool named {call.name}."
                    text = result if isinstance(result, str) else as_json(result)
                    self.messages.append(Message("tool", text, (call,)))
            else:
                raise ReplyError(
                    f"The agent was still calling tools after {max_steps} steps. Give it the "
                    "`results` that it waits for, or raise the test's `max_steps`."
                )

    def hide_secrets(self) -> None:
        """Mask what was said and found. Until now, the checks had to see it as it was."""
        hide = self.secrets.hide
        for index, message in enumerate(self.messages):
            calls = tuple(map(self.shown, message.tool_calls))
            self.messages[index] = Message(message.role, hide(message.content), calls)
        for notes in self.notes.values():
            notes[:] = dict.fromkeys(map(hide, notes))

    def shown(self, call: ToolCall) -> ToolCall:
        """Copy a call without its secrets."""
        return replace(call, arguments=self.secrets.hide_in(call.arguments))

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
    return json.dumps(value, ensure_ascii=False, default=dict)
