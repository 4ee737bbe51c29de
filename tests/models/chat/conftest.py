import time

import pytest

from eidos.models.blocking import run_sync
from eidos.models.chat import ChatRequest, Message, ModelError, client
from eidos.models.chat.schemas import object_of


@pytest.fixture(autouse=True)
def _short_pauses(monkeypatch):
    monkeypatch.setattr(client, "FIRST_PAUSE", 0.002)


@pytest.fixture
def question():
    schema = object_of({"ok": {"type": "boolean"}})
    return ChatRequest((Message("system", "Be brief."), Message("user", "Is it ok?")), schema, 40)


@pytest.fixture
def ask(question):
    """Asks a client, or a model through a client of its own."""

    def ask_once(model, request=question, parse=dict, timeout=60):
        if isinstance(model, client.ModelClient):
            return run_sync(model.ask(request, parse))
        own = client.ModelClient(model, timeout=timeout)
        try:
            return run_sync(own.ask(request, parse))
        finally:
            own.close()

    return ask_once


@pytest.fixture
def failure(ask):
    """The error that asking ends in."""

    def error_of(*arguments, **options):
        with pytest.raises(ModelError) as caught:
            ask(*arguments, **options)
        return caught.value

    return error_of


@pytest.fixture
def eventually():
    def holds(condition, within=20):
        deadline = time.monotonic() + within
        while not condition() and time.monotonic() < deadline:
            time.sleep(0.01)
        return condition()

    return holds
