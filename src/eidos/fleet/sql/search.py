"""`find`: agents in tiers, best first, and by id within a tier. A page costs the same anywhere."""

import base64
import functools
import heapq
from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

from sqlalchemy import Executable, Integer, bindparam, select

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.record import invalid
from eidos.descriptor.vocabulary import VocabularyRegistry
from eidos.fleet.health import HealthStatus, probe
from eidos.fleet.matching import capability_tiers, match_capability
from eidos.fleet.names import checked
from eidos.fleet.revisions import Page, Search
from eidos.fleet.sql.database import BATCH
from eidos.fleet.sql.records import parsed, search_key, word_key
from eidos.fleet.sql.registry import IS_LIVE, Registry, descriptor_at
from eidos.fleet.sql.tables import agents, same_agent, search_keys
from eidos.problems import Code

Rank = tuple[int, ...]
"""The capability's degree and distance, then how the agent stands to the domain."""

_RATED, _UNRATED, _WEAK = range(3)


class Finder(Registry):
    """The agents of a store, by what they declare."""

    def find(
        self,
        *,
        slot: str | None = None,
        capability: str | None = None,
        tag: str | None = None,
        domain: str | None = None,
        limit: int | None = None,
        after: str | None = None,
        tenant: str | None = None,
    ) -> Page:
        """The agents that pass every filter: all, or `limit` of them after a page's `next`.

        Exact capabilities come first, then broader, then narrower. A domain leaves out the agents
        that exclude it, and puts those that rate it first, or last if they are weak in it.
        Otherwise the order is by id.
        """
        search = Search(
            slot=slot, capability=capability, tag=tag, domain=domain, limit=limit, after=after
        )
        found = self._found(search, self._tenant(tenant))
        page = list(islice(found, search.limit))
        cursor = _cursor(*page[-1]) if next(found, None) else None
        return Page(tuple(agent for _, agent in page), cursor)

    def _found(self, search: Search, tenant: str) -> Iterator[tuple[Rank, AgentDescriptor]]:
        capability, domain = search.capability, search.domain
        known = self.vocabularies(tenant=tenant) if capability else self._given
        start, last = _place(search.after) if search.after else ((), "")
        size = min(search.limit + 1, BATCH) if search.limit else BATCH

        def belongs(agent: AgentDescriptor, rank: Rank) -> bool:
            if capability:  # An agent with several matches is listed for its best.
                match = match_capability(agent, capability, vocabularies=known)
                if match is None or match.rank != rank[:2]:
                    return False
            if domain is None:
                return True
            health = probe(
                agent, capability, domain=domain, thresholds=self._thresholds, vocabularies=known
            )
            if rank[-1] == _WEAK:
                return health.status is HealthStatus.EPISTEMICALLY_WEAK
            return health.ready

        for rank, tier in _tiers(search, known):
            if rank >= start:
                after = last if rank == start else ""
                streams = (self._rows_of(tenant, *keys, after, size) for keys in tier)
                for (_, text), _ in groupby(heapq.merge(*streams)):
                    if belongs(agent := parsed(text), rank):
                        yield rank, agent

    def _rows_of(
        self, tenant: str, keys: list[int], refused: list[int], after: str, size: int
    ) -> Iterator[Any]:
        """Yield the id and text of each agent that has all `keys` and no `refused` one, by id."""
        query = _query(len(keys), len(refused))
        values = {f"key{number}": key for number, key in enumerate(keys + refused)}
        while True:
            rows = self._database.run(query, tenant=tenant, after=after, size=size, **values)
            yield from rows
            if len(rows) < size:
                return
            after = rows[-1].agent_id


def _tiers(
    search: Search, known: VocabularyRegistry
) -> Iterator[tuple[Rank, list[tuple[list[int], list[int]]]]]:
    """Yield each rank with the ways to reach it: the keys to have, and those to lack."""
    words = {"tag": search.tag, "slot": search.slot}
    required = [word_key(kind, word) for kind, word in words.items() if word]
    rated = [word_key("domain", search.domain)] if search.domain else []
    degrees = capability_tiers(search.capability, known) if search.capability else {(0, 0): set()}
    for degree, names in degrees.items():
        choices = [[search_key(name)] for name in names] or [[]]
        for standing in (_RATED, _UNRATED, _WEAK) if rated else (_UNRATED,):
            has, lacks = ([], rated) if standing == _UNRATED else (rated, [])
            yield (*degree, standing), [(choice + has + required, lacks) for choice in choices]


@functools.cache
def _query(required: int, refused: int) -> Executable:
    """Make a query in which the first key's index gives the order, and the rest are looked up."""
    descriptor = descriptor_at(agents.c.revision)
    if required:
        source, is_listed = search_keys, search_keys.c.label == bindparam("key0")
        descriptor = select(descriptor).where(same_agent(agents, source)).scalar_subquery()
    else:
        source, is_listed = agents, IS_LIVE
    agent_id = source.c.agent_id
    query = select(agent_id, descriptor).where(is_listed, agent_id > bindparam("after"))
    for number in range(min(1, required), required + refused):
        other = search_keys.alias()
        is_key = other.c.label == bindparam(f"key{number}")
        found = select(other.c.label).where(same_agent(other, source), is_key).scalar_subquery()
        query = query.where(found.is_not(None) if number < required else found.is_(None))
    return query.order_by(agent_id).limit(bindparam("size", type_=Integer))


def _cursor(rank: Rank, agent: AgentDescriptor) -> str:
    text = f"{'.'.join(map(str, rank))}:{agent.id}"
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def _place(cursor: str) -> tuple[Rank, str]:
    try:
        rank, agent_id = base64.urlsafe_b64decode(f"{cursor}==").decode().split(":", 1)
        return tuple(map(int, rank.split("."))), checked("agent_id", agent_id)
    except ValueError:
        detail = "is not the `next` of a page. Pass that, or leave it out for the first page."
        raise invalid(Code.INVALID_VALUE, detail, "after") from None
