import pytest
from servers import TEAM, Server, serving

import eidos
from eidos.fleet import Fleet
from eidos.serve.service import Service


@pytest.fixture
def fleet():
    """The example team, in a store."""
    fleet = Fleet(":memory:", embedder=None)
    fleet.register(eidos.load_all(TEAM))
    return fleet


@pytest.fixture
def client(fleet):
    with serving(Service(fleet)) as client:
        yield client


@pytest.fixture(scope="package")
def team():
    """The command, serving the example team's folder. A test leaves it as it found it."""
    with Server("--agents", TEAM, "--words-only") as server:
        yield server
