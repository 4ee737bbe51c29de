import csv
import io
import json

import pytest
from servers import TEAM

DOCS = "docs-writer"


@pytest.fixture
def team(cli, write):
    """The example team, with a second revision of its docs writer."""
    cli("register", TEAM)
    cli("register", write("new.yaml", f"id: {DOCS}\nname: Scribe\n"))
    return cli


def test_a_label_is_moved_read_and_taken_back(team):
    assert team("label", DOCS, "production", "--revision", 1).status == 0
    assert (
        team("label", DOCS, "production").out == f"{DOCS}@production is on revision 2 (from 1).\n"
    )
    assert team("label", DOCS, "production", "--undo", "--json").json["revision"] == 1
    assert team("label", DOCS, "--json").json == {"production": 1}
    assert len(team("label", DOCS, "--history").out.splitlines()) == 3
    assert team("history", DOCS).out.splitlines()[0].endswith("  production")
    assert team("history", f"{DOCS}@production").json["name"] == "Docs writer"
    assert team("render", f"{DOCS}@production").out.startswith("You are Docs writer.")
    assert team("render", f"{DOCS}@production", "--json").json[0]["revision"] == 1
    assert team("diff", f"{DOCS}@production", f"{DOCS}@1", "--exit-code").status == 0
    assert team("probe", DOCS, "release-notes", "--label", "production").status == 0
    routed = team("route", "Release notes", "--label", "production", "--words-only", "--json")
    assert [match["revision"] for match in routed.json["matches"]] == [1]
    stale = team("label", DOCS, "production", "--expect", 2)
    assert (stale.status, "not where it was expected" in stale.err) == (1, True)


def test_probe_takes_a_label_after_the_id_and_a_command_that_cannot_says_so(team):
    team("label", f"{DOCS}@1", "production")
    assert team("probe", DOCS, "release-notes").status == 1
    assert team("probe", f"{DOCS}@production", "release-notes").status == 0
    refused = team("degrade", f"{DOCS}@production", "--reason", "hold", "--for", "1h")
    fix = f"Give the id alone, '{DOCS}', and the label or revision apart."
    assert (refused.status, fix in refused.err) == (1, True)


@pytest.mark.parametrize("words", [["--undo"], ["x", "--undo", "--remove"], ["--revision", 1]])
def test_label_flags_that_do_not_fit_are_wrong_usage(team, words):
    assert team("label", DOCS, *words).status == 2


def test_outcomes_are_listed_and_compared_by_revision(team, write):
    lines = [
        json.dumps({"agent_id": DOCS, "task": "x", "result": result, "revision": revision})
        for revision, result in [(1, "failure"), (2, "success")] * 10
    ]
    team("outcome", "--file", write("ended.jsonl", "\n".join(lines)))
    team("outcome", f"{DOCS}@1", "--task", "y", "--result", "partial", "--cost", 0.02)
    last = team("outcomes", DOCS, "--limit", 1, "--json").json
    assert [(row["revision"], row["cost"]) for row in last] == [(1, 0.02)]
    assert "Revision 2 is better than 1: +95" in team("outcomes", DOCS, "--by-revision").out
    bad = team("outcome", "--file", write("bad.jsonl", lines[0].replace("1}", "9}")))
    assert (bad.status, "bad.jsonl:1" in bad.err) == (1, True)


def test_degradations_stand_side_by_side_on_request(team):
    team("degrade", DOCS, "--reason", "hold", "--for", "2h")
    assert "hold; limit" in team("degrade", DOCS, "--reason", "limit", "--for", "1h", "--keep").out
    assert "still degraded: hold," in team("recover", DOCS, "--reason", "limit").out


def test_a_route_does_not_say_that_none_fits_when_one_is_only_degraded(team):
    team("degrade", DOCS, "--reason", "hold", "--for", "2h")
    assert "no agent in service fits" in team("route", "Scribe", "--words-only").out


@pytest.mark.parametrize(
    "line",
    [
        lambda task, agent_id: f"{task}\t{agent_id or '-'}\r\n",
        lambda task, agent_id: json.dumps({"task": task, "expected": agent_id}) + "\n",
    ],
    ids=["tabs", "json"],
)
def test_tasks_with_expected_agents_give_a_report(cli, write, line):
    tasks = {"Write release notes": DOCS, "Review a pull request": DOCS, "Fry an egg": None}
    file = write("tasks", "".join(line(*pair) for pair in tasks.items()).encode("utf-16"))
    route = ["route", "--tasks", file, "--agents", TEAM, "--words-only"]
    assert cli(*route).out.startswith("Right: 2 of 3, 67% (21% to 94%)")
    *each, report = map(json.loads, cli(*route, "--json").out.splitlines())
    assert {row["task"]: row["expected"] for row in each} == tasks
    assert [pair["routed"] for pair in report["confused"]] == ["release-reviewer"]
    write("tasks", line("a", DOCS) + line("b", "docs-writter"))
    slip = cli(*route)
    assert (slip.status, "tasks:2" in slip.err, DOCS in slip.err) == (1, True, True)


