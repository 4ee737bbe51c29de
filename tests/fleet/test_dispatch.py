import asyncio
import inspect
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from eidos import AgentDescriptor, AgentValidationError
from eidos.fleet import AsyncFleet, Fleet, NotFoundError, Outcome, Thresholds, routing_accuracy

NOW = datetime(2030, 1, 1, tzinfo=UTC)
MINUTE = timedelta(minutes=1)
BAKER = AgentDescriptor(name="baker", description="Bakes bread.")
PILOT = AgentDescriptor(name="pilot", description="Steers ships.")


def ended(result, count=1, **fields):
    return [Outcome(agent_id="baker", task="Bake bread", result=result, **fields)] * count


def is_held(fleet, now=NOW, **options):
    """Whether the baker is degraded, on which a probe and routing must agree."""
    health = fleet.probe("baker", now=now, **options)
    routing = fleet.route("Bake bread", now=now, **options)
    assert [agent.reason for agent in routing.left_out] == [health.reason] * (not health.ready)
    assert bool(routing.matches) == health.ready
    return not health.ready


def test_a_run_of_failures_degrades_until_time_passes_a_success_comes_or_it_is_recovered(fleet):
    fleet.register(BAKER)
    fleet.record(ended("failure", 7) + ended("decline"), now=NOW)
    assert not is_held(fleet)
    fleet.record(ended("failure", 43), now=NOW)
    assert is_held(fleet, NOW + 14 * MINUTE)
    assert fleet.probe("baker", now=NOW).reason.startswith("50 failures in a row, until")
    assert list(fleet.degraded(["baker"], now=NOW)) == ["baker"]
    assert not is_held(fleet, NOW + 15 * MINUTE)
    later = NOW + 20 * MINUTE
    fleet.record(ended("failure"), now=later)  # Its one trial fails too.
    assert is_held(fleet, later)
    fleet.record(ended("success"), now=later)
    assert not is_held(fleet, later)
    fleet.record(ended("failure", 8), now=later)
    fleet.recover("baker")
    fleet.record(ended("failure"), now=later)
    assert not is_held(fleet, later)


def test_a_failing_trial_does_not_hold_back_the_release():
    fleet = Fleet.from_agents([BAKER], embedder=None, thresholds=Thresholds(failures=2))
    fleet.label("baker", "production")
    fleet.register(BAKER.replace(version="2"))
    fleet.record(ended("failure", 2, revision=2) + ended("success", revision="production"), now=NOW)
    assert (is_held(fleet), is_held(fleet, label="production")) == (True, False)


def test_failures_are_booked_to_the_revision_that_was_rendered_or_labelled(fleet):
    fleet.register(BAKER)
    fleet.label("baker", "production")
    fleet.register(BAKER.replace(version="2"))
    prompt = fleet.render("baker", label="production")
    assert (prompt.revision, fleet.render("baker").to_dict()["revision"]) == (1, 2)
    fleet.record(ended("failure", 4, revision=prompt.revision), now=NOW)
    fleet.record(ended("failure", 4, label="production"), now=NOW)
    assert (is_held(fleet), is_held(fleet, label="production")) == (False, True)
    with pytest.raises(AgentValidationError, match="Give one of them"):
        ended("failure", revision=2, label="production")
    with pytest.raises(NotFoundError, match="Did you mean 'production'"):
        fleet.record(ended("failure", label="prodution", at=NOW))


def test_failures_of_an_unknown_revision_hold_back_each_that_may_have_run(fleet):
    fleet.register(BAKER)
    fleet.label("baker", "production")
    fleet.record(ended("success"), now=NOW - MINUTE)
    fleet.register(BAKER.replace(version="2"))
    fleet.record(ended("failure", 8), now=NOW)
    assert [(row.revision, row.failure) for row in fleet.outcomes_by_revision("baker")] == [
        (None, 8),
        (1, 0),
    ]
    assert (is_held(fleet), is_held(fleet, label="production")) == (True, True)
    fleet.register(BAKER.replace(version="mended"), now=NOW + MINUTE)
    assert not is_held(fleet, NOW + 2 * MINUTE)


def test_a_late_outcome_goes_to_the_revision_that_had_its_label_at_the_time(fleet):
    for number in (1, 2):
        fleet.register(BAKER.replace(version=str(number)))
        fleet.label("baker", "production", now=NOW + 2 * number * MINUTE)
    fleet.record(ended("failure", label="production", at=NOW + n * MINUTE)[0] for n in (1, 3, 5))
    assert [outcome.revision for outcome in fleet.outcomes("baker")] == [2, 1, None]


def test_on_request_a_short_degradation_does_not_end_a_long_one(fleet):
    fleet.register(BAKER)
    fleet.degrade("baker", "on hold", 120 * MINUTE, now=NOW)
    fleet.degrade("baker", "rate-limited", MINUTE, keep=True, now=NOW)
    assert fleet.probe("baker", now=NOW).reason.startswith("on hold; rate-limited, until")
    assert is_held(fleet)
    assert is_held(fleet, NOW + 2 * MINUTE)
    fleet.recover("baker", reason="on hold")
    assert [entry.reason for entry in fleet.degradations("baker", now=NOW)] == ["rate-limited"]
    fleet.degrade("baker", "other", MINUTE / 2, now=NOW)
    assert not is_held(fleet, NOW + MINUTE / 2)


