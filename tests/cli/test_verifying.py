import json
import subprocess
import sys

import pytest
from model_servers import HANG


@pytest.fixture(autouse=True)
def agent(write):
    write("a.yaml", "name: Mira\ncapabilities: [sprint-planning]")


def test_findings_are_named_and_fail(cli, write):
    write("p.md", "You are Mira. You can deploy.")
    result = cli("verify", "a.yaml", "--prompt", "p.md")
    assert (result.status, result.out.splitlines()) == (
        1,
        [
            "missing capability:sprint-planning: You can do sprint planning.",
            "unsupported: You can deploy.",
            "1 fact missing and 1 sentence unsupported, by the words checker.",
        ],
    )


def test_a_prompt_saved_on_windows_passes_with_its_context(cli, write):
    write("p.md", "You are Mira.\r\nYou plan sprints.\r\nShip today.".encode("utf-16"))
    result = cli("verify", "a.yaml", "--prompt", "p.md", "--goal", "Ship today", "--json")
    assert (result.status, result.json["complete"], result.json["faithful"]) == (0, True, True)


def test_an_empty_prompt_lacks_every_fact(cli, write):
    write("p.md", "")
    assert len(cli("verify", "a.yaml", "--prompt", "p.md", "--json").json["missing"]) == 2


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["verify", "a.yaml", "--prompt", "absent.md"], 1, "absent.md:1:1"),
        (["verify", "a.yaml", "--prompt", "a.yaml", "--checker", "nil"], 2, "--checker"),
        (["render", "a.yaml", "--model", "qwen3"], 2, "ollama:NAME"),
        (["render", "a.yaml", "--model", "qwen3:8b"], 2, "ollama:qwen3:8b"),
        (["render", "a.yaml", "--require-enriched"], 2, "Add --model"),
        (["render", "a.yaml", "--model", "ollama:x", "--timeout", "0"], 2, "--timeout"),
    ],
)
def test_a_mistake_gets_a_message_and_its_status(cli, arguments, status, message):
    result = cli(*arguments)
    assert (result.status, result.out) == (status, "")
    assert message in result.err


def test_a_model_that_fails_changes_the_status_only_if_enrichment_is_required(cli, stub_server):
    stub_server.script("I would rather not.")
    plain = cli("render", "a.yaml").out
    for flags, status in (([], 0), (["--require-enriched"], 1)):
        result = cli("render", "a.yaml", "--model", "ollama:x", *flags)
        assert (result.status, result.out) == (status, plain)
        assert "Structural text is used for identity and capabilities" in result.err


def test_a_rewrite_is_served_from_disk_with_no_http_client_loaded(cli, stub_server):
    stub_server.script('{"identity": "You are Mira.", "capabilities": "You plan sprints."}')
    command = ["render", "a.yaml", "--model", "openai:x", "--require-enriched", "--json"]
    (first,) = cli(*command).json
    assert (first["enriched"], first["checker"], first["fallbacks"]) == (True, "words", [])
    again = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "eidos", *command],
        capture_output=True,
        text=True,
    )
    assert (json.loads(again.stdout), len(stub_server.requests)) == ([first], 1)
    assert "httpx" not in again.stderr
    assert (cli(*command, "--no-cache").status, len(stub_server.requests)) == (0, 2)


def test_a_batch_stops_calling_a_dead_model(cli, stub_server, write):
    stub_server.script(HANG)
    write("many.yaml", json.dumps({"agents": [{"name": f"Agent {n}"} for n in range(10)]}))
    result = cli("render", "many.yaml", "--model", "ollama:x", "--timeout", "0.5", "--json")
    assert (result.status, len(result.json)) == (0, 10)
    assert len(stub_server.requests) <= 3


def test_the_header_of_an_agent_file_states_the_name(cli, write):
    write("writer.yaml", "name: writer\nconstraints: [Never guess.]\n")
    for name, missing in (("writer", []), ("reader", ["name"])):
        text = f"---\nname: {name}\ndescription: Writes.\n---\nNever guess.\n"
        path = write(f".claude/agents/{name}.md", text)
        assert cli("verify", "writer.yaml", "--prompt", path, "--json").json["missing"] == missing
