import json
import shlex
from pathlib import Path

import pytest
import yaml

from eidos.workspace import check

ROOT = Path(__file__).parents[3]


def codes(result):
    return [(Path(problem["path"]).name, problem["code"]) for problem in result.json]


def test_only_descriptions_that_are_nearly_the_same_are_reported(cli, write):
    about = {
        "a": "Reviews Python code for bugs and style before a merge.",
        "b": "Use this agent when... reviews the python code for style and bugs before merge",
        "c": "Reviews SQL migrations for locks before a merge.",
    }
    for name, text in about.items():
        write(f"{name}.yaml", f"name: {name}\ndescription: {text}")
    write("d.yaml", f"name: d\ntenant: other\ndescription: {about['a']}")
    result = cli("check", ".", "--json")
    assert (result.status, codes(result)) == (0, [("b.yaml", "similar-description")])
    assert "'a' (a.yaml:2)" in result.json[0]["message"]


def test_many_look_alikes_give_one_warning_each(cli, write):
    items = "".join(
        f"- {{name: n{n}, description: Sorts new issues by urgency.}}\n" for n in range(300)
    )
    write("all.yaml", f"agents:\n{items}")
    assert len(cli("check", ".", "--json").json) == 299


def test_references_to_missing_agents_are_reported_for_a_folder(cli, write):
    write(
        ".claude/agents/a.md",
        "---\nname: a\ndescription: One\ntools: Agent(tester, Explore, gone)\n---\nB",
    )
    write(
        ".opencode/agents/tester.md",
        "---\npermission: {task: {'*': deny, lost: allow, a: ask}}\n---\nB",
    )
    write(
        ".github/agents/c.agent.md",
        "---\ndescription: Two\nhandoffs:\n- {agent: testr}\n- {agent: agent}\n---\nB",
    )
    found = cli("check", ".", "--json").json
    assert [(p["code"], p["line"], p["message"].split("'")[1]) for p in found] == [
        ("unknown-agent", 4, "gone"),
        ("unknown-agent", 4, "testr"),
        ("unknown-agent", 2, "lost"),
    ]
    assert "Did you mean 'tester'?" in found[1]["message"]
    assert cli("check", ".claude/agents/a.md", "--json").json == []


@pytest.mark.parametrize(
    ("name", "table"), [("eidos.toml", ""), ("pyproject.toml", "[tool.eidos]\n")]
)
def test_settings_hold_sources_limits_and_ignored_warnings(cli, write, monkeypatch, name, table):
    write("agents/a.yaml", f"name: a\nbriefing: {'word ' * 100}")
    write("agents/b.yaml", "name: b\nendpoint: nowhere")
    write("agents/c.yaml", "name: ''")
    write(
        name,
        f'{table}sources = ["agents"]\ntargets = ["codex"]\nmax_prompt_characters = 400\nignore = ["bad-endpoint", "blank"]',
    )
    monkeypatch.chdir("agents")
    assert codes(cli("check", "--json")) == [("a.yaml", "large-prompt"), ("c.yaml", "blank")]
    cli("build")
    assert Path("../.codex/agents/a.toml").exists()


def test_a_slip_in_the_settings_is_told_with_its_place(cli, write):
    write("eidos.toml", 'sources = ["."]\ntargets = ["cluade"]\nignored = []')
    result = cli("build")
    assert result.status == 1
    assert "eidos.toml:2:11: error[invalid-value] targets[0] is 'cluade'" in result.err
    assert (
        "eidos.toml:3:1: error[unknown-key] ignored is not a known key. Did you mean 'ignore'?"
        in result.err
    )


def test_the_pre_commit_hooks_pass_when_built_and_fail_on_a_fault(cli, write):
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    write(".claude/agents/a.md", "---\nname: a\ndescription: D\n---\nB")
    cli("import", ".")
    assert [cli(*shlex.split(hook["entry"])[1:]).status for hook in hooks] == [0, 0]
    write("agents/a.yaml", "name: a\ntools: [raed]")
    assert [cli(*shlex.split(hook["entry"])[1:]).status for hook in hooks] == [1, 1]


def test_examples_count_towards_a_large_prompt(write):
    examples = [{"input": f"Task {n}.", "output": "Done so. " * 100} for n in range(8)]
    path = write("a.json", json.dumps({"name": "a", "examples": examples}))
    assert check(path) == []
    assert [problem.rule for problem in check(path, max_prompt=5000)] == ["large-prompt"]
