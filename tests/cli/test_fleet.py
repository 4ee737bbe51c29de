import io
import json
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

TEAM = Path(__file__).parents[2] / "examples" / "team"


@pytest.fixture
def team(cli):
    assert cli("register", TEAM).status == 0


def ids(outcome):
    return [agent["id"] for agent in outcome.json]


def test_find_prints_descriptors_from_a_store_or_from_files_alike(cli, team):
    assert cli("find", "--json").json == cli("show", TEAM).json
    for source in ((), ("--agents", TEAM)):
        found = cli("find", "--capability", "sast-review", "--slot", "reviewer", "--json", *source)
        assert ids(found) == ["release-reviewer"]
    first = cli("find", "--limit", 2, "--json")
    assert ids(cli("find", "--after", first.err.split()[-1], "--json")) == ["release-reviewer"]
    assert cli("find", "--tenant", "acme", "--json").json == []


def test_one_bad_file_stops_a_sync_whole_but_hides_nothing_from_a_reader(cli, team, write):
    write("new/a.yaml", "name: A\ndescription: Fine.")
    write("new/b.yaml", "name: B\ncapabilities: [{name: x, quality_hint: 90}]")
    refused = cli("register", "new", "--sync")
    assert (refused.status, len(cli("find", "--json").json)) == (1, 3)
    found = cli("find", "--agents", "new", "--json")
    assert (found.status, ids(found)) == (1, ["a"])
    assert found.err == refused.err != ""
    Path("new/b.yaml").unlink()
    assert cli("register", "new", "--sync").out.endswith("1 added, 3 removed.\n")
    assert cli("register", "new").out == "1 unchanged.\n"


def test_a_secret_is_refused_at_its_line_and_not_shown(cli, write):
    write("a.yaml", "name: A\nhosts:\n  claude:\n    env: {API_KEY: q7Zp3kV9mW2x}")
    refused = cli("register", "a.yaml")
    assert (refused.status, refused.err[:9]) == (1, "a.yaml:4:")
    assert "q7Zp" not in refused.err
    assert cli("probe", "a", "--agents", "a.yaml").status == 0


def test_an_old_revision_can_be_compared_and_registered_again(cli, write):
    for text in ("One.\\nTwo.", "One.\\nThree."):
        cli("register", write("a.yaml", f'id: me@home\nname: A\nbriefing: "{text}"'))
    assert [one["revision"] for one in cli("history", "me@home", "--json").json] == [1, 2]
    changed = cli("diff", "me@home@1", "me@home")
    assert (changed.status, changed.out) == (
        0,
        "~ briefing\n      One.\n    - Two.\n    + Three.\n",
    )
    write("old.json", cli("history", "me@home", "--revision", 1).out)
    assert cli("diff", "old.json", "a.yaml", "--exit-code").status == 1
    assert cli("register", "old.json", "--json").json[0]["revision"] == 3
    assert cli("diff", "me@home@1", "me@home", "--json", "--exit-code").json == []


def test_degrade_holds_until_recover(cli, team):
    entry = cli(
        "degrade", "docs-writer", "--reason", "rate-limited", "--for", "1h30m", "--json"
    ).json
    left = datetime.fromisoformat(entry["expires_at"]) - datetime.now(UTC)
    assert timedelta(minutes=85) < left <= timedelta(minutes=90)
    probed = cli("probe", "docs-writer", "documentation", "--json")
    assert (probed.status, probed.json["status"]) == (1, "degraded")
    assert "Left out: docs-writer, degraded" in cli("route", "Write release notes").out
    cli("recover", "docs-writer")
    assert cli("probe", "docs-writer").status == 0


