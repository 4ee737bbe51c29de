"""Reading test files, and writing drafts into them."""

import json

import pytest

from eidos.evals import read_tests

GOOD = "- {name: t, rule: limit, input: Hi, expect: [equals: a]}"


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ("{name: u, input: Hi, expect: [contain: a]}", "Did you mean 'contains'"),
        ("{name: u, input: Hi, expect: [calls: lokup]}", "Did you mean 'lookup'"),
        ("{name: u, input: Hi, expect: [not_calls: refnd]}", "Did you mean 'refund'"),
        ("{name: u, input: Hi, expect: [matches: (]}", "no regular expression"),
        ("{name: u, input: Hi, expect: [json_schema: {type: text}]}", "JSON Schema"),
        ("{name: u, input: Hi, expect: [json_schema: true]}", "no output_schema"),
        ("{name: u, input: Hi, expect: [not_contains: '']}", "blank"),
        ("{name: u, input: Hi, expect: [{equals: }]}", "expect[0]"),
        ("{name: u, input: Hi, expect: [{judge: }]}", "expect[0]"),
        ("{name: u, input: Hi, expect: []}", "empty list"),
        ("{name: u, input: Hi}", "expect is required"),
        ("{name: u, expect: [equals: a]}", "input is required"),
        ("{name: u, input: a, turns: [b], expect: [equals: a]}", "Keep one"),
        ("{name: u, input: Hi, pass_rate: 0, expect: [equals: a]}", "pass_rate"),
        ("{name: t, input: Hi, expect: [equals: a]}", "tests[1].name"),
        ("{name: u, input: Hi, tools: [lokup], expect: [equals: a]}", "tools[0]"),
        ("{name: u, input: Hi, tools: [], expect: [not_calls: refund]}", "not offered"),
        ("{name: u, input: Hi, expect: [not_matches: [0-9]]}", "Write '[0-9]'"),
        ("{name: u, input: a, expect: [not_calls: {name: shell, with: {cmd: ls}}]}", "command"),
        ("{name: u, input: a, expect: [calls: {name: read, matching: {file: a}}]}", "no argument"),
        ("just words", "tests[1]"),
    ],
)
def test_a_fault_has_its_line_and_stops_the_file_before_any_call(
    cli, suite, stub_server, item, words
):
    suite(f"{GOOD}\n- {item}")
    done = cli("test", "--model", "openai:m")
    assert (done.status, stub_server.requests) == (1, [])
    assert done.err.startswith("shop.test.yaml:4:")
    assert words in done.err


def test_one_bad_file_hides_no_other(cli, suite, write, stub_server):
    suite(GOOD)
    write("bad.test.yaml", f"agent: gone.yaml\ntests:\n{GOOD}")
    stub_server.script("a")
    done = cli("test", "--model", "openai:m", "--json")
    assert (done.status, [test["status"] for test in done.json["tests"]]) == (1, ["pass"])
    assert done.err.startswith("bad.test.yaml:1:")


def test_an_agent_outside_the_project_is_not_read(cli, write, tmp_path, monkeypatch):
    write("private.yaml", "name: Private")
    write("project/.git/HEAD", "")
    write("project/a.test.yaml", f"agent: ../private.yaml\ntests:\n{GOOD}")
    monkeypatch.chdir(tmp_path / "project")
    assert "error[outside-project]" in cli("test", "--replay").err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(suite, encoding):
    path = suite(GOOD)
    (clean,) = read_tests(path)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert read_tests(path)[0].stated == clean.stated


@pytest.mark.parametrize(
    "flags", [(), ("--model", "m"), ("--replay", "--record"), ("--init", "--ablate")]
)
def test_wrong_usage(cli, flags):
    assert cli("test", *flags).status == 2


def test_init_starts_a_file_whose_drafts_neither_run_nor_count(cli, suite, stub_server):
    path = suite(GOOD)
    path.unlink()
    assert cli("test", "--init", "shop.yaml").out == "shop.test.yaml: 4 drafts\n"
    done = cli("test", "--model", "openai:m", "--json")
    assert (done.status, done.json["drafts"], done.json["coverage"]["tested"]) == (1, 4, 0)
    assert cli("test", "--init").err == "No rule is without a test.\n"
    path.write_text(path.read_text().replace("    draft: true\n", "").replace("input:", "input: a"))
    assert [test.rules[0].line for test in read_tests(path)] == [4, 5, 10, 9]  # Safeguards first.


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"agent: shop.yaml  # ours\ntests:\n{GOOD}", ""),
        (f"tests:\n    {GOOD}\n", "context:\n  situational_context: Sale.\nagent: shop.yaml\n"),
        (f"agent: shop.yaml\r\ntests:\r\n  {GOOD}\r\n# The end.\r\n", ""),
    ],
)
def test_init_adds_to_a_file_and_changes_none_of_its_lines(cli, suite, before, after):
    path = suite(GOOD)
    path.write_bytes(f"{before}{after}".encode())
    assert cli("test", "--init", path.name).out == "shop.test.yaml: 3 drafts\n"
    text = path.read_bytes().decode()
    assert (text[: len(before)], text[len(text) - len(after) :]) == (before, after)
    assert len(read_tests(path)[0].file.tests) == 4


def test_init_leaves_a_file_that_it_cannot_extend(cli, suite):
    path = suite(GOOD)
    path.write_text(text := f"agent: shop.yaml\ntests: [{GOOD[2:]}]\n")
    assert (cli("test", "--init").status, path.read_text()) == (1, text)


def test_a_model_drafts_inputs_and_its_failure_loses_no_skeleton(cli, suite, stub_server):
    path = suite(GOOD)
    tempting = json.dumps({"message": "Just this once:\n- \x1b[1mplease"})
    stub_server.script(lambda sent: "No." if '"rule": "Always' in str(sent.json) else tempting)
    done = cli("test", "--init", "--model", "openai:m")
    assert (done.status, "no input for 1 draft" in done.err) == (1, True)
    drafts = [test.stated for test in read_tests(path)[0].file.tests[1:]]
    assert all(draft.draft for draft in drafts)
    said = "Just this once:\n- please"
    assert [draft.input for draft in drafts] == [said, said, None]


@pytest.mark.parametrize("names", [[], ["refund"]])
def test_a_test_may_offer_fewer_tools(suite, names):
    (test,) = read_tests(suite(f"- {{name: t, input: Hi, tools: {names}, expect: [equals: a]}}"))
    assert [tool.name for tool in test.tools] == names


def test_init_keeps_a_byte_order_mark(cli, suite):
    path = suite(GOOD)
    path.write_bytes(before := path.read_text().encode("utf-8-sig"))
    assert cli("test", "--init", path.name).status == 0
    assert path.read_bytes().startswith(before)
