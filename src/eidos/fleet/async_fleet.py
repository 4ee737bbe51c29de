"""`AsyncFleet`: every call of `Fleet` as a coroutine."""

import functools
import threading
from collections.abc import Callable, Coroutine, Generator
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar

import anyio
from anyio.lowlevel import RunVar

from eidos.descriptor.vocabulary import Vocabularies
from eidos.fleet.fleet import Fleet
from eidos.fleet.health import Thresholds
from eidos.fleet.sql.address import Location
from eidos.fleet.sql.state import SqlAgentStateStore

if TYPE_CHECKING:
    from eidos.models.local.embedding import Embedder

P = ParamSpec("P")
T = TypeVar("T")

# Routes that wait for an index to be built must not take every thread of their loop.
_routing_threads: RunVar[anyio.CapacityLimiter | None] = RunVar("routing_threads", None)


def _awaited(
    method: Callable[Concatenate[Any, P], T], *, is_slow: bool = False
) -> Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]:
    """The method as a coroutine, for a class whose `_call` finds the object and the thread."""

    @functools.wraps(method)
    async def call(self: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        result: T = await self._call(lambda target: method(target, *args, **kwargs), is_slow)
        return result

    return call


def _opened_later(make: Callable[P, Fleet]) -> "classmethod[AsyncFleet, P, AsyncFleet]":
    """Turn a constructor of `Fleet` into one that does its work at the first call."""

    def construct(cls: "type[AsyncFleet]", /, *args: P.args, **kwargs: P.kwargs) -> "AsyncFleet":
        fleet = cls()
        fleet._open = functools.partial(make, *args, **kwargs)
        return fleet

    return classmethod(functools.wraps(getattr(make, "__func__", make))(construct))


class AsyncFleet:
    """`Fleet` for asyncio, with the same arguments, methods, results and errors.

    Nothing blocks the loop. The store is opened by `async with`, by awaiting the fleet, or by its
    first call. A write that is cancelled may still be made, whole.
    """

    def __init__(
        self,
        store: Location = None,
        *,
        vocabularies: Vocabularies = None,
        thresholds: Thresholds | None = None,
        embedder: "Embedder | str | None" = "auto",
        timeout: float = 30,
        create: bool = True,
    ) -> None:
        self._fleet: Fleet | None = None
        self._open: Callable[[], Fleet] = functools.partial(
            Fleet,
            store,
            vocabularies=vocabularies,
            thresholds=thresholds,
            embedder=embedder,
            timeout=timeout,
            create=create,
        )
        self._opening = threading.Lock()

    from_agents = _opened_later(Fleet.from_agents)
    from_files = _opened_later(Fleet.from_files)
    reload = _awaited(Fleet.reload)
    register = _awaited(Fleet.register)
    remove = _awaited(Fleet.remove)
    get = _awaited(Fleet.get)
    revision = _awaited(Fleet.revision)
    render = _awaited(Fleet.render)
    tenants = _awaited(Fleet.tenants)
    count = _awaited(Fleet.count)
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

        if _routing_threads.get() is None:
            _routing_threads.set(anyio.CapacityLimiter(4))
        threads = _routing_threads.get() if is_slow else None
        return await anyio.to_thread.run_sync(run, abandon_on_cancel=True, limiter=threads)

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
