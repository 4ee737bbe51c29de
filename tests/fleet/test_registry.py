from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest
from samples import FULL

from eidos import AgentDescriptor, AgentValidationError
from eidos.fleet import Fleet, NotFoundError, Outcome

NOW = datetime(2030, 1, 1, tzinfo=UTC)
A, B = AgentDescriptor(name="A", slot="old"), AgentDescriptor(name="B")


def ids(fleet, **filters):
    return [agent.id for agent in fleet.find(**filters).agents]


def actions(done):
    return [(one.agent_id, one.status, one.revision) for one in done]


def test_an_agent_comes_back_as_it_went_in(fleet):
    agent = FULL.replace(tenant=None, hosts={"opencode": {"z*": "deny", "a": 1.0, "é": [None]}})
    fleet.register(agent)
    back = fleet.get(agent.id)
    assert (back.to_dict(), back.fingerprint) == (agent.to_dict(), agent.fingerprint)
    assert list(back.hosts["opencode"]) == ["z*", "a", "é"]


def test_every_revision_is_kept_and_the_same_again_makes_none(fleet):
    new = A.replace(slot="new")
    done = [one for agent in (A, A, new, A) for one in fleet.register(agent, now=NOW)]
    assert [(one.status, one.revision) for one in done] == [
        ("added", 1),
        ("unchanged", 1),
        ("updated", 2),
        ("updated", 3),
    ]
    history = fleet.history("a")
    assert [one.fingerprint for one in history] == [A.fingerprint, new.fingerprint, A.fingerprint]
    assert (fleet.revision("a"), history[-1].at) == (history[-1], NOW)
    assert fleet.get("a", 2) == fleet.get("a", "2") == fleet.get("a", new.fingerprint[:8]) == new
    assert (ids(fleet, slot="old"), ids(fleet, slot="new")) == (["a"], [])


@pytest.mark.parametrize("revision", [0, -1, 2, 3, 10**30, "", "latest", "0" * 64])
def test_a_removal_or_an_absent_revision_cannot_be_loaded(revision):
    fleet = Fleet.from_agents([A])
    fleet.remove("a")
    with pytest.raises(NotFoundError, match="runs from 1 to 2"):
        fleet.get("a", revision)


def test_a_removed_agent_is_gone_but_for_its_history_and_can_return(fleet):
    fleet.register([A, B])
    fleet.remove("a")
    for call in (fleet.get, fleet.revision, fleet.remove, fleet.probe, fleet.recover):
        with pytest.raises(NotFoundError):
            call("a")
    assert (ids(fleet), ids(fleet, slot="old"), fleet.get("a", 1)) == (["b"], [], A)
    assert actions(fleet.register(A)) == [("a", "added", 3)]


def test_sync_removes_what_is_gone_from_its_own_tenant_only(fleet):
    fleet.register([A, B, B.replace(tenant="acme")])
    done = fleet.register([A], sync=True)
    assert actions(done) == [("a", "unchanged", 1), ("b", "removed", 2)]
    assert actions(fleet.register([A], sync=True)) == [("a", "unchanged", 1)]
    assert ids(fleet, tenant="acme") == ["b"]


def test_a_batch_with_faults_lists_them_all_and_stores_nothing(fleet):
    leaky = B.replace(hosts={"claude": {"env": {"API_KEY": "hunter2hunter2"}}})
    with pytest.raises(AgentValidationError) as raised:
        fleet.register([A, A, leaky, AgentDescriptor(name="C", tenant="other")], tenant="acme")
    fields = [problem.field for problem in raised.value.problems]
    assert fields == ["a.id", "b.hosts.claude.env.API_KEY", "c.tenant"]
    assert "hunter2" not in str(raised.value)
    assert ids(fleet, tenant="acme") == []


def test_tenants_see_nothing_of_each_other(fleet):
    agent = AgentDescriptor(name="A", description="Bakes bread.")
    fleet.register([agent, B], tenant="x")
    fleet.register(agent, tenant="y")
    fleet.degrade("a", "busy", timedelta(hours=1), tenant="x")
    declined = Outcome(agent_id="a", task="Bake", result="decline", domain="rye")
    fleet.record([declined] * 3 + [declined.replace(result="success")], tenant="x")

    assert (ids(fleet), ids(fleet, tenant="y"), fleet.route("bread").matches) == ([], ["a"], ())
    assert fleet.probe("a", domain="rye", tenant="y").ready
    assert fleet.outcomes("a", tenant="y") == []
    (match,) = fleet.route("bread", domain="rye", tenant="y").matches
    assert match.outcomes == 0
    for call in (fleet.get, fleet.history, fleet.remove, fleet.outcomes):
        with pytest.raises(NotFoundError):
            call("b", tenant="y")


