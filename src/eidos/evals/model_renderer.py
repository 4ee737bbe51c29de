"""Renders an eval's cases with the model under test, and counts its tokens."""

from contextvars import ContextVar
from functools import partial
from typing import Any

from eidos.descriptor.vocabulary import Vocabularies
from eidos.enrichment.renderer import Renderer
from eidos.evals.case import Case
from eidos.evals.results import Candidate, Usage
from eidos.models.chat import ChatModel, ChatReply, ChatRequest
from eidos.models.chat.client import ModelClient
from eidos.prose.checkers import Checker

_REPLIES: ContextVar[list[ChatReply]] = ContextVar("replies")


class ModelRenderer:
    """Renders cases with a model."""

    def __init__(
        self,
        model: str | ChatModel,
        checker: Checker,
        timeout: float,
        cache: bool,
        vocabularies: Vocabularies,
    ) -> None:
        self._client = ModelClient(model, timeout=timeout)
        self.name, self.identity = self._client.name, self._client.identity
        self._renderer = Renderer(
            _Metered(self._client),
            checker=checker,
            timeout=timeout,
            cache=cache,
            vocabularies=vocabularies,
        )

    async def candidate(self, case: Case) -> Candidate:
        """The case in the model's wording, as far as that is verified."""
        replies: list[ChatReply] = []
        _REPLIES.set(replies)
        prompt = await self._renderer.arender(case.agent, case.task)
        return Candidate(
            text=prompt.content,
            enriched=prompt.enriched,
            fallbacks=tuple(
                (str(fallback.section), fallback.reason) for fallback in prompt.fallbacks
            ),
            failure=next(
                (fallback.reason for fallback in prompt.fallbacks if fallback.failed), None
            ),
            usage=Usage.of(*replies),
        )

    def close(self) -> None:
        """Closes the model's connections."""
        self._client.close()


class _Metered:
    """A model that notes each reply for the case that asked."""

    def __init__(self, client: ModelClient) -> None:
        self._client = client
        self.__name__, self.identity = client.name, client.identity

    async def __call__(self, request: ChatRequest) -> ChatReply:
        reply = ChatReply("")
        try:
            reply = (await self._client.ask(request, partial(_whole, request))).reply
        finally:
            _REPLIES.get().append(reply)
        return reply


def _whole(request: ChatRequest, data: Any) -> None:
    if absent := [key for key in (request.schema or {}).get("required", ()) if key not in data]:
        raise ValueError(f"{absent[0]} is missing")
