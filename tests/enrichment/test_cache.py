import asyncio
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from samples import FULL, TASK
from scripted import Scripted, restated

from eidos import ChatRequest, Renderer
from eidos.enrichment import requests, rewriter
from eidos.enrichment.lru_cache import LruCache
from eidos.models.chat import schemas
from eidos.rendering.facts import Section


def calls(agent=FULL, context=TASK, model=None, **options):
    """How many requests a new renderer, with only the disk to go by, has to make."""
    model = model or Scripted()
    assert Renderer(model, **options).render(agent, context).enriched
    return len(model.requests)


def entries():
    return list(Path(os.environ["EIDOS_CACHE_DIR"]).rglob("*.json"))


@pytest.fixture
def warm():
    assert (calls(), calls()) == (2, 0)


@pytest.mark.parametrize("template", ["IDENTITY_INSTRUCTIONS", "GOAL_INSTRUCTIONS"])
def test_an_edited_template_is_a_miss(warm, monkeypatch, template):
    monkeypatch.setattr(requests, template, getattr(requests, template) + " Be kind.")
    assert calls() == 1


def test_an_edited_schema_description_is_a_miss(warm, monkeypatch):
    monkeypatch.setitem(requests.DESCRIPTIONS, Section.ROLE, "Its part.")
    assert calls() == 1


def test_another_model_is_a_miss(warm):
    assert calls(model=Scripted("other")) == 2


def test_other_settings_are_a_miss(warm, monkeypatch):
    def warmer(*arguments, **fields):
        return replace(ChatRequest(*arguments, **fields), temperature=0.7)

    monkeypatch.setattr(schemas, "ChatRequest", warmer)
    assert calls() == 2


def test_an_edited_fact_misses_only_its_own_request(warm):
    assert calls(agent=FULL.replace(goals=["Ship often."])) == 1
    assert calls(context=TASK.with_goal("Review change 43")) == 1


def test_what_a_model_never_sees_needs_no_call_and_is_still_current(warm):
    model = Scripted()
    renderer = Renderer(model)
    renderer.render(FULL, TASK)
    later = renderer.render(FULL.replace(constraints=["Never merge."]), TASK.with_format("prose"))
    assert "Never merge." in later.content
    assert model.requests == []


def test_another_checker_verifies_again_with_no_new_call():
    model = Scripted(goals="Your goal is to prevent regressions.")
    agent = FULL.replace(goals=["Stop regressions."])
    assert "prevent" not in Renderer(model).render(agent).content
    assert "prevent" in Renderer(model, checker="nli").render(agent).content
    assert len(model.requests) == 1


def test_a_text_that_passed_for_one_fact_is_verified_again_for_another():
    renderer = Renderer(Scripted(goals="Your goal is to keep regressions out."))
    assert "to keep regressions" in renderer.render(FULL).content
    assert "to keep regressions" not in renderer.render(FULL.replace(goals=["Ship often."])).content


def test_no_verdict_outlives_the_rules_that_reached_it(warm, monkeypatch):
    async def stricter(*_):
        return "it is too plain"

    monkeypatch.setattr(rewriter, "objection", stricter)
    assert Renderer(Scripted()).render(FULL, TASK).enriched
    monkeypatch.setattr(rewriter, "rules_fingerprint", lambda: "stricter")
    assert not Renderer(Scripted()).render(FULL, TASK).enriched


def test_two_functions_with_no_identity_share_nothing():
    assert (calls(model=Scripted(None)), calls(model=Scripted(None)), entries()) == (2, 2, [])


def test_no_cache_neither_reads_nor_writes(warm):
    before = entries()
    model = Scripted("other")
    renderer = Renderer(model, cache=False)
    assert renderer.render(FULL) == renderer.render(FULL)
    assert (len(model.requests), calls(cache=False), entries()) == (2, 2, before)


def test_a_failed_call_is_not_kept():
    replies = iter(["No.", None])
    renderer = Renderer(lambda request: next(replies) or restated(request.messages))
    assert [renderer.render(FULL).enriched for _ in range(2)] == [False, True]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:20],
        lambda data: b"[]",
        lambda data: data.replace(b"You", b"We"),
    ],
)
def test_a_damaged_entry_is_a_miss_and_is_mended(warm, damage):
    for path in entries():
        path.write_bytes(damage(path.read_bytes()))
    assert (calls(), calls()) == (2, 0)


def test_a_cache_that_cannot_be_written_is_only_a_miss(write):
    file = write("file", "not a folder")
    assert (calls(cache=file), calls(cache=file)) == (2, 2)


def test_memory_is_bounded():
    recent = LruCache(2)
    for key in "abac":
        recent.get(key) or recent.put(key, key)
    assert [recent.get(key) for key in "abc"] == ["a", None, "c"]


class Slow(Scripted):
    async def __call__(self, request):
        reply = super().__call__(request)
        await asyncio.sleep(0.2)
        return reply


@pytest.mark.parametrize("identity", [None, "slow"])
def test_simultaneous_threads_make_one_call(identity):
    model = Slow(identity)
    renderer = Renderer(model)
    with ThreadPoolExecutor(8) as pool:
        assert all(prompt.enriched for prompt in pool.map(renderer.render, [FULL] * 8))
    assert len(model.requests) == 1


def test_when_the_task_that_calls_is_cancelled_another_takes_over():
    model = Slow()
    renderer = Renderer(model)

    async def race():
        first, *others = (asyncio.create_task(renderer.arender(FULL)) for _ in range(4))
        while not model.requests:
            await asyncio.sleep(0.01)
        first.cancel()
        return await asyncio.gather(*others)

    assert all(prompt.enriched for prompt in asyncio.run(race()))
    assert len(model.requests) == 2


PROCESS = """
import sys, time, eidos, scripted
class Model(scripted.Scripted):
    def __call__(self, request):
        print("called", flush=True)
        time.sleep(float(sys.argv[1]))
        return super().__call__(request)
assert eidos.Renderer(Model()).render(eidos.AgentDescriptor(name="Mira")).enriched
"""


def start(seconds):
    command = [sys.executable, "-c", PROCESS, str(seconds)]
    return subprocess.Popen(
        command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE, text=True
    )


def test_simultaneous_processes_make_one_call():
    processes = [start(1) for _ in range(4)]
    assert "".join(process.communicate(timeout=60)[0] for process in processes) == "called\n"
    assert [process.returncode for process in processes] == [0] * 4


def test_a_killed_process_holds_no_one_up():
    with start(60) as first:
        first.stdout.readline()
        second = start(0)
        first.kill()
    assert (second.communicate(timeout=60)[0], second.returncode) == ("called\n", 0)


def test_info_and_clear_touch_only_our_own_files(warm, cli):
    foreign = entries()[0].with_name("notes.json")
    count = len(entries())
    foreign.write_text("mine")
    assert cli("cache", "info", "--json").json["entries"] == count
    assert cli("cache", "clear", "--json").json == {"removed": count}
    assert (entries(), calls()) == ([foreign], 2)


def test_clear_deletes_what_a_killed_writer_left(warm, cli):
    draft = entries()[0].with_name(".eidos-draft-0123456789ab.tmp")
    draft.write_text("You keep a private goal.")
    cli("cache", "clear")
    assert not draft.exists()
