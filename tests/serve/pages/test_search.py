import re

import pytest
from servers import serving

from eidos import AgentDescriptor
from eidos.fleet import Fleet
from eidos.serve.service import Service

ABOUT = {
    "gopher": "Writes Go.",
    "watcher": "Tells when something is going wrong.",
    "tuner": "Optimization of PRs.",
}


@pytest.mark.parametrize(
    ("query", "found"), [("Go", "gopher"), ("optimiza", "tuner"), ("PR", "tuner")]
)
def test_a_short_word_is_a_name_and_a_long_one_may_be_unfinished(query, found):
    agents = [AgentDescriptor(name=name, description=text) for name, text in ABOUT.items()]
    with serving(Service(Fleet.from_agents(agents, embedder=None))) as client:
        assert re.findall(r'href="/agents/(\w+)"', client.get("/", params={"q": query}).text) == [
            found
        ]


def test_a_routed_agents_link_holds_the_task_after_its_hash(client):
    page = client.post("/route", data={"task": "docs & more #1"}).text
    assert 'href="/agents/docs-writer#goal=docs+%26+more+%231"' in page
