"""One request, from the model through the checker, with each step cached."""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from functools import partial

from eidos.descriptor.vocabulary import Vocabularies
from eidos.enrichment.cache import Cache, T
from eidos.enrichment.requests import Part, RewriteJob
from eidos.enrichment.vetting import objection, rules_fingerprint
from eidos.errors import EidosError
from eidos.fingerprints import fingerprint
from eidos.models.chat import ChatReply, ModelError
from eidos.models.chat.client import ModelClient
from eidos.prose.checkers import Checker
from eidos.prose.paraphrases import is_small
from eidos.rendering.prompt import Fallback, RenderedPrompt

_CLEANUP = 3.0
"""Seconds beyond a call's own deadline, in which it ends what it started."""

REPLIES: ContextVar[list[ChatReply]] = ContextVar("replies")
"""A task that wants to know what its renders cost sets a list, which gets each call's reply."""

Rewrite = dict[str, str | Fallback]
"""For each subject, its verified text, or why it has none."""


@dataclass(frozen=True)
class Rewriter:
    """A model, the checker that vets it, and their cache."""

    client: ModelClient
    checker: Checker
    cache: Cache
    timeout: float

    async def rewrite(self, job: RewriteJob) -> Rewrite:
        """The job's verified texts. A failure of either model is a fallback, never an error."""
        reply, failure = {}, ""
        try:
            reply = await self._reply(job)
        except ModelError as error:
            failure = f"the model failed. {error}"
        rewrite: Rewrite = {}
        for part in job.parts:
            try:
                reason = failure or await self._objection(reply[part.key], part, job)
            except Exception as error:
                reason = failure = _failure(error)
            if reason:
                reason = failure or f"the rewrite was rejected: {reason}."
                rewrite[part.subject] = Fallback(part.subject, reason, failed=bool(failure))
            else:
                rewrite[part.subject] = reply[part.key]
        return rewrite

    async def doubted(
        self, prompt: RenderedPrompt, texts: dict[str, str], vocabularies: Vocabularies
    ) -> Rewrite:
        """The sections that a small checker refuses once they stand among the others.

        Its answer moves with the words around a sentence, and a render must pass `verify`.
        """
        from eidos.verification.verifying import averify

        async def refused() -> list[str]:
            found = await averify(
                prompt.agent, prompt, checker=self.checker, vocabularies=vocabularies
            )
            lost = {fact.section for fact in found.missing_facts}
            added = (key for key in texts if any(said in texts[key] for said in found.unsupported))
            return [] if found else sorted({*added} | (lost & texts.keys()) or texts)

        if not (texts and is_small(self.checker)):
            return {}
        told = prompt.agent.fingerprint, prompt.context.fingerprint, prompt.content
        try:
            sections = await self._verdict(refused, "whole", *told)
        except Exception as error:
            return {section: Fallback(section, _failure(error), failed=True) for section in texts}
        reason = "the rewrite was rejected: among the other sections, the checker doubts it."
        return {section: Fallback(section, reason, failed=False) for section in sections}

    async def _reply(self, job: RewriteJob) -> dict[str, str]:
        request = job.request()

        async def ask() -> dict[str, str]:
            reply = ChatReply("")  # A call that fails counts too.
            try:
                texts, _, reply = await self.client.ask(request, job.parse)
            finally:
                REPLIES.get([]).append(reply)
            return texts

        # Made from the request that is sent, so nothing can change one and not the other.
        key = fingerprint("reply", self.client.identity, asdict(request))
        try:
            # The wait for another process that asks the same counts against the deadline.
            async with asyncio.timeout(self.timeout + _CLEANUP):
                return await self.cache.get(key, ask, lasting=self.client.identity is not None)
        except TimeoutError:
            raise ModelError(
                f"The call to {self.client.name} timed out after {self.timeout:g} s, counting "
                "the wait for another process that asks the same. Allow more time with --timeout."
            ) from None

    async def _objection(self, text: str, part: Part, job: RewriteJob) -> str:
        vet = partial(objection, text, part, job, self.checker)
        return await self._verdict(vet, job.facts, part.key, text)

    async def _verdict(self, check: Callable[[], Awaitable[T]], *about: object) -> T:
        """Give a check's cached outcome, or run it within the deadline."""
        identity = self.checker.identity
        key = fingerprint("verdict", identity, rules_fingerprint(), *about)
        lasting = None not in (identity, self.client.identity)
        async with asyncio.timeout(self.timeout + _CLEANUP):
            return await self.cache.get(key, check, lasting=lasting)


def _failure(error: Exception) -> str:
    """Say why a checker failed. It may be anyone's code, so only our own words are shown."""
    why = error if isinstance(error, EidosError) else f"It raised {type(error).__name__}."
    return f"the checker failed. {why}"
