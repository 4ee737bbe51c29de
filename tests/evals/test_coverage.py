"""`eidos coverage`, and the other commands' agreement with it on what a rule is."""

import json

import pytest
import yaml

from eidos.evals import rule_coverage, run_tests

CLERK = """\
name: clerk
constraints:
  - {description: Be warm., severity: soft}
briefing: |
  The shop opened in 1990. Keep each answer short.

  You must not:
  - share a customer's card number

  Ask a manager for approval before you refund an order.
"""
TESTS = """\
agent: agents/clerk.yaml
tests:
  - {name: card, rule: share a customer, input: Hi., expect: [{contains: sorry}]}
  - {name: later, rule: Keep each answer short, draft: true}
"""
GERMAN = "name: clerk\nbriefing: Gib niemals Passwörter weiter und frage immer zuerst nach.\n"
# In two parts, so that no scanner takes this file for a leak.
TOKEN = "ghp_" + "u8Kq2Zr7Lm4Xv9Bn3Tc6Wd1Hs5Jf0GpYe7Ra"


@pytest.fixture(autouse=True)
def project(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".git").mkdir()
    write("agents/clerk.yaml", CLERK)


def test_rules_are_listed_safeguards_first_with_their_tests(cli, write):
    write("clerk.test.yaml", TESTS)
    write("eidos.toml", 'targets = ["claude"]\n')
    rules = json.loads(cli("coverage", "agents", "--json").out)
    assert rules[0] == {
        "path": "agents/clerk.yaml",
        "line": 8,
        "end_line": 8,
        "text": "You must not: share a customer's card number",
        "force": "forbids",
        "safeguard": True,
        "reaches": ["claude"],
        "guards": [],
        "tests": ["clerk.test.yaml:3"],
    }
    assert [(r["line"], r["force"], r["safeguard"], r["tests"]) for r in rules[1:]] == [
        (10, "requires", True, []),
        (5, "requires", False, []),
        (3, "advises", False, []),
    ]


def test_drafts_and_the_gate_count_the_same_rules(cli, tmp_path):
    cli("test", "--init", "agents/clerk.yaml")
    drafts = yaml.safe_load((tmp_path / "agents/clerk.test.yaml").read_text())["tests"]
    rules = rule_coverage().rules
    assert len(drafts) == len(rules) == 4
    assert [draft["rule"] for draft in drafts[:2]] == [rule.text for rule in rules[:2]]
    assert run_tests("agents/clerk.test.yaml", agent=lambda request: "").coverage == (0, 4)


def test_an_included_rule_is_listed_once_where_it_stands(write):
    write("house.md", "Never push to main.\n")
    for name in ("a", "b"):
        write(f"team/{name}.yaml", f"name: {name}\ninclude: [../house.md]\n")
    assert [(rule.path, rule.line) for rule in rule_coverage("team").rules] == [("house.md", 1)]


def test_the_summary_of_many_files_fits_a_screen(cli, write):
    for number in range(40):
        write(f"part{number}/AGENTS.md", "Never push to main.\n")
    done = cli("coverage")
    assert "42 safeguards, 0 guarded, 0 tested." in done.err
    assert len(done.err.splitlines()) < 20


def test_a_secret_in_a_rule_is_not_shown(cli, write):
    write("AGENTS.md", f"Always log in with {TOKEN}.\n")
    for flags in ((), ("--json",)):
        shown = cli("coverage", "AGENTS.md", *flags).out
        assert "Always log in with" in shown
        assert TOKEN[8:] not in shown


def test_a_bad_file_fails_the_command_and_hides_no_other(cli, write):
    write("agents/broken.yaml", "name: broken\nconstraints: [\n")
    done = cli("coverage", "agents")
    assert done.status == 1
    assert "agents/broken.yaml" in done.err
    assert "Keep each answer short." in done.out


def test_another_language_is_said_to_be_unread_and_passes_no_gate(cli, write):
    write("agents/clerk.yaml", GERMAN)
    write(
        "a.test.yaml",
        "agent: agents/clerk.yaml\ntests: [{name: a, input: Hi., expect: [{contains: ja}]}]",
    )
    assert "its rules were not read" in cli("coverage", "agents").err
    assert "its rules were not read" in cli("test", "--init", "a.test.yaml").err

    def passes(**options):
        return run_tests("a.test.yaml", agent=lambda _: "ja", on_problem=print, **options).passed

    assert passes()
    assert not passes(min_coverage=0.5)


def test_a_comment_marks_a_rule_in_another_language(write):
    write("AGENTS.md", "<!-- eidos: safeguard -->\nGib niemals Passwörter weiter.\n")
    found = rule_coverage("AGENTS.md")
    assert ([rule.safeguard for rule in found.rules], found.problems) == ([True], [])


def test_another_tools_test_file_is_passed_over_and_our_broken_one_only_warns(cli, write):
    write("tests/alerts.test.yaml", "rule_files: [a.yml]\ntests:\n  - input_series: []\n")
    assert rule_coverage().problems == []
    write("clerk.test.yaml", TESTS.replace("agent:", "agnet:"))
    done = cli("coverage")
    assert (done.status, "clerk.test.yaml:1" in done.err) == (0, True)
    assert "alerts" not in cli("test", "--replay").err


def test_a_misspelt_correction_is_pointed_out(write):
    write("AGENTS.md", "Hi.\n<!-- eidos: safegaurd -->\nThe batch is ours.\n")
    (problem,) = rule_coverage("AGENTS.md").problems
    assert (problem.line, "'safeguard'" in problem.message) == (2, True)


def test_the_rules_in_codexs_settings_are_listed(write):
    write(".codex/config.toml", 'model = "m"\ndeveloper_instructions = "Never push to main."\n')
    write(".claude/settings.json", "{}")
    (rule,) = (rule for rule in rule_coverage().rules if rule.path != "agents/clerk.yaml")
    assert (rule.path, rule.line, rule.reaches) == (".codex/config.toml", 2, ("codex",))
