"""`Service`: the library's calls as coroutines, which HTTP, MCP and the pages share."""

import hashlib
import time
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext, RenderFormat
from eidos.descriptor.vocabulary import VocabularyRegistry
from eidos.enrichment.lru_cache import LruCache
from eidos.enrichment.renderer import Renderer
from eidos.fleet.credentials import masked_agent, masked_text
from eidos.fleet.errors import NotFoundError
from eidos.fleet.fleet import Fleet
from eidos.fleet.health import Health
from eidos.fleet.labels import is_label
from eidos.fleet.revisions import Revision
from eidos.fleet.routing.accuracy import RoutingAccuracy, routing_accuracy
from eidos.fleet.routing.results import Routing
from eidos.models.chat import DEFAULT_TIMEOUT
from eidos.problems import Problem
from eidos.prose.checkers import Checker, WordsChecker
from eidos.rendering.diff import Change, diff
from eidos.rendering.prompt import RenderedPrompt, render
from eidos.serve.findings import Findings
from eidos.serve.schemas import AccuracyRequest, RouteRequest
from eidos.serve.telemetry import Measured
from eidos.serve.watched_folder import Folder
from eidos.serve.worker_pools import StorePool, WorkerPool
from eidos.verification.verifying import Verification, averify

CACHED_AGENTS = 4096
STORE_SECONDS = 10
"""The most that a store is given for a lock or a statement."""
VOCABULARY_SECONDS = 1
"""How long a change to a stored vocabulary alone may go unseen."""

_CARD = AgentPromptContext(format=RenderFormat.A2A_CARD)


@dataclass(eq=False)
class CachedAgent:
    """A cached revision of an agent, with its card once that has been rendered."""

    revision: Revision
    agent: AgentDescriptor
    vocabularies: VocabularyRegistry
    renderer: Renderer | None
    formats: set[RenderFormat] = field(default_factory=set)
    """The formats already rendered once. The descriptor caches their fixed part."""
    card: tuple[bytes, str] | None = None


def label_in(address: str, agent: AgentDescriptor) -> str | None:
    """The label, if this agent was found as `ID@LABEL`."""
    return address.rpartition("@")[2] if address.count("@") > agent.id.count("@") else None