def test_route_prints_a_line_a_task_and_learns_from_a_file_of_outcomes(cli, team, write):
    write("tasks.txt", "\ufeffThe error alarm is firing\r\n\r\nZebra\u2028haiku\r\n".encode())

    def routed():
        lines = cli("route", "--tasks", "tasks.txt", "--limit", 1, "--json").out.splitlines()
        return [json.loads(line) for line in lines]

    first, second = routed()
    assert (first["task"], first["confident"]) == ("The error alarm is firing", True)
    assert [match["agent_id"] for match in first["matches"]] == ["incident-responder"]
    assert not second["confident"]
    line = json.dumps({"agent_id": "docs-writer", "task": "A zebra haiku", "result": "success"})
    assert cli("outcome", "--file", write("done.jsonl", f"{line}\n" * 3), "--json").json == {
        "recorded": 3
    }
    assert (routed()[1]["confident"], routed()[1]["matches"][0]["agent_id"]) == (
        True,
        "docs-writer",
    )


def test_every_bad_line_of_outcomes_is_named_and_none_is_recorded(cli, team, write):
    good = '{"agent_id": "docs-writer", "task": "Docs", "result": "success"}'
    write("done.jsonl", "\n".join([good, good.replace("success", "won"), "[1]", "{", "[" * 10**5]))
    refused = cli("outcome", "--file", "done.jsonl")
    assert [line.split(":")[1] for line in refused.err.splitlines()] == ["2", "3", "4", "5"]
    assert cli("route", "docs", "--words-only", "--json").json["matches"][0]["outcomes"] == 0


def test_a_store_moves_through_a_pipe(cli, team, monkeypatch):
    export = cli("store", "export").out
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(export.encode())))
    assert cli("store", "load", "-", "--store", "copy.db", "--json").json["revision"] == 3
    cli("store", "export", "copy.jsonl", "--store", "copy.db")
    assert Path("copy.jsonl").read_text() == export


@pytest.mark.parametrize("slip", [("--store", "flet.db"), ("--tenant", "acne")])
def test_a_slip_in_an_export_keeps_the_last_backup(cli, team, slip):
    cli("store", "export", "backup.jsonl")
    backup = Path("backup.jsonl").read_text()
    refused = cli("store", "export", "backup.jsonl", *slip)
    assert (refused.status, Path("backup.jsonl").read_text()) == (1, backup)
    assert slip[1] in refused.err


READERS = ["find", "route a --words-only", "probe a", "history a", "outcomes a", "label a", "mcp"]
READERS += ["store export", "show a --label x", "diff a@1 a@2", "remove a"]


@pytest.mark.parametrize("command", READERS)
def test_a_mistyped_store_is_an_error_and_is_not_made(cli, monkeypatch, command):
    monkeypatch.setenv("EIDOS_STORE", "typo/named.db")
    for flags in ([], ["--store", "typo/fleet.db"]):
        outcome = cli(*command.split(), *flags)
        assert (outcome.status, outcome.out, Path("typo").exists()) == (1, "", False)
        assert "There is no store at" in outcome.err


def test_a_database_that_holds_no_store_is_not_read_as_an_empty_fleet(cli, store_url):
    if "://" not in store_url:
        Path(store_url).touch()
    for _ in range(2):
        outcome = cli("find", "--store", store_url)
        assert (outcome.status, "There is no store at" in outcome.err) == (1, True)


def test_the_default_store_is_empty_until_it_is_made(cli, monkeypatch):
    monkeypatch.delenv("EIDOS_STORE")
    monkeypatch.setenv("EIDOS_DATA_DIR", "data")
    assert (cli("find", "--json").json, Path("data").exists()) == ([], False)


@pytest.mark.parametrize("text", ["name: A", '{"name": "A"}', '{"task": "a"}\n', "\n# Notes"])
def test_an_export_replaces_only_an_export(cli, team, write, text):
    file = write("kept", text.encode())
    refused = cli("store", "export", file)
    assert (refused.status, file.read_text(), "not an export" in refused.err) == (1, text, True)
    file.write_text("")
    assert [cli("store", "export", file).status for _ in range(2)] == [0, 0]


def test_two_files_with_one_id_do_not_hide_the_other_agents(cli, write):
    for file, name in {"a": "A", "b": "B", "copy": "A"}.items():
        write(f"many/{file}.yaml", f"name: {name}\ndescription: From {file}.")
    found = cli("find", "--agents", "many", "--json")
    assert [agent["description"] for agent in found.json] == ["From a.", "From b."]
    assert found.status == 1
    assert "copy.yaml:1:7: error[duplicate-id]" in found.err


