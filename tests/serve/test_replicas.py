import runpy
from pathlib import Path

from servers import serving

from eidos.fleet import Fleet
from eidos.serve.service import Service

CARD = "/agents/a/.well-known/agent-card.json"


def test_two_servers_on_one_store_agree_at_once(store_url):
    services = [Service(Fleet(store_url, embedder=None)) for _ in range(2)]
    with serving(services[0]) as one, serving(services[1]) as other:
        for version in "123":
            one.put("/v1/agents/a", json={"name": "Tide reader", "version": version})
            assert other.get(CARD).json()["version"] == version
            assert other.get(CARD).headers["ETag"] == one.get(CARD).headers["ETag"]
            assert other.get("/v1/agents/a/probe").json()["status"] == "ready"
            one.put("/v1/agents/a/state", json={"reason": "down", "seconds": 60})
            assert other.get("/v1/agents/a/probe").json()["status"] == "degraded"
            assert other.post("/v1/route", json={"task": "tide"}).json()["matches"] == []
            other.delete("/v1/agents/a/state")
            assert one.post("/v1/route", json={"task": "tide"}).json()["matches"]
        one.delete("/v1/agents/a")
        assert other.get(CARD).status_code == 404


def test_a_killed_replica_and_a_crashed_database_lose_no_acknowledged_write(postgres):
    failover = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "failover.py"))
    result = failover["run"](postgres, 40)
    assert result.acknowledged >= 120
    assert result.moves >= 20
    assert result.lost == []
    assert set(result.answers) == {200, 201, 503, "no answer"}
