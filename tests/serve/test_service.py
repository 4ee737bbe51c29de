import asyncio
import json
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from servers import TEAM, eventually, serving

import eidos
from eidos.fleet import Fleet
from eidos.serve.refusals import RefusalError
from eidos.serve.service import Service
from eidos.serve.worker_pools import StorePool, WorkerPool
from eidos.verification.checker_specs import checker_for

RENDER = "/v1/agents/docs-writer/render"
CARD = "/agents/docs-writer/.well-known/agent-card.json"


class Held:
    """A model, of either kind, that answers only once it is released."""

    name = identity = "held"

    def __init__(self):
        self.entered, self.released = threading.Event(), threading.Event()

    def __call__(self, request):
        self.entered.set()
        assert self.released.wait(60)
        return "{}"

    def embed(self, texts):
        self(texts)
        return np.full((len(texts), 4), 0.5, np.float32)


def others_are_answered(client):
    assert client.get(CARD).status_code == 200
    assert client.post(f"{RENDER}?enrich=false").json()["enriched"] is False
    assert client.get("/v1/agents/docs-writer/probe").json()["status"] == "ready"
    assert client.put("/v1/agents/new", json={"name": "New"}).status_code == 201
    assert client.get("/agents/docs-writer").status_code == 200


def test_a_slow_model_stalls_nothing_and_work_past_its_limit_is_refused(fleet):
    model = Held()
    service = Service(fleet, renderer=eidos.Renderer(model, cache=False), model_calls=1)
    with serving(service) as client, ThreadPoolExecutor() as threads:
        slow = threads.submit(client.post, RENDER)
        assert model.entered.wait(30)
        others_are_answered(client)
        refused = client.post(RENDER)
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
        assert not slow.done()
        model.released.set()
        assert slow.result().json()["fallbacks"]
        assert client.post(RENDER).status_code == 200


def test_slow_routing_stalls_nothing():
    model = Held()
    fleet = Fleet.from_files(TEAM, embedder=model)
    with serving(Service(fleet)) as client, ThreadPoolExecutor(20) as threads:
        slow = [threads.submit(client.post, "/v1/route", json={"task": "a"}) for _ in range(20)]
        assert model.entered.wait(30)
        others_are_answered(client)
        assert "Docs writer" in client.get("/?q=docs").text
        assert client.get("/agents/docs-writer/revisions/1").status_code == 200
        assert client.post("/v1/agents/docs-writer/verify", json={"text": "a"}).status_code == 200
        assert not any(one.done() for one in slow)
        model.released.set()
        assert {one.result().status_code for one in slow} == {200}


def test_the_operators_model_words_a_render_and_never_a_public_card(fleet):
    def model(request):
        return json.dumps(dict.fromkeys(request.schema["properties"], "Keep the docs current."))

    fleet.register(eidos.AgentDescriptor(name="A", goals=["Keep docs current."]))
    renderer = eidos.Renderer(model, cache=False)
    expected = renderer.render(fleet.get("a"))
    assert expected.enriched
    with serving(Service(fleet, renderer=renderer)) as client:
        assert client.post("/v1/agents/a/render").json() == expected.to_dict() | {"revision": 1}
        assert "Reworded by the model" in client.post("/agents/a", data={"enrich": "on"}).text
        assert "Reworded by the model" not in client.get("/agents/a").text
        card = eidos.render(fleet.get("docs-writer"), eidos.AgentPromptContext(format="a2a-card"))
        assert client.get(CARD).text == card.content


def test_a_checker_that_fails_gives_no_verdict(fleet):
    with serving(Service(fleet, checker=checker_for(lambda request: "No idea."))) as client:
        answer = client.post("/v1/agents/docs-writer/verify", json={"text": "You write manuals."})
    assert answer.status_code == 502


@pytest.mark.parametrize(
    "pool", [WorkerPool("tests", 1, patience=30, deadline=1), StorePool(1, deadline=1)]
)
def test_work_past_its_deadline_is_given_up(pool):
    released = threading.Event()

    async def run():
        with pytest.raises(RefusalError, match="not done within") as refused:
            await pool.call(released.wait, 60)
        released.set()
        return refused.value.status, await pool.call(lambda: "next")

    assert asyncio.run(run()) == (503, "next")


def test_closing_cancels_the_model_work_in_progress(fleet):
    entered, cancelled = threading.Event(), threading.Event()

    async def model(request):
        entered.set()
        try:
            await asyncio.Event().wait()
        finally:
            cancelled.set()

    async def render(served):
        return await served.render(await served.get("docs-writer"), eidos.AgentPromptContext())

    service = Service(fleet, renderer=eidos.Renderer(model, cache=False))
    with ThreadPoolExecutor() as threads, service:
        threads.submit(asyncio.run, render(service.of("default")))
        assert entered.wait(30)
    eventually(cancelled.is_set)
