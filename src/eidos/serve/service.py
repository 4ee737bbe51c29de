"""`Service`: the library's calls as coroutines, which HTTP, MCP and the pages share."""

import copy
import hashlib
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache, partial
from typing import Any, TypeVar

from anyio.from_thread import start_blocking_portal

from eidos import (
    AgentDescriptor,
    AgentPromptContext,
    RenderedPrompt,
    Renderer,
    RenderFormat,
    VocabularyRegistry,
)
from eidos.enrichment.lru_cache import LruCache
from eidos.fleet import (
    Change,
    Fleet,
    Health,
    NotFoundError,
    Revision,
    Routing,
    RoutingAccuracy,
    diff,
    routing_accuracy,
)
from eidos.fleet.credentials import masked_agent, masked_text
from eidos.fleet.labels import is_label
from eidos.fleet.names import reference
from eidos.models.chat import DEFAULT_TIMEOUT
from eidos.problems import Problem
from eidos.prose.checkers import Checker, WordsChecker
from eidos.rendering.prompt import rendered
from eidos.serve.schemas import AccuracyRequest, RouteRequest, VerifyRequest
from eidos.serve.telemetry import measured
from eidos.serve.watched_folder import Folder
from eidos.serve.worker_pools import StorePool, WorkerPool
from eidos.verification.verifying import Verification, averify, verify

T = TypeVar("T")

STORE_SECONDS = 10
"""The most that a store is given for a lock or a statement."""

_CARD = AgentPromptContext(format=RenderFormat.A2A_CARD)


@dataclass(eq=False)
class CachedAgent:
    """A revision of an agent, with what has been rendered of it."""

    revision: Revision
    agent: AgentDescriptor
    vocabularies: VocabularyRegistry
    formats: set[RenderFormat] = field(default_factory=set)
    """The formats already rendered once. The descriptor caches their fixed part."""
    card: tuple[bytes, str] | None = None

    def render(self, context: AgentPromptContext) -> RenderedPrompt:
        """Render it with no model."""
        return rendered(self.agent, context, self.vocabularies)

    def changes_since(self, before: AgentDescriptor) -> tuple[Change, ...]:
        """Compare it with another descriptor, and show no secret of either."""
        return diff(masked_agent(before), masked_agent(self.agent), vocabularies=self.vocabularies)


def label_in(address: str, agent: AgentDescriptor) -> str | None:
    """The label, if this agent was found as `ID@LABEL`."""
    return address.rpartition("@")[2] if address.count("@") > agent.id.count("@") else None


class Service(ExitStack):
    """A fleet, the models that the operator chose, and the threads for both. It closes them all."""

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
        super().__init__()
        self.fleet, self.folder, self.read_only = fleet, folder, read_only
        self.checker = checker or WordsChecker()
        self.renderer_for = renderer and lru_cache(256)(renderer.with_vocabularies)
        self.of = cache(partial(ServedFleet, self))
        for part in (fleet, renderer, folder):
            if part:
                self.callback(part.close)
        # Together they need no more connections than a store has, so no kind starves another.
        self.reads = self.enter_context(StorePool(8, deadline=3 * STORE_SECONDS))
        self.writes = self.enter_context(StorePool(4, deadline=3 * STORE_SECONDS))
        self.routing = WorkerPool("routing", 2, patience=30, deadline=300)
        self.computing = WorkerPool("searching and comparing", 2, patience=30, deadline=60)
        # A render is a rewrite and then its check, each with the whole timeout.
        self.models = WorkerPool("model work", model_calls, patience=1, deadline=2 * timeout + 10)
        # Model work has a loop of its own, since a checker may compute for seconds.
        self.model_loop = self.enter_context(start_blocking_portal())
        # Closing cancels its work, and any child process.
        self.callback(self.model_loop.call, self.model_loop.stop, True)


