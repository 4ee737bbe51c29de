import random
import sys
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from databases import run_sql

from eidos import AgentDescriptor, AgentValidationError, EidosError, EidosWarning
from eidos.fleet import Fleet, Outcome
from eidos.fleet.outcomes import wilson_lower_bound
from eidos.fleet.routing import router, similarity
from eidos.models.local import embedding

NOW = datetime(2030, 1, 1, tzinfo=UTC)
BAKER = AgentDescriptor(name="Baker", description="Bakes sourdough bread and pastries.")
PILOT = AgentDescriptor(name="Pilot", description="Steers ships into the harbour at high tide.")
TASK = "Bake a sourdough bread"


@pytest.fixture(params=[None, "auto"], ids=["words", "embeddings"])
def fleet_of(request):
    return lambda *agents: Fleet.from_agents(agents, embedder=request.param)


def ranked(fleet, task=TASK, **options):
    return [match.agent_id for match in fleet.route(task, **options).matches]


def ended(agent_id, task=TASK, domain=None, **results):
    return [
        Outcome(agent_id=agent_id, task=task, result=result, domain=domain)
        for result, count in results.items()
        for _ in range(count)
    ]


def twins(*names):
    return [BAKER.replace(id=name) for name in names]


def test_the_fitting_agent_comes_first_and_the_rank_is_explained(fleet_of):
    routing = fleet_of(PILOT, BAKER).route(TASK)
    first = routing.matches[0]
    assert (routing.confident, first.agent_id) == (True, "baker")
    assert set(first.words) == {"bake", "sourdough", "bread"}
    assert "sourdough" in first.reason


@pytest.mark.parametrize("task", ["File my income tax return", "the of and", "???"])
def test_a_task_that_nobody_fits_is_not_confident(fleet_of, task):
    assert not fleet_of(PILOT, BAKER).route(task).confident


def test_embeddings_find_an_agent_that_shares_no_word():
    routing = Fleet.from_agents([PILOT, BAKER]).route("Dock a vessel in port")
    first = routing.matches[0]
    assert (routing.method, first.agent_id, first.words) == ("words+embeddings", "pilot", ())


@pytest.mark.parametrize(
    "fields",
    [
        {"capabilities": ["BeeKeeping", "honey-harvest"]},
        {"capabilities": [{"name": "x", "description": "Harvests honey."}]},
        {"capabilities": [{"name": "x", "examples": ["Harvest the honey"]}]},
        {"capabilities": [{"name": "x", "tags": ["honey"]}]},
        {"goals": ["Harvest honey."]},
        {"briefing": "You harvest honey."},
    ],
)
def test_each_text_of_an_agent_is_read(fleet_of, fields):
    fleet = fleet_of(PILOT, BAKER, AgentDescriptor(name="Z", **fields))
    assert ranked(fleet, "When is the honey harvested?")[0] == "z"


def test_the_briefing_is_read_only_at_its_start_and_only_if_nothing_else_describes():
    late = AgentDescriptor(name="Late", briefing="Be kind. " * 200 + "Honey.")
    fleet = Fleet.from_agents([late, BAKER.replace(briefing="Honey.")], embedder=None)
    assert ranked(fleet, "honey") == []


def test_one_of_many_unlike_capabilities_is_found_and_named():
    names = ["tax-returns", "bee-keeping", "roof-repair", "wedding-songs", "tooth-care", "chess"]
    fleet = Fleet.from_agents([PILOT, AgentDescriptor(name="Z", capabilities=names)])
    routing = fleet.route("Fix my leaking roof")
    assert (routing.confident, routing.matches[0].capability) == (True, "roof-repair")


@pytest.mark.parametrize(
    ("about", "task"),
    [
        ("审查代码并修复错误", "请修复这个错误"),
        ("Проверяет код", "код сломан"),
        ("Writes C++", "c++ help"),
    ],
)
def test_words_of_other_scripts_match(about, task):
    agents = [BAKER.replace(description="Writes C"), AgentDescriptor(name="Z", description=about)]
    assert ranked(Fleet.from_agents(agents, embedder=None), task) == ["z"]


def test_a_degraded_agent_is_left_out_until_its_entry_expires(fleet_of):
    fleet = fleet_of(BAKER, PILOT)
    fleet.degrade("baker", "rate-limited", timedelta(minutes=10), now=NOW)
    routing = fleet.route(TASK, now=NOW)
    assert "baker" not in [match.agent_id for match in routing.matches]
    assert [(one.agent_id, one.status) for one in routing.left_out] == [("baker", "degraded")]
    assert not routing.confident
    assert ranked(fleet, now=NOW + timedelta(minutes=10))[0] == "baker"


