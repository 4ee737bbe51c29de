"""`find`: agents in tiers, best first, and by id within a tier. A page costs the same anywhere."""

import base64
import functools
import heapq
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from typing import Any, NamedTuple

from sqlalchemy import Executable, Integer, bindparam, select

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies, registry_of
from eidos.fleet.errors import bad_argument
from eidos.fleet.health import HealthStatus, Thresholds, probe
from eidos.fleet.matching import capability_tiers, match_capability
from eidos.fleet.names import checked
from eidos.fleet.revisions import Page, Search
from eidos.fleet.sql.database import BATCH, Database
from eidos.fleet.sql.records import parsed, search_key, word_key
from eidos.fleet.sql.registry import IS_LIVE, descriptor_at
from eidos.fleet.sql.tables import agents, same_agent, search_keys
from eidos.problems import Code

Rank = tuple[int, ...]

_RATED, _UNRATED, _WEAK = range(3)


class _Tier(NamedTuple):
    rank: Rank
    """The capability's degree and distance, then how the agent stands to the domain."""
    any_of: Sequence[int | None]
    all_of: Sequence[int]
    none_of: Sequence[int]


def find(
    database: Database, tenant: str, search: Search, vocabularies: Vocabularies, limits: Thresholds
) -> Page:
    """One page of the agents that pass every filter."""

    def belongs(agent: AgentDescriptor, rank: Rank) -> bool:
        capability, domain = search.capability, search.domain
        if capability:  # An agent with several matches is listed for its best.
            match = match_capability(agent, capability, vocabularies=vocabularies)
            if match is None or match.rank != rank[:2]:
                return False
        if domain is None:
            return True
        health = probe(
            agent, capability, domain=domain, thresholds=limits, vocabularies=vocabularies
        )
        return health.status is (
            HealthStatus.EPISTEMICALLY_WEAK if rank[-1] == _WEAK else HealthStatus.READY
        )

    start, last = _place(search.after) if search.after else ((), "")
    size = min(search.limit + 1, BATCH) if search.limit else BATCH
    found = (
        (tier.rank, agent)
        for tier in _tiers(search, vocabularies)
        if tier.rank >= start
        for agent in _agents(database, tenant, tier, last if tier.rank == start else "", size)
        if belongs(agent, tier.rank)
    )
    page = list(islice(found, search.limit))
    cursor = _cursor(page[-1][0], page[-1][1].id) if next(found, None) else None
    return Page(tuple(agent for _, agent in page), cursor)


def _tiers(search: Search, vocabularies: Vocabularies) -> Iterator[_Tier]:
    words = {"tag": search.tag, "slot": search.slot}
    required = [word_key(kind, word) for kind, word in words.items() if word]
    by_rank: dict[Rank, set[str]] = {(0, 0): set()}
    if search.capability:
        by_rank = capability_tiers(search.capability, registry_of(vocabularies))
    rated = [word_key("domain", search.domain)] if search.domain else []
    for degree, names in by_rank.items():
        named = list(map(search_key, names))
        for standing in (_RATED, _UNRATED, _WEAK) if rated else (_UNRATED,):
            all_of, none_of = (required, rated) if standing == _UNRATED else (rated + required, [])
            # One key's index gives the order, and the others are looked up for each entry.
            first: Sequence[int | None] = named or all_of[:1] or [None]
            yield _Tier((*degree, standing), first, all_of if named else all_of[1:], none_of)


def _agents(
    database: Database, tenant: str, tier: _Tier, after: str, size: int
) -> Iterator[AgentDescriptor]:
    others = {f"other{n}": key for n, key in enumerate((*tier.all_of, *tier.none_of))}

    def rows(first: int | None, after: str) -> Iterator[Any]:
        query = _query(first is not None, len(tier.all_of), len(tier.none_of))
        while True:
            batch = database.run(query, tenant=tenant, label=first, after=after, n=size, **others)
            yield from batch
            if len(batch) < size:
                return
            after = batch[-1].agent_id

    merged = heapq.merge(*(rows(first, after) for first in tier.any_of), key=lambda row: row[0])
    for _, same in groupby(merged, key=lambda row: row[0]):
        yield parsed(next(same)[1])


@functools.cache
def _query(by_key: bool, required: int, refused: int) -> Executable:
    source, descriptor = search_keys if by_key else agents, descriptor_at(agents.c.revision)
    agent_id = source.c.agent_id
    if by_key:
        query = select(
            agent_id, select(descriptor).where(same_agent(agents, source)).scalar_subquery()
        )
    else:
        query = select(agent_id, descriptor).where(IS_LIVE)
    for number in range(required + refused):
        other = search_keys.alias()
        is_key = other.c.label == bindparam(f"other{number}")
        has = select(other.c.label).where(same_agent(other, source), is_key)
        found = has.scalar_subquery()
        query = query.where(found.is_not(None) if number < required else found.is_(None))
    query = query.where(agent_id > bindparam("after"))
    return query.order_by(agent_id).limit(bindparam("n", type_=Integer))


def _cursor(rank: Rank, agent_id: str) -> str:
    text = f"{'.'.join(map(str, rank))}:{agent_id}"
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


def _place(cursor: str) -> tuple[Rank, str]:
    try:
        rank, agent_id = base64.urlsafe_b64decode(f"{cursor}==").decode().split(":", 1)
        return tuple(map(int, rank.split("."))), checked("agent_id", agent_id)
    except ValueError:
        detail = "is not the `next` of a page. Pass that, or leave it out for the first page."
        raise bad_argument("after", Code.INVALID_VALUE, detail) from None
