"""What the last release's manual told a user still holds, but for the breaks listed here."""

import shutil
from pathlib import Path

import pytest
from release import surface
from servers import TEAM, Server

(PINNED,) = Path(__file__).parent.glob("*/surface")

# Each has an upgrade step in CHANGELOG.md.
INTENDED = (
    " --confine",
    "eidos.workspace.Code = host-rule",
    "eidos.verification.Statement.parts",
)


def breaks(name, current):
    lines = (PINNED / f"{name}.txt").read_text("utf-8").splitlines()
    assert lines
    return [line for line in surface.breaks(lines, current) if not line.endswith(INTENDED)]


def test_every_command_keeps_its_flags(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "500")
    assert breaks("flags", surface.flags(lambda *words: cli(*words).out)) == []


def test_every_command_keeps_its_json_keys(cli, tmp_path):
    shutil.copytree(PINNED.parent / "repository", tmp_path, dirs_exist_ok=True)
    for name in ("drafts", "guarded"):
        shutil.copytree(PINNED.parent / name, tmp_path / name)
    assert breaks("json", surface.json_keys(lambda *words: cli(*words).out)) == []


def test_every_public_name_keeps_its_signature():
    assert breaks("python", surface.signatures()) == []


def test_the_server_keeps_its_routes_and_tools():
    with Server("--agents", TEAM, "--words-only") as server:
        served = surface.served(server)
    assert breaks("openapi", served["openapi"]) == []
    assert breaks("mcp", served["mcp"]) == []


def api(*keys, required=(), path="/ask", name="Question"):
    content = {"application/json": {"schema": {"$ref": f"#/components/schemas/{name}"}}}
    operation = {"requestBody": {"content": content}, "responses": {}}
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
        (api("a", "b", required=["a"], name="Query"), False),
        (api("a", "b", required=["a"], path="/query"), True),
    ],
)
def test_only_a_removal_a_rename_or_a_new_requirement_is_a_break(current, is_break):
    assert bool(surface.breaks(api("a", "b", required=["a"]), current)) == is_break
