"""A program written against a release keeps working: nothing is gone, and no more is required."""

import shutil

import pytest
from release import surface
from servers import TEAM, Server


def breaks(released, name, current):
    lines = (released / f"surface/{name}.txt").read_text("utf-8").splitlines()
    assert lines
    return surface.breaks(lines, current)


def test_every_command_keeps_its_flags(released, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "500")
    assert breaks(released, "flags", surface.flags(lambda *words: cli(*words).out)) == []


def test_every_command_keeps_its_json_keys(released, repository, cli):
    shutil.copytree(released / "drafts", repository / "drafts")
    assert breaks(released, "json", surface.json_keys(lambda *words: cli(*words).out)) == []


def test_every_public_name_keeps_its_signature(released):
    assert breaks(released, "python", surface.signatures()) == []


def test_the_server_keeps_its_routes_schemas_and_tools(released):
    with Server("--agents", TEAM, "--words-only") as server:
        served = surface.served(server)
    assert breaks(released, "openapi", served["openapi"]) == []
    assert breaks(released, "mcp", served["mcp"]) == []


def api(*keys, required=(), path="/ask", name="Question"):
    content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}
    operation = {"operationId": "ask", "requestBody": {"content": content}, "responses": {}}
    schema = {"properties": {key: {"type": "string"} for key in keys}, "required": required}
    document = {"paths": {path: {"post": operation}}, "components": {"schemas": {name: schema}}}
    return list(surface.openapi(document))


@pytest.mark.parametrize(
    ("current", "is_break"),
    [
        (api("a", "b", "c", required=["a"]), False),
        (api("a", "b"), False),
        (api("a", "b") + api("z", required=["z"], path="/new", name="New"), False),
        (api("a", required=["a"]), True),
        (api("a", "b", required=["a", "b"]), True),
        (api("a", "b", "c", required=["a", "c"]), True),
        (api("a", "b", required=["a"], name="Query"), True),
        (api("a", "b", required=["a"], path="/query"), True),
    ],
)
def test_only_a_removal_a_rename_or_a_new_requirement_is_a_break(current, is_break):
    assert bool(surface.breaks(api("a", "b", required=["a"]), current)) == is_break
