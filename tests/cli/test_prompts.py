import json
import os
import subprocess
import sys

import pytest


@pytest.fixture(autouse=True)
def agents(write):
    write("team/a.yaml", "name: Ä\nid: a")
    write("team/b.yaml", "name: B")


def test_context_flags(cli):
    result = cli(
        *("render", "team", "--agent", "b", "--format", "prose", "--goal", "Ship"),
        *("--sub-goal", "- one", "--sub-goal", "[2]", "--situation", "Late.\r\nVery."),
        *("--resource", "CI: run=https://ci.example/?a=1", "--resource", "https://x.example/?b=2"),
    )
    assert result.out == (
        "You are B.\n\nYour current goal is: Ship.\n\nYour steps are: - one. [2].\n\n"
        "You can use these resources: CI: run (https://ci.example/?a=1); https://x.example/?b=2\n\n"
        "Your current situation is: Late.\nVery.\n"
    )


def test_several_agents_are_told_apart(cli):
    assert cli("render", "team").out == "==> a <==\nYou are Ä.\n\n==> b <==\nYou are B.\n"


def test_a_card_is_the_only_thing_on_standard_output(cli):
    result = cli("render", "team/b.yaml", "--format", "a2a-card", "--endpoint", "https://b.example")
    assert result.json["supportedInterfaces"][0]["url"] == "https://b.example"
    assert "version is 0.0.0" in result.err


def test_one_bad_file_never_hides_the_others(cli, write):
    write("team/aa.yaml", "name: [")
    result = cli("render", "team", "absent.yaml", "--json")
    assert result.status == 1
    assert result.json[1] == {
        "agent_id": "b",
        "format": "markdown",
        "content": "You are B.",
        "enriched": False,
        "warnings": [],
    }
    assert [line.partition(":")[0] for line in result.err.splitlines()] == [
        "team/aa.yaml",
        "absent.yaml",
    ]


def test_show_leaves_out_what_is_unset_and_allows_one_id_twice(cli, write):
    write("team/c.yaml", "name: b")
    assert cli("show", "team").json[1:] == [{"id": "b", "name": "B"}, {"id": "b", "name": "b"}]


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["render"], 2, "No path is named"),
        (["rendr", "team"], 2, "render"),
        (["render", "team", "--format", "html"], 2, "a2a-card"),
        (["render", "team", "--from", "cluade"], 2, "Did you mean 'claude'"),
        (["render", "team", "--sub-goal", "x"], 2, "Add --goal"),
        (["check", "team", "--json", "--sarif"], 2, "one of them"),
        (["render", "team", "--agent", "z"], 1, "No agent has the id 'z'"),
        (["render", "team", "--goal", " "], 1, "is blank"),
        (["render", "team", "--vocabulary", "absent.yaml"], 1, "no such file"),
    ],
)
def test_a_mistake_gets_a_message_and_its_status(cli, arguments, status, message):
    result = cli(*arguments)
    assert (result.status, result.out) == (status, "")
    assert message in result.err


def test_output_is_utf_8_in_any_locale(tmp_path):
    environment = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    command = [sys.executable, "-m", "eidos", "render", tmp_path / "team/a.yaml"]
    assert subprocess.check_output(command, env=environment) == "You are Ä.\n".encode()


def test_a_closed_pipe_ends_quietly(write):
    path = write("long.json", json.dumps({"name": "a", "briefing": "x\n" * 90_000}))
    command = [sys.executable, "-m", "eidos", "render", path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert process.stderr.read() == b""


def test_help_says_what_each_command_does(cli):
    assert "Render agents as" in cli("--help").out


@pytest.mark.parametrize("command", ["show", "schema"])
def test_a_url_in_the_wrong_place_is_not_echoed_with_its_password(cli, command):
    result = cli(command, "postgresql://me:hunter2@db.example/eidos")
    assert "me:***@db.example" in result.err
    assert "hunter2" not in result.err
