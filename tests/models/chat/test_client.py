import asyncio
import gc
import multiprocessing
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate

import pytest
from model_servers import DROP, HANG, Response

from eidos.errors import EidosError
from eidos.models.chat import ModelError, ReplyError, RequestTooLongError, circuit_breaker, client
from eidos.models.chat.client import ModelClient

OK = '{"ok": true}'


@pytest.mark.parametrize(
    "model", ["", "smol", "ollama:", ":smol", "ollama: a", "claude-cli:", "claude-cli:--help",
              "claude-cli:a&b", "http://host", "ollama:a\n", None, 3],
)  # fmt: skip
def test_a_malformed_spec_is_refused_at_once(model):
    with pytest.raises(EidosError, match=r"is not a (Claude )?model\. Write"):
        ModelClient(model)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf"), "30", None, True])
def test_a_timeout_is_a_positive_number(timeout):
    with pytest.raises(EidosError, match="seconds above 0"):
        ModelClient(lambda _: OK, timeout=timeout)


def test_an_identity_loads_no_http_client_and_opens_nothing():
    script = """
import sys, threading
from eidos.models.chat.client import ModelClient
opened = []
sys.addaudithook(lambda event, _: event.startswith(("socket.", "subprocess.")) and opened.append(event))
for spec in "ollama:a", "openai:a", "claude-cli", "anthropic:a":
    assert ModelClient(spec).identity
heavy = {"httpx2", "httpcore2", "http.client", "stamina", "pydantic_ai", "anthropic", "openai"}
print(heavy & set(sys.modules), opened, threading.active_count())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set() [] 1\n"


@pytest.mark.parametrize(
    ("provider", "variable"),
    [
        ("ollama", "OLLAMA_HOST"),
        ("openai", "OPENAI_BASE_URL"),
        ("anthropic", "ANTHROPIC_BASE_URL"),
        ("claude-cli", "ANTHROPIC_BASE_URL"),
        ("bedrock", "AWS_ENDPOINT_URL"),
    ],
)
def test_an_identity_follows_the_model_and_the_server_but_no_credential(
    monkeypatch, provider, variable
):
    def identity(name, url, key="first-key"):
        monkeypatch.setenv(variable, url)
        monkeypatch.setenv(f"{variable.split('_')[0]}_API_KEY", key)
        return ModelClient(f"{provider}:{name}").identity

    plain = identity("a", "http://one.test:1/v1")
    assert plain != identity("b", "http://one.test:1/v1")
    assert plain != identity("a", "http://one.test:2/v1")
    assert plain == identity("a", "http://me:hunter2@one.test:1/v1?key=abc", "other-key")


@pytest.mark.parametrize("fault", [DROP, Response(status=503), Response(status=429)])
def test_a_passing_fault_is_tried_again(stub_server, ask, fault):
    stub_server.script(fault, fault, OK)
    assert ask("ollama:a").data == {"ok": True}


@pytest.mark.parametrize(
    ("response", "attempts"),
    [
        (Response(status=500), 3),
        (Response(status=429, headers={"retry-after-ms": "1"}), 8),
        (Response(status=429, headers={"Retry-After": "soon"}), 3),
        (Response(status=429, headers={"Retry-After": "nan"}), 3),
        (Response(status=500, headers={"x-should-retry": "false"}), 1),
        (Response({"error": {"code": "insufficient_quota"}}, 429), 1),
        (Response(status=400), 1),
        (Response(status=401), 1),
        ("Prose.", 1),
    ],
)
def test_attempts_are_limited_and_a_final_fault_gets_one(stub_server, failure, response, attempts):
    stub_server.script(response)
    failure("openai:a")
    assert len(stub_server.requests) == attempts


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("Retry-After", lambda: "20"),
        ("retry-after-ms", lambda: "20000"),
        ("Retry-After", lambda: formatdate(time.time() + 21, usegmt=True)),
    ],
)
def test_retry_after_sets_the_pause(stub_server, ask, monkeypatch, header, value):
    pauses, sleep = [], asyncio.sleep

    async def noted(seconds):
        pauses.append(seconds)
        await sleep(0)

    monkeypatch.setattr(client.asyncio, "sleep", noted)
    stub_server.script(lambda _: Response(status=429, headers={header: value()}), OK)
    ask("openai:a")
    assert 19 < max(pauses) < 22


def test_a_wait_that_cannot_fit_the_deadline_is_not_begun(stub_server, failure):
    stub_server.script(Response(status=429, headers={"Retry-After": "3600"}))
    assert "wait of 3600 s, which the timeout of 900 s" in str(failure("openai:a", timeout=900))


def drip():
    while True:
        time.sleep(0.02)
        yield b" "


@pytest.mark.parametrize("step", [HANG, lambda _: Response(drip())])
def test_a_silent_or_dripping_server_times_out_and_is_hung_up_on(
    stub_server, ask, failure, eventually, step
):
    ask("ollama:a")  # The imports are no part of this.
    stub_server.script(Response(status=503), step)
    model = ModelClient("ollama:a", timeout=0.7)
    assert "timed out after 0.7 s" in str(failure(model))
    assert eventually(lambda: not stub_server.open_connections)


def test_a_dead_model_is_left_alone_with_the_reason_kept(stub_server, failure):
    stub_server.script(Response({"error": "model 'a' not found"}, 404))
    model = ModelClient("ollama:a")
    errors = [str(failure(model)) for _ in range(10)]
    assert len(stub_server.requests) == 3
    assert errors[-1] == f"Not called, after 3 failures in a row. {errors[0]}"


def test_a_model_that_came_back_is_used_again(stub_server, ask, failure, monkeypatch):
    monkeypatch.setattr(circuit_breaker, "COOL_DOWN", 0)
    stub_server.script(*[Response(status=404)] * 3, OK)
    model = ModelClient("ollama:a")
    for _ in range(3):
        failure(model)
    assert ask(model).data == {"ok": True}


def test_each_cool_down_lets_exactly_one_call_through():
    gate = circuit_breaker.Breaker()
    for _ in range(3):
        gate.failed("Down.", now=0)

    def admitted(now):
        try:
            gate.admit(now)
        except ModelError:
            return False
        return True

    assert list(map(admitted, [29, 30, 30, 59, 60, 60])) == [False, True, False, False, True, False]
    gate.answered()
    assert list(map(admitted, [60, 60])) == [True, True]


@pytest.mark.parametrize(
    ("step", "kind"),
    [
        ("Prose.", ReplyError),
        (Response({"done_reason": "length"}), ReplyError),
        (Response(status=413), RequestTooLongError),
    ],
)
def test_bad_replies_and_long_requests_never_stop_a_batch(stub_server, failure, step, kind):
    stub_server.script(step)
    model = ModelClient("ollama:a")
    assert [type(failure(model)) for _ in range(5)] == [kind] * 5


def test_successive_loops_and_threads_share_one_connection(stub_server, ask):
    model = ModelClient("openai:a")
    for _ in range(3):
        ask(model)
        with ThreadPoolExecutor(1) as thread:
            thread.submit(ask, model).result()
    assert (len(stub_server.requests), stub_server.connections) == (6, 1)


def test_calls_from_many_threads_overlap_and_keep_their_own_replies(stub_server, ask, question):
    together = threading.Barrier(8, timeout=30)

    def echo(received):
        together.wait()
        return f'{{"n": {received.json["max_tokens"]}}}'

    stub_server.script(echo)
    model = ModelClient("openai:a")
    requests = [type(question)(question.messages, max_tokens=n) for n in range(24)]
    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(lambda one: ask(model, one).data["n"], requests)) == [*range(24)]
    assert stub_server.connections == 8


@pytest.mark.parametrize("closed", [True, False])
def test_a_closed_or_dropped_client_leaves_no_connection_or_thread(
    stub_server, ask, eventually, closed
):
    before = set(threading.enumerate())
    model = ModelClient("ollama:a")
    ask(model)
    assert stub_server.open_connections
    if closed:
        model.close()
        ask(model)
        model.close()
        model.close()
    else:
        del model
        gc.collect()
    assert eventually(lambda: not stub_server.open_connections)
    assert eventually(lambda: set(threading.enumerate()) <= before)


def test_closing_fails_a_call_in_progress(stub_server, failure, eventually):
    stub_server.script(HANG)
    model = ModelClient("ollama:a")
    with ThreadPoolExecutor(1) as thread:
        call = thread.submit(failure, model)
        assert eventually(lambda: stub_server.requests)
        model.close()
        assert "closed during the call" in str(call.result())


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_client_works_on_both_sides_of_a_fork(stub_server, ask):
    model = ModelClient("ollama:a", timeout=20)
    ask(model)
    child = multiprocessing.get_context("fork").Process(target=ask, args=(model,))
    child.start()
    child.join()
    ask(model)
    assert (child.exitcode, len(stub_server.requests)) == (0, 3)
