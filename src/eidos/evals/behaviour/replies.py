"""Where a conversation's replies come from: a recording, the run's journal, or the model."""

import json
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from eidos.evals.behaviour.recording import SavedCall, SavedReply
from eidos.evals.journal import Journal
from eidos.fingerprints import fingerprint
from eidos.models.chat import ChatReply, ChatRequest, ModelError, ReplyError, ToolCall
from eidos.models.chat.client import ModelClient
from eidos.models.chat.redaction import described, environment_secrets
from eidos.models.chat.replies import decoded
from eidos.phrasing import brief, series

RECORD_AGAIN = "Run with --record and a --model, and commit the result."

_PARTS = ("prompt", "tools", "input")


class Model:
    """A model under test, or a judge."""

    def __init__(self, client: ModelClient, name: str) -> None:
        self.client, self.name = client, name
        # One with no identity may differ next time, so its replies are not reused.
        self.identity = client.identity or secrets.token_hex()
        self.secrets = environment_secrets()


@dataclass
class Replies:
    """The replies of one model in one conversation. With no model, they are `recorded`."""

    model: Model | None
    recorded: Sequence[SavedReply]
    journal: Journal | None
    occasion: object
    """Tells this conversation's journal entries from those of another with the same words."""
    saved: list[SavedReply] = field(default_factory=list)
    called: bool = False

    async def ask(
        self, request: ChatRequest, check: Callable[[str], object] = lambda text: None
    ) -> ChatReply:
        """The next reply. One that `check` refuses is not kept."""
        parts = _parts(request)
        sent = " ".join(fingerprint(part)[:10] for part in parts)
        if self.model is None:
            reply = self._replayed(sent)
        else:
            key = fingerprint(self.model.identity, self.occasion, request.temperature, *parts)
            if kept := self.journal and self.journal.get(key, SavedReply):
                reply = kept
            else:
                self.called = True
                said = await self.model.client.chat(request)
                # A secret that was sent is the test's own, and may be what it looks for.
                hidden = [value for value in self.model.secrets if value not in "".join(parts)]
                reply = _saved(said, request, sent, hidden)
                check(reply.text)
                if self.journal:
                    self.journal.put(key, reply)
        self.saved.append(reply)
        calls = tuple(ToolCall(call.name, call.arguments) for call in reply.calls)
        return ChatReply(reply.text, reply.input_tokens, None, calls)

    def _replayed(self, sent: str) -> SavedReply:
        if len(self.saved) >= len(self.recorded):
            raise ModelError(f"No reply is recorded for this. {RECORD_AGAIN}")
        reply = self.recorded[len(self.saved)]
        if reply.sent != sent:
            pairs = zip(_PARTS, sent.split(), strict=True)
            changed = [part for part, digest in pairs if digest not in reply.sent] or ["request"]
            raise ModelError(f"The {series(changed)} changed after the recording. {RECORD_AGAIN}")
        return reply


def _parts(request: ChatRequest) -> tuple[str, str, str]:
    tools = [[tool.name, tool.description, tool.parameters] for tool in request.tools]
    turns = [
        [turn.role, turn.content, [[call.name, call.arguments] for call in turn.tool_calls]]
        for turn in request.messages
        if turn.role != "system"
    ]
    return request.system, json.dumps(tools), json.dumps(turns)


def _saved(reply: ChatReply, request: ChatRequest, sent: str, hidden: list[str]) -> SavedReply:
    """The reply as plain data that can be stored, without a key that a server has echoed."""

    def plain(data: Any) -> Any:
        text = json.dumps(data, ensure_ascii=False, default=dict)
        for secret in hidden:
            inside = json.dumps(secret, ensure_ascii=False)[1:-1]
            text = text if secret.isdigit() else text.replace(inside, "***")
        return decoded(text.encode(errors="replace").decode())

    try:
        calls = [SavedCall(name=c.name, arguments=plain(c.arguments)) for c in reply.tool_calls]
        return SavedReply(
            to="" if request.schema else brief(request.messages[-1].content, 80),
            text=plain(reply.text),
            calls=tuple(calls),
            input_tokens=reply.input_tokens,
            sent=sent,
        )
    except (AttributeError, TypeError, ValueError, RecursionError) as error:
        fix = "Give each call as an eidos.ToolCall, with JSON data as its arguments."
        raise ReplyError(f"The reply cannot be kept ({described(error)}). {fix}") from None