def test_names_at_their_limits_and_with_sql_in_them_stay_text(fleet):
    long = "".join(chr(0x20000 + 37 * number) for number in range(255))
    odd = "x'; DROP TABLE eidos_agents; -- %s :a"
    fleet.register(
        [AgentDescriptor(id=key, name="N", slot=key[:200]) for key in (long, odd)], tenant=long
    )
    fleet.record(Outcome(agent_id=long, task=odd, result="decline", domain=long[:200]), tenant=long)
    assert ids(fleet, slot=odd, tenant=long) == [odd]
    assert ids(fleet, slot="%", tenant=long) == []
    assert fleet.outcomes(long, tenant=long)[0].task == odd


@pytest.mark.parametrize("name", ["", " ", "a\0b", "\ud800", "x" * 256])
def test_a_name_that_no_agent_could_have_is_bad_input(name):
    fleet = Fleet.from_agents([A], embedder=None)
    for call in (
        lambda: fleet.get(name),
        lambda: fleet.get("a", tenant=name),
        lambda: fleet.find(slot=name),
        lambda: fleet.probe("a", domain=name),
        lambda: fleet.route("task", domain=name),
        lambda: fleet.state.query(name),
    ):
        with pytest.raises(AgentValidationError):
            call()


def test_three_recent_declines_exclude_a_domain_for_a_probe(fleet):
    fleet.register(A)
    declined = Outcome(agent_id="a", task="Port it", result="decline", domain="Rust")
    fleet.record([declined, declined, declined.replace(result="failure")], now=NOW)
    assert fleet.probe("a", domain="rust", now=NOW).ready
    fleet.record(declined, now=NOW)
    assert fleet.probe("a", domain="rust", now=NOW).status == "excluded"
    assert fleet.probe("a", domain="go", now=NOW).ready
    assert fleet.probe("a", domain="rust", now=NOW + timedelta(days=30)).ready


def test_outcomes_are_recorded_all_or_none_and_read_newest_first(fleet):
    fleet.register(A)
    first = Outcome(agent_id="a", task="1", result="success", at=NOW, revision=1)
    second = first.replace(task="2")
    with pytest.raises(NotFoundError, match="'b'"):
        fleet.record([first, first.replace(agent_id="b")])
    fleet.record([first, second])
    assert (fleet.outcomes("a"), fleet.outcomes("a", limit=1)) == ([second, first], [second])


def test_a_fleet_of_files_follows_them_and_outlasts_a_broken_edit(write, tmp_path):
    write("team/a.yaml", "name: A\ndescription: First.")
    other = write("team/b.yaml", "name: B\ntenant: acme\ndescription: Other.")
    fleet = Fleet.from_files(tmp_path / "team")
    assert (ids(fleet), ids(fleet, tenant="acme")) == (["a"], ["b"])
    other.unlink()
    write("team/a.yaml", "name: A\ndescription: [")
    with pytest.raises(AgentValidationError):
        fleet.reload()
    assert (fleet.get("a").description, ids(fleet, tenant="acme")) == ("First.", ["b"])
    write("team/a.yaml", "name: A\ndescription: Second.")
    assert actions(fleet.reload()) == [("b", "removed", 2), ("a", "updated", 2)]


@pytest.mark.parametrize("in_memory", [False, True])
def test_threads_share_one_fleet(fleet, in_memory):
    fleet = Fleet.from_agents([], embedder=None) if in_memory else fleet

    def work(thread):
        for number in range(5):
            word = f"word{thread}x{number}"
            fleet.register(AgentDescriptor(name=word))
            fleet.record(Outcome(agent_id=word, task="anything", result="success"))
            (match,) = fleet.route(word).matches
            assert (match.agent_id, match.outcomes) == (word, 1)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, range(8)))
    assert len(ids(fleet)) == 40


def test_a_default_tenant_stands_for_the_argument(fleet):
    fleet.default_tenant = "acme"
    fleet.register(AgentDescriptor(name="A"))
    assert fleet.get("a") == fleet.get("a", tenant="acme")
    assert fleet.find(tenant="default").agents == ()
