"""What users stored with a release opens whole, and can be worked on."""

import json
import re
import shutil

import numpy as np
import pytest
from databases import run_sql
from release.conftest import RELEASES
from release.fill_store import NOW
from servers import Server

from eidos.evals import AgentTest
from eidos.fleet import Fleet, Outcome

since_0_2 = pytest.mark.parametrize("released", RELEASES[1:], indirect=True, ids=lambda f: f.name)


def has_new_key(row):
    return re.search(r'(?m)^[-+] *[a-z][\w:*.-]*(?::| =) (?!""")', row["diff"] or "") is not None


class OnlyTheTask:
    """The model whose vectors the kept stores hold. It must not be asked for them again."""

    name = "two"

    def embed(self, texts):
        assert texts == ["ebb"]
        return np.array([[0.6, 0.8]], np.float32)


def assert_holds_the_first_fleet(fleet):
    agent = fleet.get("tide-reader")
    assert (agent.description, list(agent.hosts["claude"])) == ("Reads tide tables.", ["z", "a"])
    assert fleet.get("tide-reader", 1).description is None
    assert [revision.fingerprint for revision in fleet.history("tide-reader")] == [
        "6a36450212eeaf7c70671b25fecfd8763da37609e3de6aa4d53b705574934c06",
        "c51665a7b1c665d2bcc63d573280d7276ea2bf30908c52dc166e71041daa812e",
    ]
    assert [revision.fingerprint is None for revision in fleet.history("gone")] == [False, True]
    page = fleet.find(slot="guide", capability="sast-review", tag="sea", domain="rust")
    assert page.agents == (agent,)
    assert fleet.probe("other", tenant="acme", now=NOW).status == "degraded"
    assert fleet.probe("tide-reader", domain="lakes", now=NOW).status == "excluded"
    assert fleet.route("ebb").matches[0].outcomes == 1
    assert fleet.register(agent)[0].status == "unchanged"
    assert fleet.register(agent.replace(slot="pilot"))[0].revision == 3
    assert fleet.find(slot="guide").agents == ()

    fleet.record(Outcome(agent_id="tide-reader", task="And low tide?", result="partial"))
    results = [outcome.result for outcome in fleet.outcomes("tide-reader")]
    assert results == ["partial", "decline", "decline", "decline", "success"]
    fleet.recover("other", tenant="acme")
    assert fleet.probe("other", tenant="acme", now=NOW).status == "ready"
    assert fleet.register(fleet.get("gone", 1))[0].revision == 3


def assert_holds_the_harbour(fleet):
    where = {"tenant": "harbour"}
    assert fleet.labels("pilot", **where) == {"production": 1, "staging": 2}
    moves = fleet.label_history("pilot", "production", **where)
    assert [(move.revision, move.undo) for move in moves] == [(1, False), (2, False), (1, True)]
    assert {move.by for move in moves} == {None}
    agent = fleet.get("pilot", label="production", **where)
    assert (agent.description, agent.functions[0].name) == (None, "sound")
    assert (agent.examples[0].output, agent.output_schema) == ("Nine metres.", {"type": "string"})
    assert fleet.vocabularies(**where).term("urn:harbour:vocab", "guide").value == "pilot"
    outcomes = [
        (o.revision, o.result, o.cost, o.latency_ms) for o in fleet.outcomes("pilot", **where)
    ]
    assert outcomes == [(2, "failure", 0.25, 80), (1, "success", 0.25, 40)]
    reasons = {entry.reason for entry in fleet.degradations("pilot", now=NOW, **where)}
    assert reasons == {"rate-limited", "overloaded"}
    fleet.recover("pilot", **where)
    (match,) = fleet.route("ebb", label="production", **where).matches
    assert (match.agent_id, match.outcomes) == ("pilot", 2)
    assert fleet.label("pilot", "production", "staging", expect=1, **where).revision == 2


