"""`Service`: the library's calls as coroutines, which HTTP, MCP and the pages share."""

import hashlib
from dataclasses import dataclass, field
from functools import partial
from typing import Self

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext, RenderFormat
from eidos.descriptor.vocabulary import VocabularyRegistry
from eidos.enrichment.lru_cache import LruCache
from eidos.enrichment.renderer import Renderer
from eidos.fleet.fleet import Fleet
from eidos.fleet.health import Health
from eidos.fleet.revisions import Revision
from eidos.fleet.routing.results import Routing
from eidos.models.chat import DEFAULT_TIMEOUT
from eidos.problems import Problem
from eidos.rendering.diff import Change, diff
from eidos.rendering.prompt import RenderedPrompt, render
from eidos.serve.telemetry import Measured
from eidos.serve.watched_folder import Folder
from eidos.serve.worker_pools import StorePool, WorkerPool
from eidos.verification.checkers import Checker, WordsChecker
from eidos.verification.verifying import Verification, averify

CACHED_AGENTS = 4096
STORE_SECONDS = 10
"""The most that a store is given for a lock or a statement."""

_CARD = AgentPromptContext(format=RenderFormat.A2A_CARD)


@dataclass(eq=False)
class CachedAgent:
    """A cached revision of an agent, with its card once that has been rendered."""

    revision: Revision
    agent: AgentDescriptor
    formats: set[RenderFormat] = field(default_factory=set)
    """The formats already rendered once. The descriptor caches their fixed part."""
    card: tuple[bytes, str] | None = None


class Service:
    """A fleet, and the models that the operator chose. It closes them all."""

    def __init__(
        self,
        fleet: Fleet,
        *,
        folder: Folder | None = None,
        renderer: Renderer | None = None,
        checker: Checker | None = None,
        vocabularies: VocabularyRegistry | None = None,
        model_calls: int = 4,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self.fleet, self.folder, self.renderer = fleet, folder, renderer
        self._checker, self._vocabularies = checker or WordsChecker(), vocabularies
        self._agents: LruCache[CachedAgent] = LruCache(CACHED_AGENTS)
        # Together they need no more connections than a store has, so no kind starves another.
        self.reads = StorePool(8, deadline=3 * STORE_SECONDS)
        self.writes = StorePool(4, deadline=3 * STORE_SECONDS)
        self._routing = WorkerPool("routing", 2, patience=30, deadline=300)
        self.computing = WorkerPool("searching and comparing", 2, patience=30, deadline=60)
        # A render is a rewrite and then its check, each with the whole timeout.
        self._models = WorkerPool("model work", model_calls, patience=1, deadline=2 * timeout + 10)

    async def current(self, tenant: str, agent_id: str) -> CachedAgent:
        """An agent now. A store is asked for the revision each time, so replicas agree."""
        if self.folder is None:
            return await self.reads.call(partial(self._current, tenant, agent_id))
        key = tenant, agent_id, self.folder.version
        cached = self._agents.get(key)
        if cached is None:
            cached = await self.reads.call(partial(self._current, tenant, agent_id))
            self._agents.put(key, cached)
        return cached

    def _current(self, tenant: str, agent_id: str) -> CachedAgent:
        revision = self.fleet.revision(agent_id, tenant=tenant)
        cached = self._agents.get((tenant, revision))
        if cached is None:
            cached = CachedAgent(revision, self.fleet.get(agent_id, revision.number, tenant=tenant))
            self._agents.put((tenant, revision), cached)
        return cached

    async def agent(
        self, tenant: str, agent_id: str, revision: int | str | None = None
    ) -> AgentDescriptor:
        """An agent now, or at a revision."""
        if revision is None:
            return (await self.current(tenant, agent_id)).agent
        return await self.reads.call(partial(self.fleet.get, agent_id, revision, tenant=tenant))

    async def card(self, tenant: str, agent_id: str) -> tuple[bytes, str]:
        """An agent's card and its ETag. No model words it, so every replica has the same bytes."""
        cached = await self.current(tenant, agent_id)
        if cached.card is None:
            card = (await self._structural(cached.agent, _CARD)).content.encode()
            cached.card = card, f'"{hashlib.sha256(card).hexdigest()[:32]}"'
        return cached.card

    async def render(
        self,
        tenant: str,
        agent_id: str,
        context: AgentPromptContext,
        *,
        revision: int | str | None = None,
        enrich: bool = True,
        is_small: bool = False,
    ) -> RenderedPrompt:
        """A render, reworded by the model if there is one.

        `is_small` says that the context is short enough to render on the event loop.
        """
        cached = await self.current(tenant, agent_id) if revision is None else None
        agent = cached.agent if cached else await self.agent(tenant, agent_id, revision)
        with Measured("render", agent) as measured:
            if enrich and self.renderer:
                prompt = await self._models.run(partial(self.renderer.arender, agent, context))
            # Filling variables makes a new descriptor, which has no fixed part at hand.
            elif cached and is_small and context.format in cached.formats and not agent.variables:
                prompt = render(agent, context, vocabularies=self._vocabularies)
            else:
                prompt = await self._structural(agent, context)
                if cached:
                    cached.formats.add(context.format)
            measured.note(format=context.format.value, enriched=prompt.enriched)
        return prompt

    async def _structural(
        self, agent: AgentDescriptor, context: AgentPromptContext
    ) -> RenderedPrompt:
        rendering = partial(render, agent, context, vocabularies=self._vocabularies)
        return await self.reads.call(rendering)

    async def verify(
        self,
        agent: AgentDescriptor,
        text: str,
        context: AgentPromptContext | None,
        *,
        strict: bool,
    ) -> Verification:
        """Whether a text states the agent's facts, and no others."""
        checker, known = self._checker, self._vocabularies
        pool = self.computing if isinstance(checker, WordsChecker) else self._models
        with Measured("verify", agent) as measured:
            result = await pool.run(
                lambda: averify(
                    agent, text, context, checker=checker, strict=strict, vocabularies=known
                )
            )
            measured.note(complete=result.complete, faithful=result.faithful)
        return result

    async def probe(
        self, tenant: str, agent_id: str, capability: str | None = None, domain: str | None = None
    ) -> Health:
        """Whether an agent can take a task now. State is never cached."""
        probing = partial(self.fleet.probe, agent_id, capability, domain=domain, tenant=tenant)
        with Measured("probe", await self.agent(tenant, agent_id)) as measured:
            health = await self.reads.call(probing)
            measured.note(status=health.status.value)
        return health

    async def route(self, tenant: str, task: str, domain: str | None, limit: int) -> Routing:
        """The agents for a task, best first."""
        routing = partial(self.fleet.route, task, domain=domain, limit=limit, tenant=tenant)
        with Measured("route") as measured:
            ranked = await self._routing.call(routing)
            measured.note(confident=ranked.confident, method=ranked.method)
        return ranked

    async def diff(self, before: AgentDescriptor, after: AgentDescriptor) -> tuple[Change, ...]:
        """What differs between two descriptors."""
        return await self.reads.call(partial(diff, before, after, vocabularies=self._vocabularies))

    def errors(self, tenant: str) -> list[Problem]:
        """What is wrong in the files of a tenant's agents, if they come from files."""
        return self.folder.errors(tenant) if self.folder else []

    def close(self) -> None:
        """End the work in progress, then close what it used."""
        workers = self._models, self._routing, self.computing, self.reads, self.writes
        for part in (self.folder, *workers, self.renderer, self.fleet):
            if part:
                part.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
