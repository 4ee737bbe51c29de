"""The contract that every state store keeps."""

import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta, timezone

import pytest
from databases import run_sql

from eidos import AgentStateStore, EidosError, InMemoryAgentStateStore, NoOpAgentStateStore
from eidos.fleet import SqlAgentStateStore

NOW = datetime(2030, 1, 1, tzinfo=UTC)
LATER = NOW + timedelta(minutes=10)


@pytest.fixture(params=["memory", "sqlite", "postgresql"])
def store(request, tmp_path):
    """Each store that keeps what it is given."""
    if request.param == "memory":
        yield InMemoryAgentStateStore()
        return
    is_file = request.param == "sqlite"
    where = tmp_path / "state.db" if is_file else request.getfixturevalue("postgres").new_database()
    with SqlAgentStateStore(where) as opened:
        yield opened


@pytest.fixture(params=["no-op", "keeping"])
def any_store(request, store):
    return NoOpAgentStateStore() if request.param == "no-op" else store


def test_an_unknown_agent_has_no_entry_and_can_be_cleared(any_store):
    assert isinstance(any_store, AgentStateStore)
    any_store.clear("a")
    assert any_store.query("a") is None


def test_an_entry_is_gone_at_its_expiry_or_once_cleared(any_store):
    any_store.record("a", "rate-limited", LATER)
    assert any_store.query("a", now=LATER) is None
    any_store.clear("a")
    assert any_store.query("a", now=NOW) is None


@pytest.mark.parametrize(("reason", "until"), [(" ", LATER), ("busy", datetime(2030, 1, 1))])
def test_a_blank_reason_or_a_time_with_no_zone_is_refused(any_store, reason, until):
    with pytest.raises(EidosError):
        any_store.record("a", reason, until)


def test_a_time_past_the_calendar_in_utc_is_refused(any_store):
    until = datetime.max.replace(tzinfo=timezone(timedelta(hours=-5)))
    with pytest.raises(EidosError, match="expires_at is in the year 9999"):
        any_store.record("a", "busy", until)


def test_the_no_op_store_keeps_nothing():
    store = NoOpAgentStateStore()
    store.record("a", "rate-limited", LATER)
    assert store.query("a", now=NOW) is None


def test_an_entry_holds_until_its_expiry_in_any_zone(store):
    store.record("a", "rate-limited", LATER.astimezone(timezone(timedelta(hours=-5))))
    entry = store.query("a", now=LATER - timedelta(microseconds=1))
    assert (entry.reason, entry.expires_at) == ("rate-limited", LATER)


def test_a_new_entry_replaces_the_old(store):
    store.record("a", "first", LATER + timedelta(days=1))
    store.record("a", "second", LATER)
    assert store.query("a", now=NOW).reason == "second"
    assert store.query("a", now=LATER) is None


def test_tenants_are_apart(store):
    store.record("a", "busy", LATER, tenant="x")
    store.clear("a")
    assert store.query("a", now=NOW) is None
    assert store.query("a", tenant="x", now=NOW).reason == "busy"


def test_threads_lose_nothing(store):
    def work(thread):
        for number in range(40):
            store.record(f"{thread}-{number}", "busy", LATER)
            store.record("shared", "busy", NOW - timedelta(days=9000))
            store.clear("shared")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))
    assert all(store.query(f"{t}-{n}", now=NOW) for t in range(8) for n in range(40))


@pytest.mark.parametrize("distinct_agents", [True, False])
def test_expired_and_replaced_entries_do_not_pile_up_in_memory(distinct_agents):
    store = InMemoryAgentStateStore()
    for number in range(5000):
        moment = NOW + timedelta(seconds=number)
        lasts = timedelta(seconds=2) if distinct_agents else timedelta(days=1)
        store.record(str(number * distinct_agents), "busy", moment + lasts, now=moment)
    assert sum(map(sys.getsizeof, vars(store).values())) < 5000


def test_expired_entries_do_not_pile_up_in_a_database(store_url):
    with SqlAgentStateStore(store_url) as store:
        store.record("held", "busy", datetime.now(UTC) + timedelta(hours=1))
        for number in range(20):
            store.record(str(number), "busy", datetime(2020, 1, 1, tzinfo=UTC), now=NOW)
    assert run_sql(store_url, "SELECT agent_id FROM eidos_degradations") == [("held",)]