@pytest.mark.parametrize(("name", "separator"), [("t.csv", ","), ("t.CSV", ";"), ("t.tsv", "\t")])
def test_tasks_are_read_as_a_spreadsheet_saves_them(cli, write, name, separator):
    task = "Write release notes" if separator == "\t" else 'Write "release notes",\nplease; now'
    sheet = io.StringIO()
    rows = [["Task", "Expected agent"], [task, DOCS], ["Fry an egg", "-"]]
    csv.writer(sheet, delimiter=separator).writerows(rows)
    file = write(name, sheet.getvalue().encode("utf-8-sig"))
    route = ["route", "--tasks", file, "--agents", TEAM, "--words-only", "--json"]
    *each, _ = map(json.loads, cli(*route).out.splitlines())
    assert {row["task"]: row["expected"] for row in each} == {task: DOCS, "Fry an egg": None}
    write(name, f"{sheet.getvalue()}a{separator}docs-writter".encode())
    assert f"{name}:{4 + task.count(chr(10))}:" in cli(*route).err


def test_a_tab_in_plain_tasks_is_part_of_the_task(cli, write):
    file = write("tasks", "Explain\tthis\n")
    assert (
        cli("route", "--tasks", file, "--agents", TEAM, "--words-only", "--json").json["task"]
        == "Explain\tthis"
    )


def test_an_outcome_takes_a_label_and_one_with_no_revision_is_warned_of(team):
    team("label", f"{DOCS}@1", "production")
    failure = "outcome", DOCS, "--task", "x", "--result", "failure"
    assert team(*failure, "--label", "production").err == ""
    assert "unknown which revision" in team(*failure).err
    assert [row.get("revision") for row in team("outcomes", DOCS, "--json").json] == [None, 1]


def routed(cli, write, name, text):
    file = write(name, text.replace("TASK", "Write notes").replace("ID", DOCS).encode())
    return cli("route", "--tasks", file, "--agents", TEAM, "--words-only", "--json")


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
@pytest.mark.parametrize(
    "text",
    [
        "expected,task\nID,TASK\n",
        "task,expected,notes\nTASK,ID,ok\n",
        "task,expected,\nTASK,ID,\n,,\n",
        "no;Task;owner;Expected\n1;TASK;release-reviewer;ID\n",
        "Routing tests,,\n\n,task,expected\n,TASK,ID\n",
        "sep=;\r\ntask;expected\r\nTASK;ID\r\n",
        "sep=,\nTASK,ID\n",
        "Agent\tTask\nID\tTASK\n",
        "ID\tTASK\n",
        "Question\tExpected\nTASK\tID\n",
    ],
)
def test_a_table_is_read_by_its_headings_or_its_ids(cli, write, name, text):
    *each, _ = map(json.loads, routed(cli, write, name, text).out.splitlines())
    assert [(row["task"], row["expected"]) for row in each] == [("Write notes", DOCS)]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("expected,task\nID,TASK, please\n", 2),
        ("TASK,ok,ID\n", 1),
        ("TASK,ID,ok\n", 1),
        ("Routing tests\nTASK,ID\n", 1),
        ("sep=,\ntask,expected\nTASK,\n", 3),
        ("task,expected,agent\nTASK,ID,ID\n", 2),
        ("TASK;docs-writter\n", 1),
        ('task,expected\n"TASK,ID\n', 1),
    ],
)
def test_a_table_that_could_be_misread_is_refused_at_its_line(cli, write, text, line):
    refused = routed(cli, write, "t.csv", text)
    assert (refused.status, refused.out, f"t.csv:{line}:" in refused.err) == (1, "", True)


@pytest.mark.parametrize(
    "text", ["Routing cases\ntask\nTASK\n", "no,task\n1,TASK\n", "task,notes\nTASK,ok\n"]
)
def test_tasks_with_no_expected_agent_are_found_by_their_heading(cli, write, text):
    assert routed(cli, write, "t.csv", text).json["task"] == "Write notes"


def test_an_export_is_not_written_where_sqlite_would_delete_it(team):
    assert team("store", "export", "f.db-wal").status == 1


def test_one_column_of_tasks_is_read_without_its_heading_and_quotes(cli, write):
    assert routed(cli, write, "t.csv", 'task\n"TASK, now; thanks"\n').json["task"] == (
        "Write notes, now; thanks"
    )
