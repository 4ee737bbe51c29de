"""`AsyncFleet`: every call of `Fleet` as a coroutine."""

import asyncio
import contextvars
import functools
import threading
from collections.abc import Callable, Coroutine, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

from eidos.descriptor.vocabulary import Vocabularies
from eidos.fleet.batch import Given
from eidos.fleet.fleet import Fleet
from eidos.fleet.health import Thresholds
from eidos.fleet.sql.address import Location
from eidos.fleet.sql.state import SqlAgentStateStore
from eidos.project.loading import PathLike

if TYPE_CHECKING:
    from eidos.models.local.embedding import Embedder

P = ParamSpec("P")
T = TypeVar("T")


def _awaited(
    method: Callable[Concatenate[Any, P], T], *, is_slow: bool = False
) -> Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]:
    """The method as a coroutine, for a class whose `_call` finds the object and the thread."""

    @functools.wraps(method)
    async def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        result: T = await self._call(lambda target: method(target, *args, **kwargs), is_slow)
        return result

    return call


class AsyncFleet:
    """`Fleet` for asyncio, with the same arguments, methods, results and errors.

    Nothing blocks the loop. The store is opened by `async with`, by awaiting the fleet, or by its
    first call. A write that is cancelled may still be made, whole. `store` may be a `Fleet`.
    """

    def __init__(
        self,
        store: Location | Fleet = None,
        *,
        vocabularies: Vocabularies = None,
        thresholds: Thresholds | None = None,
        embedder: "Embedder | str | None" = "auto",
        timeout: float = 30,
        create: bool = True,
    ) -> None:
        self._fleet = store if isinstance(store, Fleet) else None
        self._open: Callable[[], Fleet] = functools.partial(
            Fleet,
            None if isinstance(store, Fleet) else store,
            vocabularies=vocabularies,
            thresholds=thresholds,
            embedder=embedder,
            timeout=timeout,
            create=create,
        )
        self._opening = threading.Lock()
        # Routes that wait for an index to be built must not hold up the other calls.
        self._quick = ThreadPoolExecutor(12, "eidos-fleet")
        self._slow = ThreadPoolExecutor(4, "eidos-route")

    @classmethod
    def from_agents(
        cls,
        agents: Iterable[Given],
        *,
        vocabularies: Vocabularies = None,
        thresholds: Thresholds | None = None,
        embedder: "Embedder | str | None" = "auto",
    ) -> Self:
        """These agents, each under its own tenant. Revisions, state and outcomes stay in memory."""
        fleet, listed = cls(), list(agents)
        fleet._open = lambda: Fleet.from_agents(
            listed, vocabularies=vocabularies, thresholds=thresholds, embedder=embedder
        )
        return fleet

    @classmethod
    def from_files(
        cls,
        *paths: PathLike,
        host: str | None = None,
        vocabularies: Vocabularies = None,
        thresholds: Thresholds | None = None,
        embedder: "Embedder | str | None" = "auto",
    ) -> Self:
        """Like `from_agents`, for the agents in these files and folders."""
        fleet = cls()
        fleet._open = lambda: Fleet.from_files(
            *paths, host=host, vocabularies=vocabularies, thresholds=thresholds, embedder=embedder
        )
        return fleet

    reload = _awaited(Fleet.reload)
    register = _awaited(Fleet.register)
    remove = _awaited(Fleet.remove)
    get = _awaited(Fleet.get)
    revision = _awaited(Fleet.revision)
    render = _awaited(Fleet.render)
    tenants = _awaited(Fleet.tenants)
    history = _awaited(Fleet.history)
    label = _awaited(Fleet.label)
    undo_label = _awaited(Fleet.undo_label)
    remove_label = _awaited(Fleet.remove_label)
    labels = _awaited(Fleet.labels)
    label_history = _awaited(Fleet.label_history)
    vocabularies = _awaited(Fleet.vocabularies)
    find = _awaited(Fleet.find)
    degrade = _awaited(Fleet.degrade)
    recover = _awaited(Fleet.recover)
    degradations = _awaited(Fleet.degradations)
    degraded = _awaited(Fleet.degraded)
    probe = _awaited(Fleet.probe)
    record = _awaited(Fleet.record)
    outcomes = _awaited(Fleet.outcomes)
    outcomes_by_revision = _awaited(Fleet.outcomes_by_revision)
    route = _awaited(Fleet.route, is_slow=True)
    build_index = _awaited(Fleet.build_index, is_slow=True)
    export = _awaited(Fleet.export)
    load = _awaited(Fleet.load)
    ping = _awaited(Fleet.ping)

    @property
    def state(self) -> "AsyncStateStore":
        """The state store. Unlike `degrade`, it also takes ids that are not registered."""
        return AsyncStateStore(self)

    async def close(self) -> None:
        """Close the store's connections."""
        if self._fleet:
            await self._call(Fleet.close)

    async def _call(self, use: Callable[[Fleet], T], is_slow: bool = False) -> T:
        def run() -> T:
            with self._opening:
                self._fleet = self._fleet or self._open()
            return use(self._fleet)

        threads = self._slow if is_slow else self._quick
        return await asyncio.wrap_future(threads.submit(contextvars.copy_context().run, run))

    async def __aenter__(self) -> Self:
        return await self._call(lambda _: self)

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    def __await__(self) -> Generator[Any, None, Self]:
        return self.__aenter__().__await__()


class AsyncStateStore:
    """The calls of a fleet's `SqlAgentStateStore` as coroutines."""

    def __init__(self, fleet: AsyncFleet) -> None:
        self._fleet = fleet

    record = _awaited(SqlAgentStateStore.record)
    query = _awaited(SqlAgentStateStore.query)
    entries = _awaited(SqlAgentStateStore.entries)
    clear = _awaited(SqlAgentStateStore.clear)
    degraded = _awaited(SqlAgentStateStore.degraded)

    async def _call(self, use: Callable[[SqlAgentStateStore], T], is_slow: bool) -> T:
        return await self._fleet._call(lambda fleet: use(fleet.state), is_slow)
