import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from servers import TEAM, Server

import eidos
from eidos.fleet import Fleet

EXAMPLES = int(os.environ.get("EIDOS_TEST_EXAMPLES", "5"))
# Records take more than their schema says (a string for a list of one) and less (no blank name),
# so the checks that data is accepted or refused by the schema alone are not among these.
CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
    "unsupported_method",
    "ignored_auth",
]
# With a real id, a request gets past 404 to the route's own work.
SETTINGS = """
[[operations]]
include-operation-id = "diff_revisions"
parameters = { "path.id" = "release-reviewer", "query.from" = "1" }

[[operations]]
include-operation-id-regex = "card|get_|render|verify|probe|list_|degrade|recover"
parameters = { "path.id" = "release-reviewer" }
"""


@pytest.mark.timeout(120 * EXAMPLES)
def test_schemathesis_finds_no_server_error_and_no_breach_of_the_schema(tmp_path, write):
    token, store = "t" * 20, tmp_path / "fleet.db"
    tokens = write("tokens.yaml", f"tokens: [{{token: {token}, scope: write}}]")
    write("schemathesis.toml", SETTINGS)
    with Fleet(store) as fleet:
        fleet.register(eidos.load_all(TEAM))
    with Server("--store", store, "--tokens", tokens, "--words-only") as server:
        run = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
        run += ["--checks", ",".join(CHECKS), "--header", f"Authorization: Bearer {token}"]
        run += ["--max-examples", str(EXAMPLES), "--seed", "1", "--suppress-health-check", "all"]
        run += ["--phases", "fuzzing" if EXAMPLES < 20 else "coverage,fuzzing,stateful"]
        # These two remove the agents that the other routes need, so they go last.
        for part in ("--exclude-operation-id-regex", "--include-operation-id-regex"):
            command = [*run, part, "register_agents|remove_agent"]
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
            print(done.stdout[-6000:], done.stderr)
            assert done.returncode == 0
        assert set(server.log.splitlines()) <= {"Invalid HTTP request received."}


def test_the_manual_lists_every_operation(client):
    manual = (Path(__file__).parents[3] / "docs" / "serving.md").read_text("utf-8")
    paths = client.get("/openapi.json").json()["paths"]
    operations = {(method.upper(), path) for path in paths for method in paths[path]}
    assert set(re.findall(r"(?m)^\| `([A-Z]+) (/\S*)`", manual)) == operations


def test_no_page_of_outside_scripts_describes_the_api(client):
    assert [client.get(path).status_code for path in ("/docs", "/redoc")] == [404, 404]


def test_an_operation_lists_a_conflict_a_wait_or_a_models_failure_only_if_it_can_give_one(client):
    paths = client.get("/openapi.json").json()["paths"]
    operations = [operation for path in paths.values() for operation in path.values()]

    def listing(status):
        return {each["operationId"] for each in operations if status in each["responses"]}

    registering = {"register_agents", "put_agent", "remove_agent"}
    assert listing("409") == registering | {"put_label", "undo_label", "remove_label"}
    assert listing("429") == {"render_agent", "verify_text", "route_task", "measure_routing"}
    assert listing("502") == {"verify_text"}