@pytest.mark.parametrize("embedder", [None, "auto"])
def test_routing_by_capability_agrees_with_the_probe(embedder):
    known = {"vocabulary": "urn:eidos:vocab:capability"}
    review, security = {"name": "code-review", **known}, {"name": "security-code-review", **known}
    capabilities = {
        "broader": [review],
        "lacks": [{"name": "testing"}],
        "plain-name": [{"name": "code-review"}],
        "exact-excludes": [review, {**security, "excluded_domains": ["rust"]}],
        "other-excludes": [security, {"name": "testing", "excluded_domains": ["rust"]}],
        "weak": [{**security, "epistemic_domains": {"Rust": 0.1}}],
        "declined": [security],
        "declined-other": [security],
    }
    agents = [BAKER.replace(id=key, capabilities=own) for key, own in capabilities.items()]
    fleet = Fleet.from_agents(agents, embedder=embedder)
    for key, capability in {"declined": None, "declined-other": "testing"}.items():
        decline = {"result": "decline", "domain": "rust", "capability": capability}
        fleet.record([Outcome(agent_id=key, task="x", **decline)] * 3)
    asked = {"capability": "security-code-review", "domain": "rust"}
    probed = {key: fleet.probe(key, **asked).status for key in capabilities}
    routing = fleet.route("Ticket 4711", limit=10, **asked)
    assert {row.agent_id: row.status for row in (*routing.matches, *routing.left_out)} == {
        key: status for key, status in probed.items() if status != "unavailable"
    }
    assert len(set(probed.values())) == 4


def test_revisions_are_set_side_by_side_with_known_intervals(fleet):
    fleet.register(BAKER)
    fleet.record(ended("success", 48) + ended("failure", 32) + ended("decline", 2))
    fleet.register(BAKER.replace(version="2"))
    fleet.label("baker", "staging")
    fleet.record(ended("success", 53, revision=2) + ended("failure", 14, label="staging"))
    fleet.record(ended("success", cost=n, latency_ms=5, revision=2)[0] for n in (1, 2, 3))
    old, new = fleet.outcomes_by_revision("baker")
    assert (old.revision, old.decline, old.cost, old.change) == (1, 2, None, None)
    assert (new.labels, new.against, new.verdict) == (("staging",), 1, "better")
    # Newcombe's own example (1998): 56 of 70 against 48 of 80.
    assert new.change.interval == pytest.approx((0.0524, 0.3339), abs=0.0001)
    assert (new.cost.value, new.cost.count) == (2, 3)
    assert new.cost.interval == pytest.approx((0, 4.484), abs=0.001)
    assert [outcome.revision for outcome in fleet.outcomes("baker", limit=1)] == [2]
    with pytest.raises(NotFoundError, match="does not exist"):
        fleet.record(ended("success", revision=3))


@pytest.mark.parametrize("value", [-1, float("nan"), float("inf"), True, "much"])
def test_a_cost_is_a_plain_amount(value):
    with pytest.raises(AgentValidationError, match="cost"):
        ended("success", cost=value)


def test_accuracy_names_the_confused_pairs_and_a_line_that_shuts_them_out():
    fleet = Fleet.from_agents([BAKER, PILOT], embedder=None)
    tasks = [("Bake bread", "baker"), ("Steer ships", "pilot"), ("Do my tax", None)]
    tasks += [("Bread for my tax trip at sea", "pilot")] * 2

    def measured(line):
        return routing_accuracy((fleet.route(task, confident_at=line), to) for task, to in tasks)

    report = measured(0.1)
    assert (report.accuracy.value, report.right_when_confident.value) == (0.6, 0.5)
    assert [(c.expected, c.routed, c.count, c.confident) for c in report.confused] == [
        ("pilot", "baker", 2, 2)
    ]
    better = measured(report.suggested.confident_at).right_when_confident
    assert (better.value, better.count) == (1, 2)
    assert better == report.suggested.right_when_confident


def test_the_async_fleet_has_every_method_with_its_arguments():
    def methods(cls):
        public = (name for name in dir(cls) if name[0] != "_" and name != "state")
        return {name: list(inspect.signature(getattr(cls, name)).parameters) for name in public}

    assert methods(AsyncFleet) == methods(Fleet)


def test_the_loop_goes_on_while_an_async_call_waits_for_the_store(tmp_path):
    async def main():
        async with AsyncFleet(tmp_path / "fleet.db", embedder=None) as fleet:
            with closing(sqlite3.connect(tmp_path / "fleet.db", isolation_level=None)) as other:
                other.execute("BEGIN IMMEDIATE")
                writing = asyncio.create_task(fleet.register([BAKER, PILOT]))
                assert (await fleet.find()).agents == ()
                assert not writing.done()
            await writing
            await asyncio.gather(*(fleet.record(ended("success")) for _ in range(30)))
            await fleet.degrade("pilot", "down", MINUTE)
            assert list(await fleet.state.degraded()) == ["pilot"]
            with pytest.raises(NotFoundError):
                await fleet.get("nobody")
            return await fleet.route("Bake bread")

    assert asyncio.run(main()).matches[0].outcomes == 30


def test_a_routing_is_true_only_if_it_is_confident():
    fleet = Fleet.from_agents([BAKER, PILOT], embedder=None)
    assert fleet.route("Bake bread")
    assert not fleet.route("Juggle")
    doubtful = fleet.route("Bake bread", confident_at=100)
    assert doubtful.matches
    assert not doubtful


def test_after_a_rollback_health_and_routing_go_by_the_labelled_revision(fleet):
    fleet.register(BAKER)
    fleet.label("baker", "production")
    fleet.register(BAKER.replace(version="2"))
    fleet.label("baker", "production")
    fleet.record(ended("failure", 8, label="production"), now=NOW)
    assert is_held(fleet, label="production")
    assert list(fleet.degraded(labelled=True, now=NOW)) == ["baker"]
    fleet.undo_label("baker", "production")
    assert (is_held(fleet), is_held(fleet, label="production")) == (True, False)
    assert list(fleet.degraded(now=NOW)) == ["baker"]
    assert fleet.degraded(labelled=True, now=NOW) == {}
