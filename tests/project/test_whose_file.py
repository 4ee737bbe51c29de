"""Only a file that is surely ours can fail a run."""

import json
import subprocess

import pytest

TOOLS = json.dumps(
    [{"name": "list", "description": "Lists."}, {"name": "list", "description": "L"}]
)
OTHERS = {
    "src/tools.json": '[{"name": "a", "description": "A.", "inputSchema": {}, "skills": ["read"]}]',
    "src/plain-tools.json": TOOLS,
    "tools.json": TOOLS,
    "src/prompts/summary.json": '{"id": "s", "version": "1", "description": "S", "metadata": {}}',
    "pipelines/nightly.yaml": "name: n\ndescription: D\nprovider: local\nnodes: [{id: a}]",
    "chart/templates/agent.yaml": "name: {{ .Values.name }}\nmetadata:\n  {{- include 'x' . }}",
    "config.yaml": "name: !secret x\ndescription: {{ y }}\nport: 80",
    "skills/tune/references/sample.yaml": "name: s\ndescription: D\nmetric: p\nconstraints: [Same.]",
    "skills/tune/references/empty.yaml": "# name: my-run\n",
    "agents/planner.yaml": "name: p\ndescription: D\nmodel: gpt\nsystem_prompt: Plan.",
    "agents/__init__.py": "",
    "agents/registry.json": '{"agents": [{"name": "p", "module": "agents.p"}]}',
    "server/manifest.yaml": "name: m\ndescription: D\ncapabilities: {tools: {listChanged: true}}",
    "templates/.claude/agents/new.md": "---\nname: {{ name }}\n---\nFill this in.",
    "docs/a/guide.md": "---\nname: guide\ndescription: D\n---\nYou read \u202ethis.",
}


@pytest.fixture(autouse=True)
def repository(cli, write):
    write("AGENTS.md", "Keep changes small.")
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run(
            ["git", "-c", "user.name=M", "-c", "user.email=m@example.com", *command], check=True
        )


@pytest.mark.parametrize("path", OTHERS)
def test_another_programs_file_fails_nothing(cli, write, path):
    write(path, OTHERS[path])
    commands = (["check"], ["check", "."], ["review", "--base", "HEAD"])
    assert [cli(*command).status for command in commands] == [0, 0, 0]
    if not path.endswith(".md"):
        assert cli("check", ".").out == ""


def test_other_programs_files_fail_no_import(cli, write):
    for path, text in OTHERS.items():
        write(path, text)
    write(".claude/agents/scout.md", "---\nname: scout\ndescription: Finds.\n---\nFind it.")
    assert cli("import", ".", "--out", "team").status == 0


@pytest.mark.parametrize(
    ("path", "text", "settings"),
    [
        ("agents/a.yaml", "name: a\ndescripton: D", ""),
        ("agents/a.yaml", "name: a\nsystem_prompt: x", 'targets = ["claude"]'),
        ("team/a.yaml", "name: a\nrole: x", 'sources = ["team"]'),
        ("deep/er/a.yaml", "name: a\nrole: x\nbriefing: Work.", ""),
        ("agents/a.yaml", "name: a\nbriefing: [", ""),
        ("app/.claude/agents/a.md", "---\nname: a\n---\nWork.", ""),
        (".claude/agents/a.md", "name: a\ndescription: D\n---\nWork.", ""),
    ],
)
def test_a_broken_file_of_ours_fails(cli, write, path, text, settings):
    write(path, text)
    write("eidos.toml", settings or 'exclude = ["vendor"]')
    assert (cli("check").status, cli("check", ".").status) == (1, 1)


def test_any_file_that_is_named_is_ours(cli, write):
    write("src/tools.json", OTHERS["src/tools.json"])
    assert cli("check", "src/tools.json").status == 1


def test_settings_that_only_exclude_adopt_no_descriptors(cli, write):
    write("eidos.toml", 'exclude = ["vendor"]')
    write(".claude/agents/scout.md", "---\nname: scout\ndescription: Finds.\n---\nFind it.")
    write("vendor/.claude/agents/broken.md", "---\nname: broken\n---\nWork.")
    assert (cli("check").status, cli("check").out) == (0, "")
