import json
import random

import numpy as np
import pytest
from databases import run_sql

from eidos import AgentDescriptor
from eidos.fleet import Fleet, Outcome

WORDS = [f"{a}{b}" for a in ("rye", "tide", "oven", "bee", "roof") for b in "abcdefgh"]
TASK = "ryea tideb oveng"


class Hashing:
    """Gives each text a random direction of its own, and fails once it has had enough."""

    name = "hashing"

    def __init__(self, enough=float("inf")):
        self.count, self.enough = 0, enough

    def embed(self, texts):
        if self.count >= self.enough:
            raise KeyboardInterrupt
        self.count += len(texts)
        rows = np.array([np.random.default_rng(list(t.encode())).normal(size=70) for t in texts])
        return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def agents(numbers, seed=0):
    draw = random.Random(seed)
    return [
        AgentDescriptor(name=f"a{n}", description=" ".join(draw.sample(WORDS, 4))) for n in numbers
    ]


def routed(store, **options):
    with Fleet(store, embedder=Hashing()) as fleet:
        return fleet.route(TASK, **options)


def test_a_new_process_routes_from_the_saved_index_and_reads_no_agent(store_url):
    with Fleet(store_url) as fleet:
        fleet.register(agents(range(600)))
    first = routed(store_url)
    run_sql(store_url, "UPDATE eidos_revisions SET descriptor = 'unreadable'")
    assert routed(store_url) == first


def test_warm_new_and_unsaved_indexes_agree_through_changes_and_few_pages_are_left(store_url):
    draw, twin = random.Random(1), Fleet(":memory:", embedder=Hashing())
    with Fleet(store_url, embedder=Hashing()) as warm, Fleet(store_url) as writer:
        for turn, size in enumerate([520, 3, 510, 1, 40, 520]):
            changed = agents(draw.sample(range(700), size), turn)
            best = Outcome(agent_id=changed[-1].id, task=TASK, result="success")
            for fleet in (writer, twin):
                fleet.register(changed, sync=turn == 5)
                fleet.record(best)
                fleet.remove(changed[0].id)
            new = routed(store_url, limit=50)
            assert new == warm.route(TASK, limit=50) == twin.route(TASK, limit=50)
    ((layout,),) = run_sql(store_url, "SELECT layout FROM eidos_indexes")
    paged = run_sql(store_url, "SELECT DISTINCT segment FROM eidos_index_pages")
    assert {str(segment) for (segment,) in paged} == json.loads(layout).keys()
    assert len(paged) <= 2


def test_a_process_whose_unread_pages_were_replaced_goes_on(tmp_path):
    with Fleet(tmp_path / "db") as writer, Fleet(tmp_path / "db", embedder=Hashing()) as idle:
        writer.register(agents(range(600)))
        routed(tmp_path / "db")
        assert idle.build_index() == 600
        writer.register(agents(range(450), seed=1))
        writer.record(Outcome(agent_id="a1", task=f"x{n}", result="success") for n in range(99))
        assert routed(tmp_path / "db") == idle.route(TASK)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE eidos_index_pages SET data = zeroblob(length(data)) WHERE page > 2",
        "DELETE FROM eidos_index_pages WHERE page = 0",
        "UPDATE eidos_indexes SET layout = '[1'",
    ],
)
def test_a_damaged_index_is_built_and_saved_again(tmp_path, damage):
    store = str(tmp_path / "fleet.db")
    with Fleet(store) as fleet:
        fleet.register(agents(range(500)))
    first = routed(store)
    run_sql(store, damage)
    assert routed(store) == first
    run_sql(store, "UPDATE eidos_revisions SET descriptor = 'unreadable'")
    assert routed(store) == first


def test_embedding_tells_its_progress_and_resumes(tmp_path):
    told, second = [], Hashing()
    with Fleet(tmp_path / "db", embedder=Hashing(enough=500)) as fleet:
        fleet.register(agents(range(700)))
        with pytest.raises(KeyboardInterrupt):
            fleet.build_index()
    with Fleet(tmp_path / "db", embedder=second) as fleet:
        assert fleet.build_index(progress=lambda *counts: told.append(counts)) == 700
    assert second.count == 200 + 1  # One more shows the model's width.
    assert (told[0], told[-1], sorted(told)) == ((500, 700), (700, 700), told)
