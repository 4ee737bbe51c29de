"""`Renderer`: a render in a model's wording, wherever that wording is verified."""

import asyncio
import copy
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Self

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext, RenderFormat
from eidos.descriptor.vocabulary import Vocabularies, registry_of
from eidos.enrichment import requests
from eidos.enrichment.cache import Cache, DiskCache
from eidos.enrichment.lru_cache import LruCache
from eidos.enrichment.rewriter import Rewriter
from eidos.folders import cache_folder
from eidos.grouping import by_key
from eidos.models.blocking import run_sync
from eidos.models.chat import DEFAULT_TIMEOUT, ChatModel
from eidos.models.chat.client import ModelClient
from eidos.phrasing import series
from eidos.rendering.facts import Audience, Fact, Section, context_facts, facts
from eidos.rendering.prompt import (
    WRITERS,
    Fallback,
    RenderedPrompt,
    checked_context,
    rendered,
    warned,
)
from eidos.rendering.variables import filled
from eidos.rendering.wording import REWRITE, by_section
from eidos.verification.checker_specs import CheckerSpec, checker_for

MEMORY_ENTRIES = 1024


class Renderer:
    """Renders with a model's wording. Any section that fails its check keeps Eidos's own.

    `model` is a spec such as `ollama:qwen3:8b` or a function; with none, renders are structural.
    `checker` is as for `verify`. `timeout` is the seconds for one call and its retries. `cache` is
    True for memory and the default folder, the path of another folder, or False for no cache.
    One renderer may be shared by threads and tasks.
    """

    def __init__(
        self,
        model: str | ChatModel | None = None,
        *,
        checker: CheckerSpec = "words",
        timeout: float = DEFAULT_TIMEOUT,
        cache: bool | str | PathLike[str] = True,
        vocabularies: Vocabularies = None,
    ) -> None:
        self._registry = None if vocabularies is None else registry_of(vocabularies)
        self._memory = MEMORY_ENTRIES if cache else 0
        self._finished: LruCache[RenderedPrompt] = LruCache(self._memory)
        self._rewriter = None
        spec, checker = checker, checker_for(checker, timeout)
        self._own_checker = None if checker is spec else checker
        if model is not None:
            folder = Path(cache) if not isinstance(cache, bool) else cache and cache_folder()
            store = Cache(DiskCache(folder) if folder else None, self._memory)
            self._rewriter = Rewriter(ModelClient(model, timeout=timeout), checker, store, timeout)

    def with_vocabularies(self, vocabularies: Vocabularies) -> "Renderer":
        """A renderer with other vocabularies that shares this one's model and cache. Close this."""
        other = copy.copy(self)
        other._registry = None if vocabularies is None else registry_of(vocabularies)
        other._finished = LruCache(self._memory)
        return other

    def render(
        self, agent: AgentDescriptor, context: AgentPromptContext | None = None
    ) -> RenderedPrompt:
        """The render. It works inside a running event loop too, which it then blocks."""
        context = checked_context(agent, context)
        return warned(self._at_hand(agent, context) or run_sync(self._enriched(agent, context)))

    async def arender(
        self, agent: AgentDescriptor, context: AgentPromptContext | None = None
    ) -> RenderedPrompt:
        """The render, for async code."""
        context = checked_context(agent, context)
        return warned(self._at_hand(agent, context) or await self._enriched(agent, context))

    async def _enriched(
        self, agent: AgentDescriptor, context: AgentPromptContext
    ) -> RenderedPrompt:
        assert self._rewriter is not None
        shown, is_card = filled(agent, context), context.format is RenderFormat.A2A_CARD
        fixed = facts(shown, audience=Audience.PROMPT, vocabularies=self._registry)
        task = context_facts(context)
        if is_card:
            jobs = [requests.card_job(shown, self._registry)]
        else:
            # Two requests, so that a new goal leaves the identity's rewrite in the cache.
            jobs = [
                requests.prompt_job(fixed, requests.IDENTITY_INSTRUCTIONS),
                requests.prompt_job(task, requests.GOAL_INSTRUCTIONS),
            ]
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(self._rewriter.rewrite(job)) for job in jobs if job.parts]
        rewrite = {key: found for task in tasks for key, found in task.result().items()}
        while True:
            texts = {subject: text for subject, text in rewrite.items() if isinstance(text, str)}
            if is_card:
                prompt = rendered(_described(agent, texts), context, self._registry)
                break
            content = WRITERS[context.format](_reworded([*fixed, *task], texts))
            prompt = replace(rendered(agent, context, self._registry), content=content)
            if not (doubted := await self._rewriter.doubted(prompt, texts, self._registry)):
                break
            rewrite |= doubted
        fallbacks = tuple(why for why in rewrite.values() if isinstance(why, Fallback))
        prompt = replace(
            prompt,
            agent=agent,
            enriched=bool(texts),
            fallbacks=fallbacks,
            checker=self._rewriter.checker.name,
            warnings=(*prompt.warnings, *_warnings(fallbacks)),
        )
        if not any(fallback.failed for fallback in fallbacks):  # Else another try could go better.
            self._finished.put((agent.fingerprint, context.fingerprint), prompt)
        return prompt

    def close(self) -> None:
        """Close the models' connections. A later render opens new ones."""
        if self._rewriter:
            self._rewriter.client.close()
        if close := getattr(self._own_checker, "close", None):
            close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _at_hand(
        self, agent: AgentDescriptor, context: AgentPromptContext
    ) -> RenderedPrompt | None:
        if self._rewriter is None:
            return rendered(agent, context, self._registry)
        return self._finished.get((agent.fingerprint, context.fingerprint))


def _described(agent: AgentDescriptor, texts: Mapping[str, str]) -> AgentDescriptor:
    """Copy the agent, with these texts as its capabilities' descriptions."""
    capabilities = [
        capability.replace(
            description=texts.get(f"capability:{capability.name}", capability.description)
        )
        for capability in agent.capabilities
    ]
    return agent.replace(capabilities=capabilities)


def _reworded(told: Sequence[Fact], texts: Mapping[str, str]) -> list[Fact]:
    """The facts, with each reworded section's as one that holds its new text."""
    result = []
    for section, group in by_section(told).items():
        if section in texts:
            text = " ".join([texts[section], *(fact.text for fact in group if not fact.required)])
            heading = group[0].heading if section is Section.ROLE else None
            group = [Fact(section, section, REWRITE, text, text, text, heading=heading)]
        result += group
    return result


def _warnings(fallbacks: Iterable[Fallback]) -> list[str]:
    sections = by_key((fallback.reason, fallback.section) for fallback in fallbacks)
    return [
        f"Structural text is used for {series(names)}: {why}" for why, names in sections.items()
    ]
