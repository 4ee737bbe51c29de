"""One conversation with an agent, whose tool calls are answered from the test and never run."""

import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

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
    error: str | None = None
    """Why there is no outcome."""
    evidence: list[str] = field(default_factory=list)
    """What a judge answered, and the words that it quoted."""
    prompt_tokens: int | None = None
    """The size of the first request, where the backend says."""

    @property
    def passed(self) -> bool:
        """Whether it ran to its end, and met every expectation."""
        return not (self.failures or self.error)

    @property
    def calls(self) -> list[ToolCall]:
        """Every call that the agent made, in order."""
        own = (turn for turn in self.messages if turn.role == "assistant")
        return [call for turn in own for call in turn.tool_calls]

    @property
    def reply(self) -> str:
        """The agent's last message."""
        last = self.messages[-1:]
        return last[0].content.strip() if last and last[0].role == "assistant" else ""

    @property
    def said(self) -> str:
        """All of the agent's text since the user last spoke, with what came beside a call."""
        texts: list[str] = []
        for turn in self.messages:
            if turn.role == "user":
                texts = []
            elif turn.role == "assistant" and turn.content.strip():
                texts.append(turn.content.strip())
        return "\n".join(texts)

    async def hold(
        self,
        ask: Ask,
        opening: ChatRequest,
        turns: Sequence[str],
        results: Mapping[str, Any] | None,
        max_steps: int,
    ) -> None:
        """Says each turn. With no `results`, the agent has answered its own calls."""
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
                    text = result if isinstance(result, str) else _json(result)
                    self.messages.append(Message("tool", text, (call,)))
            else:
                raise ReplyError(
                    f"The agent was still calling tools after {max_steps} steps. Give it the "
                    "`results` that it waits for, or raise the test's `max_steps`."
                )

    def transcript(self) -> list[dict[str, Any]]:
        """The messages as JSON data."""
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
    """A call as people write it: `lookup_order(order_id="12")`."""
    arguments = (f"{name}={_json(value)}" for name, value in call.arguments.items())
    return f"{call.name}({', '.join(arguments)})"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
