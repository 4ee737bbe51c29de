from servers import serving

from eidos import AgentDescriptor
from eidos.fleet import Fleet
from eidos.serve.service import Service

VALUE = "q7Zp3kV9mW2x" * 3
TOKEN = "ghp" + "_" + VALUE


def test_registration_refuses_a_secret_in_a_prompt(client):
    agent = {"name": "A", "briefing": f"Use {TOKEN}."}
    for refused in (
        client.put("/v1/agents/a", json=agent),
        client.post("/v1/agents", json={"agents": [agent]}),
    ):
        assert (refused.status_code, VALUE in refused.text) == (422, False)


def test_no_page_card_or_diff_shows_a_secret_that_a_store_already_holds():
    leaky = AgentDescriptor(
        name="A",
        description=f"Pushes with {TOKEN}",
        briefing=f"Never share it. The password is {VALUE}",
        hosts={"claude": {"env": {"API_KEY": VALUE}}},
    )
    fleet = Fleet.from_agents([leaky], embedder=None)
    fleet.register(AgentDescriptor(name="A", description="Pushes."))
    fleet.label("a", "old", 1)
    paths = ["/agents/a@old", "/agents/a/revisions/1", "/agents/a/revisions/2"]
    paths += ["/v1/agents/a/diff?from=1", "/agents/a@old/.well-known/agent-card.json"]
    with serving(Service(fleet)) as client:
        for path in paths:
            text = client.get(path).raise_for_status().text
            assert ("Pushes" in text, VALUE[:12] in text) == (True, False), path