def test_in_a_domain_routing_agrees_with_the_probe(fleet_of):
    excludes, weak = {"excluded_domains": ["Rye"]}, {"epistemic_domains": {"rye": 0.1}}
    details = {
        "a-weak": [weak],
        "b-excludes": [excludes],
        "c-declined": [{}],
        "d-declined-twice": [{}],
        "e-one-of-two-excludes": [excludes, {"epistemic_domains": {"rye": 0.3}}],
    }
    fleet = fleet_of(
        *(
            BAKER.replace(
                id=key, capabilities=[{"name": "x" * (n + 1), **one} for n, one in enumerate(each)]
            )
            for key, each in details.items()
        )
    )
    fleet.record(ended("c-declined", domain="rye", decline=3), now=NOW)
    fleet.record(ended("d-declined-twice", domain="rye", decline=2), now=NOW)
    routing = fleet.route(TASK, domain="RYE", now=NOW)
    statuses = {one.agent_id: one.status for one in (*routing.matches, *routing.left_out)}
    assert statuses == {key: fleet.probe(key, domain="rye", now=NOW).status for key in details}
    assert {one.agent_id for one in routing.left_out} == {"b-excludes", "c-declined"}
    assert routing.matches[-1].agent_id == "a-weak"
    assert "c-declined" in ranked(fleet, domain="rye", now=NOW + timedelta(days=30))
    assert len(ranked(fleet, now=NOW)) == 5


def test_successes_move_an_agent_toward_tasks_like_them_and_it_forgets_nothing(fleet_of):
    fleet = fleet_of(BAKER, PILOT)
    before = fleet.route(TASK).matches[0].fit
    for task in ("Plan a boat party", "Cater the party on our boat", "Feed a boat party of ten"):
        fleet.record(ended("baker", task, success=1))
    first = fleet.route("A boat party in the harbour").matches[0]
    assert first.agent_id == "baker"
    assert "past successes" in first.reason
    assert fleet.route(TASK).matches[0].fit >= before


def test_twins_each_get_the_tasks_that_they_succeeded_at(fleet_of):
    fleet = fleet_of(*twins("a", "b"))
    fleet.record(
        ended("a", "Bake a wedding cake", success=9) + ended("b", "Bake rye rolls", success=3)
    )
    assert ranked(fleet, "Bake some rye rolls")[0] == "b"
    assert ranked(fleet, "Bake a cake for a wedding")[0] == "a"


@pytest.mark.parametrize("task", [TASK, "Something else altogether"])
def test_equal_fits_rank_by_wilson_and_a_newcomer_beats_a_bad_record(fleet_of, task):
    fleet = fleet_of(*twins("a-bad", "b-new", "c-lucky", "d-proven"))
    fleet.record(ended("a-bad", task, failure=48, success=12))
    fleet.record(ended("c-lucky", task, success=1, decline=2))
    fleet.record(ended("d-proven", task, success=8, partial=2))
    matches = fleet.route(TASK).matches
    assert [match.agent_id for match in matches] == ["d-proven", "c-lucky", "b-new", "a-bad"]
    assert [match.reliability for match in matches[:3]] == [0.6523, 0.2698, None]


def test_a_better_fitting_newcomer_beats_a_perfect_record_at_other_things(fleet_of):
    fleet = fleet_of(BAKER, PILOT.replace(description="Steers ships that carry bread."))
    fleet.record(ended("pilot", "Steer the ferry", success=50))
    assert ranked(fleet)[0] == "baker"


def test_the_record_in_the_domain_counts_where_there_is_one(fleet_of):
    fleet = fleet_of(*twins("a", "b"))
    fleet.record(ended("a", "x", "wheat", success=20) + ended("a", "x", "rye", failure=3))
    assert (ranked(fleet), ranked(fleet, domain="rye")) == (["a", "b"], ["b", "a"])


def test_the_wilson_bound_has_its_known_values():
    bounds = [wilson_lower_bound(*tally) for tally in ((0, 0), (0, 5), (1, 1), (9, 10))]
    assert bounds == pytest.approx([0, 0, 0.270, 0.652], abs=0.001)


