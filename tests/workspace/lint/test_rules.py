import pickle

import pytest
from inline_snapshot import snapshot

from eidos.workspace import Code, check
from eidos.workspace.lint.registry import all_rules, lint_rules

EXPLAINED = [rule for rule in all_rules().values() if rule.bad]
each_rule = pytest.mark.parametrize("rule", EXPLAINED, ids=lambda rule: rule.id)

NAMELESS = "---\nname: scout\neffort: extreme\n---\nFind it.\n"


def findings(cli, write, files):
    for path, text in files.items():
        write(path, text.encode())
    has_sources = "sources" in files.get("eidos.toml", "")
    return cli("check", *([] if has_sources else ["."]), "--json").json


@each_rule
def test_a_rule_finds_its_bad_example(cli, write, rule):
    found = {(p["rule"], p["code"], p["severity"]) for p in findings(cli, write, rule.bad)}
    assert (rule.id, rule.id, rule.severity) in found


@each_rule
def test_no_rule_finds_anything_in_a_good_example(cli, write, rule):
    assert rule.good
    assert findings(cli, write, {**rule.bad, **rule.good}) == []


def test_the_command_and_sarif_list_the_same_rules_and_every_code(cli, write):
    write("a.yaml", "name: a")
    listed = [rule["rule"] for rule in cli("rule", "--json").json]
    (run,) = cli("check", "a.yaml", "--sarif").json["runs"]
    assert listed == [rule["id"] for rule in run["tool"]["driver"]["rules"]]
    assert listed == [line.split()[0] for line in cli("rule").out.splitlines()]
    assert set(listed) == set(Code)


def test_a_rule_is_explained_with_its_examples(cli):
    assert cli("rule", "blank-tools").out == snapshot("""\
blank-tools (warning)

`tools` has no value.

That could mean no tools or all of them, and hosts differ. Eidos reads it as none.

Bad, in `.claude/agents/scout.md`:

    ---
    name: scout
    description: Finds definitions.
    tools:
    ---
    Find the definition.

Good, in `.claude/agents/scout.md`:

    ---
    name: scout
    description: Finds definitions.
    tools: []
    ---
    Find the definition.
""")


def test_every_rule_with_a_check_has_examples():
    assert all(rule.bad for rule in lint_rules())


def test_a_misspelt_rule_gets_a_suggestion(cli):
    result = cli("rule", "unkown-agent")
    assert (result.status, result.out) == (1, "")
    assert "Did you mean 'unknown-agent'?" in result.err


@pytest.mark.parametrize(
    ("ignored", "left"),
    [
        ("blank-tools", ["missing-host-key", "bad-host-value"]),
        ("bad-host-value", ["missing-host-key"]),
        ("host-rule", ["missing-host-key"]),
    ],
)
def test_the_settings_ignore_warnings_and_no_error(cli, write, ignored, left):
    files = {".claude/agents/scout.md": NAMELESS, "eidos.toml": f'ignore = ["{ignored}"]'}
    assert [problem["rule"] for problem in findings(cli, write, files)] == left


def test_each_finding_has_its_own_id(cli, write):
    write(".claude/agents/scout.md", NAMELESS)
    assert cli("check", ".").out == snapshot("""\
.claude/agents/scout.md:2:1: error[missing-host-key] description is missing, and Claude Code needs it. Add it.
.claude/agents/scout.md:3:9: warning[bad-host-value] effort is 'extreme'; Claude Code knows low, medium, high, xhigh, max. Use one.
""")


def test_a_code_that_only_a_rule_defines_is_a_code_like_any_other(write):
    (problem,) = check(write("a.yaml", "name: a  # eidos: ignore bad-endpoint"))
    assert (problem.code, problem.code.value) == (Code("unused-ignore"), "unused-ignore")
    assert pickle.loads(pickle.dumps(problem)) == problem