class Service:
    """A fleet, and the models that the operator chose. It closes them all."""

    def __init__(
        self,
        fleet: Fleet,
        *,
        folder: Folder | None = None,
        renderer: Renderer | None = None,
        checker: Checker | None = None,
        model_calls: int = 4,
        timeout: float = DEFAULT_TIMEOUT,
        read_only: bool = False,
    ) -> None:
        self.read_only = read_only
        self.fleet, self.folder, self.renderer = fleet, folder, renderer
        self._checker = checker or WordsChecker()
        self._vocabularies: dict[str, tuple[float, VocabularyRegistry, Renderer | None]] = {}
        self.findings = Findings(folder)
        self._agents: LruCache[CachedAgent] = LruCache(CACHED_AGENTS)
        # Together they need no more connections than a store has, so no kind starves another.
        self.reads = StorePool(8, deadline=3 * STORE_SECONDS)
        self.writes = StorePool(4, deadline=3 * STORE_SECONDS)
        self._routing = WorkerPool("routing", 2, patience=30, deadline=300)
        self.computing = WorkerPool("searching and comparing", 2, patience=30, deadline=60)
        # A render is a rewrite and then its check, each with the whole timeout.
        self._models = WorkerPool("model work", model_calls, patience=1, deadline=2 * timeout + 10)

    async def current(
        self, tenant: str, agent_id: str, revision: int | str | None = None
    ) -> CachedAgent:
        """An agent now, or at a revision or label, which may also follow the id after an @.

        A store is asked for the revision each time, so replicas agree.
        """
        if self.folder is None or revision is not None or "@" in agent_id:
            return await self.reads.call(partial(self._current, tenant, agent_id, revision))
        key = tenant, agent_id, self.folder.version
        cached = self._agents.get(key)
        if cached is None:
            cached = await self.reads.call(partial(self._current, tenant, agent_id, None))
            self._agents.put(key, cached)
        return cached

    def _current(self, tenant: str, agent_id: str, reference: int | str | None) -> CachedAgent:
        try:
            revision = self.fleet.revision(agent_id, reference, tenant=tenant)
        except NotFoundError:  # Tried second, since an id may have an @ of its own.
            agent_id, _, label = agent_id.rpartition("@")
            if reference is not None or not (agent_id and is_label(label)):
                raise
            revision = self.fleet.revision(agent_id, label, tenant=tenant)
        cached = self._agents.get((tenant, revision))
        vocabularies, renderer = self._known(tenant, is_urgent=cached is None)
        if cached is None or cached.vocabularies is not vocabularies:
            agent = self.fleet.get(agent_id, revision.number, tenant=tenant)
            cached = CachedAgent(revision, agent, vocabularies, renderer)
            self._agents.put((tenant, revision), cached)
        return cached

    def _known(self, tenant: str, *, is_urgent: bool) -> tuple[VocabularyRegistry, Renderer | None]:
        """A tenant's vocabularies, and the renderer that has them."""
        due, known, renderer = self._vocabularies.get(tenant, (0, None, None))
        if known is None or is_urgent or time.monotonic() > due:
            stored = self.fleet.vocabularies(tenant=tenant)
            if stored is not known:
                renderer = self.renderer and self.renderer.with_vocabularies(stored)
            known = stored
            self._vocabularies[tenant] = time.monotonic() + VOCABULARY_SECONDS, known, renderer
        return known, renderer

    async def agent(
        self, tenant: str, agent_id: str, revision: int | str | None = None
    ) -> AgentDescriptor:
        """An agent now, or at a revision or label."""
        return (await self.current(tenant, agent_id, revision)).agent

    async def card(
        self, tenant: str, agent_id: str, label: int | str | None = None
    ) -> tuple[bytes, str]:
        """An agent's card and its ETag. No model words it, so every replica has the same bytes."""
        cached = await self.current(tenant, agent_id, label)
        if cached.card is None:
            card = masked_text((await self._structural(cached, _CARD)).content).encode()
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
        cached = await self.current(tenant, agent_id, revision)
        agent = cached.agent
        with Measured("render", agent) as measured:
            if enrich and cached.renderer:
                prompt = await self._models.run(partial(cached.renderer.arender, agent, context))
            # Filling variables makes a new descriptor, which has no fixed part at hand.
            elif is_small and context.format in cached.formats and not agent.variables:
                prompt = render(agent, context, vocabularies=cached.vocabularies)
            else:
                prompt = await self._structural(cached, context)
                cached.formats.add(context.format)
            measured.note(format=context.format.value, enriched=prompt.enriched)
        return replace(prompt, revision=cached.revision.number)

    async def _structural(self, cached: CachedAgent, context: AgentPromptContext) -> RenderedPrompt:
        rendering = partial(render, cached.agent, context, vocabularies=cached.vocabularies)
        return await self.reads.call(rendering)

    async def verify(
        self,
        cached: CachedAgent,
        text: str,
        context: AgentPromptContext | None,
        *,
        strict: bool,
    ) -> Verification:
        """Whether a text states the agent's facts, and no others."""
        checker, agent, known = self._checker, cached.agent, cached.vocabularies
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
        self,
        tenant: str,
        agent_id: str,
        capability: str | None = None,
        domain: str | None = None,
        label: str | None = None,
    ) -> Health:
        """Whether an agent can take a task now. State is never cached."""
        agent = await self.agent(tenant, agent_id)
        if label is None and (named := label_in(agent_id, agent)):
            agent_id, label = agent.id, named
        probing = partial(
            self.fleet.probe, agent_id, capability, domain=domain, label=label, tenant=tenant
        )
        with Measured("probe", agent) as measured:
            health = await self.reads.call(probing)
            measured.note(status=health.status.value)
        return health

    async def route(self, tenant: str, asked: RouteRequest) -> Routing:
        """The agents for a task, best first."""
        routing = partial(self.fleet.route, **dict(asked), tenant=tenant)
        with Measured("route") as measured:
            ranked = await self._routing.call(routing)
            measured.note(confident=ranked.confident, method=ranked.method)
        return ranked

    async def accuracy(self, tenant: str, asked: AccuracyRequest) -> RoutingAccuracy:
        """How often routing picks the agents that are expected."""
        options = {key: value for key, value in asked if key != "tasks"}
        route = partial(self.fleet.route, limit=1, **options, tenant=tenant)

        def measure() -> RoutingAccuracy:
            for agent_id in filter(None, {task.expected for task in asked.tasks}):
                self.fleet.revision(agent_id, tenant=tenant)
            return routing_accuracy((route(task=task.task), task.expected) for task in asked.tasks)

        return await self._routing.call(measure)

    async def diff(self, before: AgentDescriptor, after: CachedAgent) -> tuple[Change, ...]:
        """What differs between two descriptors."""
        old, new = masked_agent(before), masked_agent(after.agent)
        return await self.reads.call(partial(diff, old, new, vocabularies=after.vocabularies))

    def errors(self, tenant: str) -> dict[Problem, bool]:
        """`Folder.errors`, if the agents come from files."""
        return self.folder.errors(tenant) if self.folder else {}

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