def test_the_tenant_that_a_file_names_is_told(cli, write):
    write("a.yaml", "name: A\ntenant: acme")
    assert "Added a (revision 1, tenant acme)" in cli("register", "a.yaml").out
    assert "agents of 'acme' are left out" in cli("probe", "a", "--agents", "a.yaml").err
    assert "left out" not in cli("probe", "a", "--agents", "a.yaml", "--tenant", "acme").err


def test_each_outcome_of_an_unknown_agent_is_named_by_its_line(cli, team, write):
    names = ["docs-writer", "docs-writter", "docs-writer", "nobody"]
    lines = (json.dumps({"agent_id": name, "task": "Docs", "result": "success"}) for name in names)
    refused = cli("outcome", "--file", write("done.jsonl", "\n".join(lines)))
    assert [line.split(":")[1] for line in refused.err.splitlines()] == ["2", "4"]
    assert "Did you mean 'docs-writer'?" in refused.err


def test_a_decline_that_can_exclude_nothing_gets_a_warning(cli, team):
    decline = "outcome", "docs-writer", "--task", "Docs", "--result", "decline"
    assert "excludes nothing" in cli(*decline).err
    assert cli(*decline, "--domain", "rust").err == ""


def test_a_side_of_a_diff_may_be_a_folder_but_an_id_comes_first(cli, team, write):
    write("docs-writer/a.yaml", "name: A")
    assert cli("diff", "docs-writer", "docs-writer@1", "--exit-code").status == 0
    assert cli("diff", "docs-writer/", "docs-writer/a.yaml", "--exit-code").status == 0
    assert "holds 3 agents" in cli("diff", TEAM, "docs-writer").err


def test_routing_over_files_makes_no_store(cli, monkeypatch):
    monkeypatch.setenv("EIDOS_STORE", "unused.db")
    assert cli("route", "Review this diff", "--agents", TEAM).out.startswith("1. release-reviewer")
    assert not Path("unused.db").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["remove", "docs-writter"], 1, "Did you mean 'docs-writer'?"),
        (["degrade", "nobody", "--reason", "busy", "--for", "1m"], 1, "no agent 'nobody'"),
        (["degrade", "docs-writer", "--reason", "busy", "--for", "10"], 2, "with units"),
        (["degrade", "docs-writer", "--reason", "busy", "--for", "0s"], 1, "more than nothing"),
        (["degrade", "docs-writer", "--reason", "busy", "--for", "999999w"], 1, "10 years"),
        (["outcome", "nobody", "--task", "t", "--result", "success"], 1, "no agent"),
        (["outcome", "docs-writer", "--task", "t"], 2, "--result"),
        (["route"], 2, "--tasks"),
        (["route", "task", "--limit", "0"], 1, "limit"),
        (["route", "--tasks", "absent.txt"], 1, "absent.txt"),
        (["find", "--agents", TEAM, "--store", "x.db"], 2, "one of them"),
        (["diff", "absent.yaml", "docs-writer"], 1, "no such file"),
        (["store", "load", "absent.jsonl"], 1, "no such file"),
    ],
)
def test_a_mistake_is_explained(cli, team, arguments, status, message):
    outcome = cli(*arguments)
    assert (outcome.status, outcome.out) == (status, "")
    assert message in outcome.err


def test_importing_the_commands_loads_no_database_and_no_numpy():
    script = (
        "import sys; from eidos.cli.fleet import health, registry, routing; print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"sqlalchemy", "numpy"} & set(loaded)


def test_a_command_on_a_sqlite_store_loads_no_host_and_no_other_database(cli, team):
    script = "import sys; from eidos.cli.app import main; main(['probe', 'docs-writer']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    loaded = set(done.stdout.split())
    assert "ready:" in loaded
    assert not loaded & {"eidos.hosts.coding_hosts", "sqlalchemy.dialects.postgresql", "numpy"}
