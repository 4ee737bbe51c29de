import re
from datetime import timedelta

import pytest

from eidos import AgentDescriptor
from eidos.fleet import Outcome


@pytest.fixture
def rolled_back(fleet):
    """One agent, whose `production` went to revision 2 and back to 1."""
    for version in "12":
        fleet.register(AgentDescriptor(name="baker", version=version), sync=True)
        fleet.label("baker", "production")
    fleet.undo_label("baker", "production")
    return fleet


def fail(fleet, revision):
    fleet.record([Outcome(agent_id="baker", task="Bake", result="failure", revision=revision)] * 8)


def shown(client):
    """The card's status, and the whole page."""
    text = client.get("/").text
    return re.search(r'class="status (\w+)"', text)[1], text


def test_a_rollback_makes_the_agent_ready_and_the_latest_failures_stay_on_show(rolled_back, client):
    fail(rolled_back, 2)
    status, text = shown(client)
    assert status == "ready"
    assert "1 ready" in text
    assert "The latest revision: <bdi>8 failures in a row" in text


@pytest.mark.parametrize("labels", [[], ["staging"]])
def test_a_healthy_latest_revision_does_not_hide_a_failing_release(rolled_back, client, labels):
    for label in labels:
        rolled_back.label("baker", label)
    fail(rolled_back, 1)
    status, text = shown(client)
    assert status == "degraded"
    assert "0 ready" in text
    assert "8 failures in a row at revision 1" in text


def test_a_hold_counts_for_every_revision(rolled_back, client):
    rolled_back.degrade("baker", "On leave", timedelta(hours=1))
    assert shown(client)[0] == "degraded"


def test_a_task_that_no_agent_fits_is_still_answered(client):
    assert "Not confident" in client.post("/route", data={"task": "Juggle"}).text