class ServedFleet:
    """One tenant's part of a service. `Service.of(tenant)` gives it."""

    def __init__(self, service: Service, tenant: str) -> None:
        self.service, self.tenant = service, tenant
        self.store = copy.copy(service.fleet)
        """The fleet, on the same connections, with this tenant as its default."""
        self.store.default_tenant = tenant
        self._of_files: LruCache[CachedAgent] = LruCache(4096)
        self._vocabularies = lru_cache(4096)(self._read_vocabularies)
        self._cached = lru_cache(4096)(self._read_agent)

    async def read(self, method: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
        """Call a function that reads this tenant's fleet, such as a method of `Fleet`."""
        return await self.service.reads.call(method, self.store, *args, **kwargs)

    async def write(self, method: Callable[..., T], /, *args: Any, **kwargs: Any) -> T:
        """Call a method of `Fleet` that writes, for this tenant."""
        return await self.service.writes.call(method, self.store, *args, **kwargs)

    @property
    def errors(self) -> dict[Problem, bool]:
        """`Folder.errors`, if the agents come from files."""
        folder = self.service.folder
        return folder.errors.get(self.tenant, {}) if folder else {}

    async def get(
        self, agent_id: str, revision: int | str | None = None, label: str | None = None
    ) -> CachedAgent:
        """Get an agent now, or at a revision or label, which may also follow the id after an @.

        A store is asked for the revision each time, so replicas agree.
        """
        service, named = self.service, reference(revision, label)
        if service.folder is None or named is not None or "@" in agent_id:
            return await service.reads.call(self._get, agent_id, named)
        key = agent_id, service.folder.version
        if (cached := self._of_files.get(key)) is None:
            cached = await service.reads.call(self._get, agent_id, None)
            self._of_files.put(key, cached)
        return cached

    def _get(self, agent_id: str, named: int | str | None) -> CachedAgent:
        try:
            revision = self.store.revision(agent_id, named)
        except NotFoundError:  # Tried second, since an id may have an @ of its own.
            agent_id, _, label = agent_id.rpartition("@")
            if named is not None or not (agent_id and is_label(label)):
                raise
            return self._get(agent_id, label)
        return self._cached(revision, self._vocabularies(revision, int(time.monotonic())))

    def _read_vocabularies(self, revision: Revision, second: int) -> VocabularyRegistry:
        """A new revision may bring new terms. A change to terms alone is seen within a second."""
        return self.store.vocabularies()

    def _read_agent(self, revision: Revision, known: VocabularyRegistry) -> CachedAgent:
        agent = self.store.get(revision.agent_id, revision.number)
        return CachedAgent(revision, agent, known)

    async def card(self, cached: CachedAgent) -> tuple[bytes, str]:
        """Give a card and its ETag. No model words it, so every replica has the same bytes."""
        if cached.card is None:
            prompt = await self.service.reads.call(cached.render, _CARD)
            card = masked_text(prompt.content).encode()
            cached.card = card, f'"{hashlib.sha256(card).hexdigest()[:32]}"'
        return cached.card

    async def render(
        self,
        cached: CachedAgent,
        context: AgentPromptContext,
        *,
        enrich: bool = True,
        is_small: bool = False,
    ) -> RenderedPrompt:
        """Render an agent, reworded by the model if there is one.

        `is_small` says that the context is short enough to render on the event loop.
        """
        service, agent = self.service, cached.agent
        prompt: RenderedPrompt
        with measured("render", agent) as labels:
            if enrich and service.renderer_for:
                reword = service.renderer_for(cached.vocabularies).arender
                prompt = await service.models.call(service.model_loop.call, reword, agent, context)
            # Filling variables makes a new descriptor, which has no fixed part at hand.
            elif is_small and context.format in cached.formats and not agent.variables:
                prompt = cached.render(context)
            else:
                prompt = await service.reads.call(cached.render, context)
                cached.formats.add(context.format)
            labels |= {"eidos.format": context.format.value, "eidos.enriched": prompt.enriched}
        return replace(prompt, revision=cached.revision.number)

    async def verify(self, cached: CachedAgent, asked: VerifyRequest) -> Verification:
        """Tell whether a text states the agent's facts, and no others."""
        service = self.service
        options: dict[str, Any] = dict(
            asked, checker=service.checker, vocabularies=cached.vocabularies
        )
        with measured("verify", cached.agent) as labels:
            if isinstance(service.checker, WordsChecker):
                result = await service.computing.call(verify, cached.agent, **options)
            else:
                checking = partial(averify, cached.agent, **options)
                result = await service.models.call(service.model_loop.call, checking)
            labels |= {"eidos.complete": result.complete, "eidos.faithful": result.faithful}
        return result

    async def probe(self, agent_id: str, label: str | None = None, **task: str | None) -> Health:
        """Tell whether an agent can take a task now. State is never cached."""
        agent = (await self.get(agent_id, label=label)).agent
        label = label or label_in(agent_id, agent)
        with measured("probe", agent) as labels:
            health = await self.read(Fleet.probe, agent.id, label=label, **task)
            labels["eidos.status"] = health.status.value
        return health

    async def route(self, asked: RouteRequest) -> Routing:
        """Rank the agents for a task."""
        with measured("route") as labels:
            ranked = await self.service.routing.call(self.store.route, **dict(asked))
            labels |= {"eidos.confident": ranked.confident, "eidos.method": ranked.method}
        return ranked

    async def accuracy(self, asked: AccuracyRequest) -> RoutingAccuracy:
        """Measure how often routing picks the agents that are expected."""
        for agent_id in filter(None, {task.expected for task in asked.tasks}):
            await self.read(Fleet.revision, agent_id)
        options = asked.model_dump(exclude={"tasks"})
        options["limit"] = 1
        answers = ((self.store.route(task.task, **options), task.expected) for task in asked.tasks)
        return await self.service.routing.call(routing_accuracy, answers)
