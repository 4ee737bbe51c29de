"""SmolLM2-135M is a poor writer, which makes it a good source of real bad rewrites."""

import re

import pytest

from eidos import AgentDescriptor, AgentPromptContext, Renderer, render
from eidos.enrichment import requests

TEAM = [
    AgentDescriptor(name="Mira", capabilities=["code-review"], constraints=["Never deploy."]),
    AgentDescriptor(name="Ledger", slot="auditor", goals=["Check 20 invoices a day."]),
    # It can copy a few facts, but not so many.
    AgentDescriptor(
        name="Harbour",
        capabilities=["tide-tables", "berth-planning", "pilot-booking", "customs-forms"],
        goals=["Berth 12 ships a day.", "Answer within 5 minutes.", "Keep 2 berths free."],
    ),
]
TASK = AgentPromptContext(format="prose").with_goal("Review change 42", ["Run 3 tests"])
FRAMING = """
    a an and are as be can capabilities capability current do follow for goal goals handle in is
    it not of on one or role s step sub task the this to use you your
    """


def words(text):
    """Judges without the verifier: a text's words, less the ones that only frame a fact."""
    return {
        word[:5] for word in re.findall(r"[a-z]+|\d+", text.lower()) if word not in FRAMING.split()
    }


@pytest.mark.timeout(300)
@pytest.mark.parametrize("server", ["ollama_server", "llama_server"])
def test_no_bad_rewrite_reaches_the_output(server, request, monkeypatch):
    monkeypatch.setattr(requests, "THINKING_TOKENS", 16)  # It never thinks, but it may ramble.
    rejected = []
    with Renderer(request.getfixturevalue(server).use(monkeypatch)) as renderer:
        for agent in TEAM:
            prompt = renderer.render(agent, TASK)
            assert "Never deploy." in prompt.content or not agent.constraints
            assert words(prompt.content) == words(render(agent, TASK).content)
            rejected += [one for one in prompt.fallbacks if "was rejected" in one.reason]
    assert rejected, "The model wrote nothing that was well formed, so nothing was checked."