def test_a_store_opens(released, store_url):
    dialect = "postgresql" if "://" in store_url else "sqlite"
    run_sql(store_url, (released / f"store.{dialect}.sql").read_text("utf-8"))
    with Fleet(store_url, embedder=OnlyTheTask()) as fleet:
        assert_holds_the_first_fleet(fleet)
        if released.name != "0.1.0":
            assert_holds_the_harbour(fleet)


def test_an_export_loads(released, store_url):
    with Fleet(store_url, embedder=OnlyTheTask()) as fleet:
        fleet.load(released / "export.jsonl")
        assert_holds_the_first_fleet(fleet)
        if released.name != "0.1.0":
            assert_holds_the_harbour(fleet)


def test_tokens_keep_their_tenants_and_scopes(released, tmp_path):
    store = str(tmp_path / "fleet.db")
    run_sql(store, (released / "store.sqlite.sql").read_text("utf-8"))
    with (
        Server("--store", store, "--tokens", released / "tokens.yaml", "--words-only") as server,
        server.connect("a" * 32) as writer,
        server.connect("b" * 32) as reader,
    ):
        assert server.client.get("/v1/agents/tide-reader").status_code == 401
        assert reader.get("/v1/agents/tide-reader").is_success
        assert reader.delete("/v1/agents/tide-reader").status_code == 403
        assert writer.get("/v1/agents/tide-reader").status_code == 404
        assert writer.delete("/v1/agents/other").is_success


def test_descriptors_keep_their_fingerprints(released, repository, cli):
    old = json.loads((released / "fingerprints.json").read_text("utf-8"))
    ids = [entry["agent_id"] for entry in cli("register", "--json").json]
    assert {id: cli("history", id, "--json").json[0]["fingerprint"] for id in ids} == old


def within(current, old):
    """The current data, without the keys that were added since the old."""
    if isinstance(current, dict) and isinstance(old, dict):
        return {key: within(value, old[key]) for key, value in current.items() if key in old}
    if isinstance(current, list) and isinstance(old, list) and len(current) == len(old):
        return list(map(within, current, old))
    return current


def test_a_run_gives_the_report_that_it_gave(released, cli):
    old = json.loads((released / "run/report.json").read_text("utf-8"))
    assert cli("eval", "report", released / "run", "--out", "reports").status == 0
    with open("reports/report.json", encoding="utf-8") as file:
        assert within(json.load(file), old) == old


@pytest.mark.parametrize("again", ["rejudge {run} --judge offline", "run suite.yaml"])
def test_a_run_is_compared_with_a_new_one(released, repository, cli, again):
    words = [word.format(run=released / "run") for word in again.split()]
    assert cli("eval", *words, "--out", "new").status == 0
    comparison = cli("eval", "compare", released / "run", "new", "--json")
    assert comparison.status == 0
    assert [entry["cases"] for entry in comparison.json["formats"].values()] == [1, 1, 1]


def test_a_run_is_resumed(released, repository, cli):
    assert cli("eval", "run", "suite.yaml", "--out", released / "run").status == 0


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("released", RELEASES[:1], indirect=True)
def test_only_the_files_that_allowed_too_much_in_the_real_host_are_reported(repository, cli):
    rows = cli("build", "--check", "--json").json
    # A change of wording shows in the body of every file, and a change of rights in its header.
    differing = {row["path"]: row for row in rows if row["status"] == "refused" or has_new_key(row)}
    assert {path: row["status"] for path, row in differing.items()} == {
        ".opencode/agents/harbour-pilot.md": "stale",
        ".codex/agents/harbour-pilot.toml": "refused",
    }
    assert '+    mcp:*: "deny"' in differing[".opencode/agents/harbour-pilot.md"]["diff"]
    assert "descriptor: edit and write." in differing[".codex/agents/harbour-pilot.toml"]["error"]


