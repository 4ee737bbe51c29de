import asyncio
import subprocess
import sys
import traceback
from functools import partial

import pytest

from eidos.models.chat import MAX_REPLY_SIZE, ChatReply, ReplyError
from eidos.models.chat.client import ModelClient

OK = '{"ok": true}'


async def answer(request):
    return ChatReply(OK, 3, 4)


class Model:
    identity = "mine-2"

    async def __call__(self, request):
        return OK


@pytest.mark.parametrize(
    "model", [lambda _: OK, answer, partial(answer), lambda request: answer(request), Model()]
)
def test_any_callable_is_a_model(ask, model):
    assert ask(model).value == {"ok": True}


def test_an_answer_has_the_value_the_data_and_the_counts(ask):
    found = ask(answer, parse=lambda data: data["ok"])
    assert (found.value, found.data, found.reply) == (True, {"ok": True}, ChatReply(OK, 3, 4))


def test_a_function_has_only_the_identity_that_it_claims():
    clients = map(ModelClient, [answer, lambda _: OK, Model()])
    assert [(one.name, one.identity) for one in clients] == [
        ("answer", None),
        ("<lambda>", None),
        ("Model", "mine-2"),
    ]


@pytest.mark.parametrize("kind", [ValueError, TimeoutError, StopIteration, SystemExit])
def test_any_exception_is_a_model_error_with_its_place(failure, kind):
    def model(request):
        raise kind("no luck")

    assert f"raised {kind.__name__}: no luck (test_function.py, line " in str(failure(model))


def test_a_function_that_cancels_itself_does_not_cancel_its_caller(failure):
    async def model(request):
        raise asyncio.CancelledError

    assert "cancelled from within" in str(failure(model))


@pytest.mark.parametrize(
    "text",
    [
        "bad key opensesame1",
        "GET https://me:opensesame2@host/",
        "GET https://host/?api_key=opensesame2&a=1",
        "Authorization: Bearer opensesame2",
        "{'x-api-key': 'opensesame2'}",
        "sk-ant-opensesame2 is wrong",
        "x" * 285 + " opensesame1",
    ],
)
def test_no_secret_reaches_the_error_or_its_traceback(failure, monkeypatch, text):
    monkeypatch.setenv("MY_SERVICE_TOKEN", "opensesame1")

    def model(request):
        raise RuntimeError(text)

    shown = "".join(traceback.format_exception(failure(model)))
    assert "***" in shown
    assert "opense" not in shown


@pytest.mark.parametrize("result", [None, {"ok": True}, ChatReply(None)])
def test_another_result_says_what_to_return(failure, result):
    assert "Return the reply's text" in str(failure(lambda _: result))


def test_a_reply_past_the_cap_is_refused(failure):
    error = failure(lambda _: OK + " " * MAX_REPLY_SIZE)
    assert isinstance(error, ReplyError)
    assert "larger than 1 MiB" in str(error)


def test_a_timed_out_function_finishes_its_own_cleanup(failure):
    cleaned = []

    async def model(request):
        try:
            await asyncio.sleep(600)
        finally:
            await asyncio.sleep(0.01)
            cleaned.append(True)

    assert "timed out" in str(failure(model, timeout=0.05))
    assert cleaned


def test_no_hung_function_holds_up_the_call_or_the_exit():
    script = """
import asyncio, time
from eidos.models.blocking import run_sync
from eidos.models.chat import ChatRequest, ModelError
from eidos.models.chat.client import ModelClient

async def wrapped(request):
    await asyncio.to_thread(time.sleep, 600)

async def stubborn(request):
    while True:
        try:
            await asyncio.sleep(600)
        except asyncio.CancelledError:
            pass

for model in lambda _: time.sleep(600), wrapped, stubborn:
    try:
        run_sync(ModelClient(model, timeout=0.05).ask(ChatRequest(()), dict))
    except ModelError as error:
        print(error)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stdout.count("timed out after 0.05 s")) == (0, 3)
