"""What makes `check` easy to take up: a baseline, `--fix`, marked lines and code scanning."""

import codecs
import json
from pathlib import Path

import pytest
from inline_snapshot import snapshot

from eidos.cli.excerpts import Excerpts
from eidos.workspace.lint.line_hashes import LineHashes

SCOUT = Path(".claude/agents/scout.md")
BASELINE = Path(".eidos-baseline.json")


def rules(done):
    return [problem["rule"] for problem in done.json]


def test_a_baseline_hides_old_findings_wherever_they_move_and_no_new_one(cli, found, agent):
    found(agent("Run `make`.", "tools: Read"))
    assert cli("check", "--write-baseline", "--strict").status == 0
    assert json.loads(BASELINE.read_text()) == snapshot(
        {
            "version": 1,
            "findings": [
                {
                    "path": ".claude/agents/scout.md",
                    "rule": "needs-tool",
                    "about": "This gives an order, but the agent cannot run a command.",
                    "count": 1,
                }
            ],
        }
    )
    found(agent("Be brief.\n\nRun `make`.", "tools: Read, Grep"))
    assert cli("check", "--strict").status == 0
    found(agent("Run `make`. Use WebSearch.", "tools: Read"))
    done = cli("check", "--strict")
    assert (done.status, done.out.count("needs-tool"), "WebSearch" in done.out) == (1, 1, True)


def test_a_baseline_holds_from_another_folder(cli, found, agent, monkeypatch):
    found(agent("Run `make`.", "tools: Read"))
    cli("check", "--write-baseline")
    monkeypatch.chdir(".claude")
    assert cli("check", "agents", "--strict").status == 0


def test_recording_one_file_keeps_the_entries_of_the_others(cli, found, agent):
    found(agent("Run `make`.", "tools: Read") | {"AGENTS.md": "Always cite. Never cite."})
    cli("check", "--write-baseline")
    Path("AGENTS.md").write_text("Always cite.")
    cli("check", "AGENTS.md", "--write-baseline")
    assert [entry["rule"] for entry in json.loads(BASELINE.read_text())["findings"]] == [
        "needs-tool"
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [("<<<<<<< HEAD", "Restore it"), ("[]", "Restore it"), ('{"version": 2}', "later release")],
)
def test_a_baseline_that_cannot_be_read_is_an_error_and_is_kept(cli, found, agent, text, words):
    found(agent("Go.") | {str(BASELINE): text})
    done = cli("check", "--write-baseline")
    assert (done.status, words in done.err, BASELINE.read_text()) == (1, True, text)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tools: Read, LS, Glob", "tools: Read, Glob"),
        ("tools: ['MultiEdit', 'Edit']", "tools: ['Edit']"),
        ("tools:\n  - Edit\n  - MultiEdit", "tools:\n  - Edit"),
        ("model: haiku  # eidos: ignore unknown-model", "model: haiku"),
        # Each of these would grant a tool, or choose for the author.
        ("tools: LS", "tools: LS"),
        ("tools: AskUserQuestion", "tools: AskUserQuestion"),
        ("tools: Read, bash", "tools: Read, bash"),
        ("model: sonet", "model: sonet"),
    ],
)
def test_fix_changes_only_what_cannot_change_a_meaning(cli, found, agent, before, after):
    assert found(agent("Go.", before))
    done = cli("check", "--fix", "--json")
    assert [SCOUT.read_text()] == list(agent("Go.", after).values())
    assert bool(done.json) == (before == after)


def test_fix_drops_a_byte_order_mark_and_keeps_line_ends(cli, write):
    text = "---\r\nname: scout\r\ndescription: {}\r\n---\r\nGo.\r\n"
    path = write(SCOUT, codecs.BOM_UTF8 + text.format("Use when: lost").encode())
    assert sorted(rules(cli("check", ".", "--json"))) == ["byte-order-mark", "loose-front-matter"]
    assert cli("check", ".", "--fix", "--strict").status == 0
    assert path.read_bytes() == text.format('"Use when: lost"').encode()


def test_fix_mends_the_case_of_a_path(cli, found, agent):
    found(agent("See [it](../../Map.md).") | {"map.md": "Here.\n"})
    assert cli("check", "--fix", "--strict").status == 0
    assert "(../../map.md)" in SCOUT.read_text()


def test_a_built_files_finding_is_reported_once_at_its_descriptor(cli, found):
    briefing = "briefing: |\n  Be brief.\n  Run `make lint`.\n"
    found({"agents/scout.yaml": f"name: scout\ndescription: Finds.\ntools: [read]\n{briefing}"})
    assert cli("build", "--target", "claude", "copilot").status == 0
    for paths in [(), (".",), ("agents/scout.yaml", SCOUT)]:
        problems = cli("check", *paths, "--json").json
        assert [(Path(p["path"]).name, p["line"]) for p in problems] == [("scout.yaml", 6)]


def test_a_plugins_findings_outlive_its_import(cli, found):
    body = "Use AskUserQuestion first. See [it](../notes/a.md) and [more](../notes/gone.md)."
    files = {
        "plugins/sea/.claude-plugin/plugin.json": '{"name": "sea"}',
        "plugins/sea/notes/a.md": "Tides.\n",
        "plugins/sea/agents/scout.md": f"---\nname: scout\ndescription: Use: now\n---\n{body}\n",
    }
    before = sorted((problem.rule, problem.message) for problem in found(files))
    assert [rule for rule, _ in before] == ["loose-front-matter", "missing-file", "needs-tool"]
    assert cli("import", "plugins").status == 0
    after = cli("check", "--json").json
    assert sorted((problem["rule"], problem["message"]) for problem in after) == before
    assert [Path(problem["path"]).suffix for problem in after] == [".yaml", ".yaml", ".md"]


def test_the_terminal_marks_the_place_in_its_line(found, agent):
    problems = found(agent("\u6f6e: see [it](../gone.md) now."))
    assert Excerpts(problems, 80).of(problems[0]) == (
        "    6 | ",
        "\u6f6e: see [it](../gone.md) now.",
        "             ^^^^^^^^^^",
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_lines_hash_is_the_one_that_github_works_out(write, newline):
    """The values are those that GitHub's upload action expects of these texts."""
    hashes = LineHashes(write("a.md", " a\nb\n  \t\tc\n d".replace("\n", newline).encode()))
    assert [hashes.of(line) for line in (1, 4, 5)] == [
        "271789c17abda88f:1",
        "a23a3dc5e078b07b:1",
        None,
    ]
    repeated = LineHashes(write("b.md", f"Lorem ipsum dolor sit amet.{newline}".encode() * 10))
    assert repeated.of(3) == "a7f2ff13bc495cf2:3"


def test_a_baseline_holds_whichever_order_its_message_quoted(cli, found, agent, write):
    found(agent("Commit your changes when you are done.", "tools: Read"))
    about = 'This says to "commit your changes", but the agent cannot use Git or GitHub.'
    entry = {"path": ".claude/agents/scout.md", "rule": "needs-tool", "about": about, "count": 1}
    write(".eidos-baseline.json", json.dumps({"version": 1, "findings": [entry]}))
    assert "1 left out" in cli("check", ".", "--strict").err