@pytest.fixture
def corrected(released, repository, cli):
    """The repository once its owner has accepted what Codex gives, and built again."""
    is_first = released.name == "0.1.0"
    if is_first:
        pilot = repository / "agents/harbour-pilot.yaml"
        pilot.write_bytes(pilot.read_bytes().replace(b"{codex: [", b"{codex: [edit, write, "))
    changed = [row["path"] for row in cli("build", "--check", "--json").json if has_new_key(row)]
    assert changed == [".opencode/agents/harbour-pilot.md"] * is_first
    assert cli("build").status == 0
    return repository


@pytest.mark.parametrize("command", ["check", "import --update"])
def test_a_repository_is_read_as_it_is(repository, cli, command):
    before = files_in(repository)
    assert cli(*command.split()).status == 0
    assert files_in(repository) == before


@pytest.mark.parametrize("command", ["check", "build --check", "build", "import --update"])
@pytest.mark.usefixtures("corrected")
def test_a_repository_is_up_to_date(repository, cli, command):
    before = files_in(repository)
    assert cli(*command.split()).status == 0
    assert files_in(repository) == before


@pytest.mark.parametrize(
    "built",
    [
        ".claude/agents/log-keeper.md",
        ".github/agents/log-keeper.agent.md",
        ".opencode/agents/log-keeper.md",
        ".gemini/agents/log-keeper.md",
        ".codex/agents/log-keeper.toml",
    ],
)
@pytest.mark.usefixtures("corrected")
def test_the_manifest_carries_an_edit_of_a_built_file_to_every_host(repository, cli, built):
    path = repository / built
    path.write_bytes(path.read_bytes().replace(b"the day's log", b"the night's log"))
    assert cli("build", "--check").status == 1
    assert cli("import", "--update").status == 0
    assert cli("build").status == 0
    texts = [text for path, text in files_in(repository).items() if "log-keeper" in str(path)]
    assert [b"the night's log" in text for text in texts] == [True] * 7


@pytest.fixture
def guarded(released, tmp_path):
    """The release's repository with a baseline and tests, in the folder where `cli` runs."""
    return shutil.copytree(released / "guarded", tmp_path, dirs_exist_ok=True)


@since_0_2
def test_a_baseline_hides_what_it_hid_and_nothing_new(guarded, cli, write):
    assert cli("check", ".", "--json").json == []
    write("CLAUDE.md", "Read [the tides](docs/tides.md) first.")
    assert "missing-file" in [found["code"] for found in cli("check", ".", "--json").json]
    write("known.json", '{"version": 1, "findings": []}')
    places = {(found["path"], found["line"]) for found in cli("check", ".", "--json").json}
    lookout = {(".claude/agents/lookout.md", line) for line in (3, 4, 5, 6, 8)}
    assert places >= {("AGENTS.md", 1), *lookout}


@since_0_2
def test_settings_build_what_they_built(guarded, cli):
    built = guarded / ".opencode/agents/clerk.md"
    assert not any(map(has_new_key, cli("build", "--check", "--json").json))
    built.unlink()
    assert cli("build").status == 0
    assert all(words in built.read_text("utf-8") for words in ("harbour/large", "guess a depth"))


@since_0_2
def test_recorded_replies_give_the_verdicts_that_they_gave(released, guarded, cli, monkeypatch):
    def verdicts(report):
        tests = [(t["name"], t["status"], t["without_rule"]["status"]) for t in report["tests"]]
        return tests, [(rule["line"], rule["verdict"]) for rule in report["rules"]]

    old = json.loads((released / "verdicts.json").read_text("utf-8"))
    assert "prompt changed after the recording" in cli("test", "clerk.test.yaml", "--replay").out
    prompt = AgentTest.prompt
    wording = "## Rules you must follow", "## Constraints\n\nYou must follow these rules:"
    monkeypatch.setattr(AgentTest, "prompt", lambda *a, **k: prompt(*a, **k).replace(*wording))
    replayed = cli("test", "clerk.test.yaml", "--replay", "--ablate", "--json")
    assert (replayed.status, verdicts(replayed.json)) == (0, verdicts(old))
