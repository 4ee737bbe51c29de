"""Fills a store with one of each thing that it can hold. `pin.py` runs it in a release's Python."""

import sys
from datetime import UTC, datetime, timedelta

import numpy as np

from eidos import AgentDescriptor, Vocabulary, VocabularyRegistry
from eidos.fleet import Fleet, Outcome

NOW = datetime(2030, 1, 1, tzinfo=UTC)


class TwoDimensions:
    name = "two"

    def embed(self, texts):
        return np.array([[0.6, 0.8]] * len(texts), np.float32)


def fill(fleet):
    capability = {
        "name": "code-review",
        "vocabulary": "urn:eidos:vocab:capability",
        "tags": ["sea"],
        "epistemic_domains": {"rust": 0.9},
    }
    reader = AgentDescriptor(
        name="Tide reader",
        slot="Guide",
        capabilities=[capability],
        hosts={"claude": {"z": 1, "a": 2}},
    )
    fleet.register([reader, AgentDescriptor(name="Gone")], now=NOW)
    fleet.remove("gone", now=NOW)
    fleet.register(reader.replace(description="Reads tide tables."), now=NOW)
    fleet.register(AgentDescriptor(name="Other"), tenant="acme", now=NOW)
    fleet.degrade("other", "rate-limited", timedelta(hours=1), tenant="acme", now=NOW)
    for result in ("success", "decline", "decline", "decline"):
        task = "When is high tide?"
        fleet.record(Outcome(agent_id=reader.id, task=task, result=result, domain="lakes"), now=NOW)
    fleet.route("ebb", now=NOW)


def fill_harbour(fleet):
    """Labels, a vocabulary, and outcomes with a revision, in a tenant of their own."""
    where = {"tenant": "harbour", "now": NOW}
    terms = Vocabulary(uri="urn:harbour:vocab", terms=[{"value": "pilot", "aliases": ["guide"]}])
    pilot = AgentDescriptor(
        name="Pilot",
        slot="pilot",
        slot_vocabulary=terms.uri,
        functions=[{"name": "sound", "description": "Measure the depth."}],
        examples=[{"input": "Depth?", "output": "Nine metres."}],
        output_schema={"type": "string"},
    )
    fleet.register(pilot, vocabularies=VocabularyRegistry([terms]), **where)
    fleet.label("pilot", "production", **where)
    fleet.register(pilot.replace(description="Brings ships in."), **where)
    fleet.label("pilot", "production", **where)
    fleet.undo_label("pilot", "production", **where)
    fleet.label("pilot", "staging", **where)
    for revision, result in ((1, "success"), (2, "failure")):
        costs = {"cost": 0.25, "latency_ms": 40 * revision}
        outcome = Outcome(agent_id="pilot", task="Berth", result=result, revision=revision, **costs)
        fleet.record(outcome, **where)
    for reason, hours in (("rate-limited", 1), ("overloaded", 2)):
        fleet.degrade("pilot", reason, timedelta(hours=hours), keep=True, **where)
    fleet.build_index(label="production", tenant="harbour")


if __name__ == "__main__":
    with Fleet(sys.argv[1], embedder=TwoDimensions()) as opened:
        fill(opened)
        fill_harbour(opened)
