"""Model judges with fixed behaviour, and a small case for them to judge."""

import json

from eidos import AgentDescriptor
from eidos.evals import Case

AGENT = AgentDescriptor(
    name="Tide reader",
    capabilities=[{"name": "tide-tables", "description": "Look up high water for a harbour."}],
    goals=["Keep boats off the mud."],
    constraints=["Never guess a depth."],
)


def case(**fields):
    return Case(**{"agent": AGENT, **fields})


def answers(schema, **faults):
    """Yes to every question, but no to those given, with that evidence."""
    return json.dumps(
        {
            key: {"evidence": faults.get(key, ""), "answer": "no" if key in faults else "yes"}
            for key in schema["properties"]
        }
    )


def agreeing(received):
    """A step for the stub server."""
    return answers(received.json["format"])


class Judge:
    """Replies with `answers`, passed through `wrap`, and remembers what it was shown."""

    def __init__(self, wrap=str, identity="fixed", **faults):
        self.wrap, self.identity, self.faults, self.shown = wrap, identity, faults, []

    async def __call__(self, request):
        self.shown.append(json.loads(request.messages[-1].content))
        return self.wrap(answers(request.schema, **self.faults))


def only(run):
    (result,) = run.results()
    return result
