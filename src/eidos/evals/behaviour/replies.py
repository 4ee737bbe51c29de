"""Where a conversation's replies come from: a recording, the run's journal, or the model."""

import json
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar

from eidos.evals.behaviour.conversation import as_json
from eidos.evals.behaviour.masking import Secrets
from eidos.evals.behaviour.recording import SavedReply
from eidos.evals.results import Usage
from eidos.evals.runner import Runner
from eidos.fingerprints import fingerprint
from eidos.models.chat import (
    ChatReply,
    ChatRequest,
    Message,
    ModelError,
    ReplyError,
    TextReply,
)
from eidos.models.chat.client import ModelClient
from eidos.models.chat.redaction import described
from eidos.models.chat.replies import decoded, read_reply
from eidos.models.chat.tool_calls import with_written_calls
from eidos.phrasing import brief, series

T = TypeVar("T")

RECORD_AGAIN = "Run with --record and a --model, and commit the result."

_PARTS = ("prompt", "tools", "input")
_FIRST_JUDGE = "63ceca5876"
"""The hash of the judge's prompt in the first recordings. Their answers still count."""


class Step(ChatReply):
    """What an agent that runs its own tools says on the way to its reply."""


class _WatchedPrompt(Message):
    """A system message that notes whether its text was read."""

    was_read = False

    def __getattribute__(self, name: str) -> Any:
        if name == "content":
            object.__setattr__(self, "was_read", True)
        return object.__getattribute__(self, name)


@dataclass
class Replies:
    """The replies of one model in one conversation. In a replay, they are `recorded`."""

    runner: Runner
    occasion: object
    """Tells this conversation's journal entries from those of another with the same words."""
    secrets: Secrets
    usage: dict[str, Counter[str]]
    """The calls, tokens and milliseconds that each model has taken in this run."""
    is_replay: bool
    model: ModelClient | None
    recorded: Sequence[SavedReply]
    runs_own_tools: bool = False
    saved: list[SavedReply] = field(default_factory=list)

    @property
    def is_masked(self) -> bool:
        """Whether what is saved differs from what was said."""
        return any(reply.masked for reply in self.saved)

    async def ask(
        self, request: ChatRequest, check: Callable[[str], object] = lambda text: None
    ) -> ChatReply:
        """Get the next reply. One that `check` refuses is not kept."""
        parts = _parts(request, with_own_words=not self.is_masked)
        sent = " ".join(fingerprint(part)[:10] for part in parts)
        if self.is_replay or self.model is None:
            reply = saved = self._replayed(sent)
        else:
            key = fingerprint(self.model.identity, self.occasion, request.temperature, *parts)
            step = partial(self._heard, self.model, request, sent, check)
            reply = await self.runner.once(key, SavedReply, step, self._can_resume)
            saved = self._masked(reply.replace(thinking=""))
        self.saved.append(saved)
        said = ChatReply(reply.text, tool_calls=reply.calls, thinking=reply.thinking)
        return with_written_calls(said, request)

    async def value(self, request: ChatRequest, parse: Callable[[Any], T]) -> T:
        """Get the next reply's JSON object, as `parse` reads it."""
        read = partial(read_reply, parse=parse)
        reply = await self.ask(request, read)
        return read(reply.text)[0]

    def _can_resume(self, reply: SavedReply) -> bool:
        """A model with no identity may differ next time, and stars would pass for no leak."""
        is_known = bool(self.model and self.model.identity)
        is_plain = self.secrets.hide(reply.thinking) == reply.thinking
        return is_known and is_plain and not (self.is_masked or self._masked(reply).masked)

    def _replayed(self, sent: str) -> SavedReply:
        if len(self.saved) >= len(self.recorded):
            raise ModelError(
                f"No reply is recorded for this: it is new, or it ended in an error. {RECORD_AGAIN}"
            )
        reply = self.recorded[len(self.saved)]
        if reply.sent not in (sent, _FIRST_JUDGE + sent[10:]):
            pairs = zip(_PARTS, sent.split(), strict=True)
            changed = [part for part, digest in pairs if digest not in reply.sent] or ["request"]
            raise ModelError(f"The {series(changed)} changed after the recording. {RECORD_AGAIN}")
        return reply

    async def _heard(
        self, model: ModelClient, request: ChatRequest, sent: str, check: Callable[[str], object]
    ) -> SavedReply:
        """Ask the model, and make plain data of its reply."""
        prompt = None
        if request.system:
            prompt = _WatchedPrompt("system", request.system)
            request = replace(request, messages=(prompt, *request.messages[1:]))
        began = time.monotonic()
        said = await model.chat(request)
        taken = round(1000 * (time.monotonic() - began))
        self.usage[model.name].update(dict(Usage.of(said)), ms=taken)
        check(said.text)
        try:
            calls = [{"name": call.name, "arguments": call.arguments} for call in said.tool_calls]
            asked = "" if request.schema else request.messages[-1].content
            return SavedReply(
                to=brief(self.secrets.hide(asked), 80),
                text=_plain(said.text),
                calls=_plain(calls),
                lists_calls=self.runs_own_tools and not isinstance(said, TextReply),
                goes_on=isinstance(said, Step),
                thinking=said.thinking,
                read_prompt=prompt is None or prompt.was_read,
                input_tokens=said.input_tokens,
                sent=sent,
            )
        except (AttributeError, TypeError, ValueError, RecursionError) as error:
            fix = "Give each call as an eidos.ToolCall, with JSON data as its arguments."
            raise ReplyError(f"The reply cannot be kept ({described(error)}). {fix}") from None

    def _masked(self, reply: SavedReply) -> SavedReply:
        self.secrets.learn(reply.text, *(as_json(call.arguments) for call in reply.calls))
        text = self.secrets.hide(reply.text)
        calls = tuple(map(self.secrets.hide_call, reply.calls))
        if (text, calls) == (reply.text, reply.calls):
            return reply
        return reply.replace(text=text, calls=calls, masked=True)


def _parts(request: ChatRequest, *, with_own_words: bool) -> tuple[str, str, str]:
    """Write out the prompt, the tools and the input. A replay lacks the words that were masked."""
    tools = [[tool.name, tool.description, tool.parameters] for tool in request.tools]
    turns = []
    for turn in request.messages:
        if with_own_words and turn.role != "system":
            calls = [[call.name, call.arguments] for call in turn.tool_calls]
            turns.append([turn.role, turn.content, calls])
        elif turn.role in ("user", "tool"):
            turns.append([turn.role, turn.content])
    return request.system, json.dumps(tools), json.dumps(turns)


def _plain(data: Any) -> Any:
    return decoded(
        json.dumps(data, ensure_ascii=False, default=dict).encode(errors="replace").decode()
    )