def test_a_warm_router_follows_another_writer_and_agrees_with_a_new_one(store_url):
    draw, words = random.Random(3), ["rye", "tide", "ship", "oven", "honey", "roof"]
    with Fleet(store_url) as writer, Fleet(store_url) as warm:
        for _ in range(25):
            agent_id, text = draw.choice("abcd"), " ".join(draw.sample(words, 2))
            writer.register(AgentDescriptor(name=agent_id, description=text))
            if draw.random() < 0.3:
                writer.remove(agent_id)
            else:
                writer.record(ended(agent_id, draw.choice(words), success=1))
            with Fleet(store_url) as new:
                assert warm.route(text) == new.route(text)


class Counting:
    """Gives each text a random direction of its own, and notes what it was asked."""

    def __init__(self, name="counting"):
        self.name, self.asked = name, []

    def embed(self, texts):
        self.asked += texts
        rows = np.array([np.random.default_rng(list(t.encode())).normal(size=200) for t in texts])
        return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def test_a_text_is_embedded_once_for_all_processes_and_again_for_another_model(store_url):
    def asked(model):
        with Fleet(store_url, embedder=model) as fleet:
            fleet.route("task")
        return sorted(model.asked)

    with Fleet(store_url) as fleet:
        fleet.register([BAKER, PILOT])
        fleet.record(ended("baker", success=2))
        assert len(asked(Counting())) == 4
        assert asked(Counting()) == ["task"]
        fleet.register([BAKER.replace(version="2"), PILOT.replace(description="New.")])
        assert asked(Counting()) == ["Pilot: New.", "task"]
        assert len(asked(Counting("other"))) == 4


def test_a_large_index_finds_the_nearest_allowed_agent_through_its_shortlist(monkeypatch):
    monkeypatch.setattr(similarity, "_SCORED_IN_FULL", 0)
    # Names made of signs have no words, so only their vectors can find them.
    names = [f"{n:011b}".replace("0", "!").replace("1", "?") for n in range(1500)]
    agents = [AgentDescriptor(id=str(n), name=name) for n, name in enumerate(names)]
    fleet = Fleet.from_agents(agents, embedder=Counting())
    assert [ranked(fleet, names[n])[0] for n in (0, 700, 1499)] == ["0", "700", "1499"]
    fleet.remove("700")
    assert "700" not in ranked(fleet, names[700])


def test_a_plain_install_routes_by_words(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.setattr(embedding, "_loaded", embedding.OnnxEmbedder)
    assert Fleet.from_agents([BAKER]).route(TASK).method == "words"
    with pytest.raises(EidosError, match="`semantic` extra"):
        Fleet.from_agents([BAKER], embedder=embedding.DEFAULT_MODEL).route(TASK)


def test_a_default_model_that_cannot_be_had_gives_way_to_words_with_a_warning(
    monkeypatch, tmp_path
):
    monkeypatch.setattr(router, "load_embedder", lambda: embedding.OnnxEmbedder(str(tmp_path)))
    with pytest.warns(EidosWarning, match="words alone"):
        assert ranked(Fleet.from_agents([BAKER])) == ["baker"]


def test_a_task_may_hold_anything_but_must_hold_something(fleet_of):
    fleet, pasted = fleet_of(BAKER), "\x1b[1mBake\0bread\r\n\u202e\ud800" + " now" * 40_000
    assert (ranked(fleet, pasted), fleet.route(pasted).task) == (["baker"], pasted)
    for task in (" ", "x" * 200_001):
        with pytest.raises(AgentValidationError, match="task"):
            fleet.route(task)


def test_declines_do_not_push_a_record_out_of_memory():
    fleet = Fleet.from_agents([BAKER], embedder=None)
    fleet.record(ended("baker", failure=5, decline=200))
    assert fleet.route(TASK).matches[0].outcomes == 5


@pytest.mark.parametrize("damaged", ["x'000000'", "x'00000000'"])
def test_a_stored_vector_of_the_wrong_size_is_computed_again(tmp_path, damaged):
    store = str(tmp_path / "fleet.db")
    with Fleet(store) as fleet:
        fleet.register([BAKER, PILOT])
        before = fleet.route(TASK)
    run_sql(store, f"UPDATE eidos_vectors SET vector = {damaged}")
    with Fleet(store) as fleet:
        assert fleet.route(TASK) == before
    assert run_sql(store, "SELECT DISTINCT length(vector) FROM eidos_vectors") == [(768,)]
