"""Small projects, each with one kind of defect or of look-alike."""

import json
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

FINDINGS = {
    "agents-md-chain": {"never-loaded": 1},
    "bad-suggestion": {"missing-file": 2},
    "builtin-commands": {},
    "cursor-md-rule": {"never-loaded": 1},
    "dead-path": {"missing-file": 26},
    "dollar-amount": {"template-variable": 1},
    "enabled-plugin-skill": {},
    "failing-inline-shell": {"missing-file": 1},
    "foreign-data-file": {},
    "gemini-nested": {"never-loaded": 1},
    "gemini-type": {"bad-host-value": 1},
    "hint-is-a-list": {"bad-host-value": 1},
    "hook-event-slip": {"dead-restriction": 1},
    "import-colon": {"missing-file": 1},
    "import-five-hops": {"missing-file": 1},
    "import-from-dot-claude": {"missing-file": 1},
    "missing-hook-script": {"missing-file": 1},
    "paths-match-nothing": {"never-loaded": 1},
    "settings-broken": {"syntax": 1},
    "settings-hooks-mcp": {"syntax": 1, "unsafe-permission": 1, "missing-file": 1},
    "settings-without-sources": {},
    "single-slash-deny": {"dead-restriction": 2},
    "skill-data-file": {},
    "stale-command": {"stale-command": 3},
    "task-output": {"unknown-tool": 1},
    "twin-files-disagree": {"contradiction": 2, "stale-command": 1},
    "undeclared-function": {"needs-tool": 2},
}


def lay_out(name, cases):
    shutil.copytree(cases / "check" / name, ".", dirs_exist_ok=True)
    subprocess.run(["git", "init", "-q"], check=True, timeout=60)


@pytest.mark.parametrize("name", FINDINGS)
def test_each_case_has_its_findings_and_no_other(cli, cases, name):
    lay_out(name, cases)
    assert Counter(found["rule"] for found in cli("check", ".", "--json").json) == FINDINGS[name]


def test_many_findings_of_one_cause_are_one_message(cli, cases):
    lay_out("dead-path", cases)
    outcome = cli("check", ".")
    assert outcome.out.count("'src/app/picker.ts' does not exist") == 1
    assert (outcome.out.count("The same holds at"), "26 warnings" in outcome.err) == (4, True)


@pytest.mark.parametrize(
    ("path", "data", "rule"),
    [
        (".mcp.json", {"mcpServers": {"a": {"url": "https://a.example"}}}, "bad-host-value"),
        (
            ".mcp.json",
            {"mcpServers": {"a": {"command": "node", "args": ["t/a.js"]}}},
            "missing-file",
        ),
        (
            ".mcp.json",
            {"mcpServers": {"a": {"command": "a", "env": {"A_TOKEN": "open-sesame"}}}},
            "secret",
        ),
        (".vscode/mcp.json", {"mcpServers": {"a": {"command": "a"}}}, "unknown-key"),
        (".cursor/hooks.json", {"hooks": {}}, "missing-host-key"),
        (".claude/settings.json", {"hooks": {"Stop": [{"command": "a"}]}}, "dead-restriction"),
        (
            ".claude/settings.json",
            {"permissions": {"defaultMode": "bypassPermissions"}},
            "unsafe-permission",
        ),
        (
            ".claude/settings.json",
            {"permissions": {"allow": ["Bash(ship:*)"]}},
            "unsafe-permission",
        ),
        (
            ".claude/settings.local.json",
            {"permissions": {"allow": ["Bash(ls)"]}},
            "unsafe-permission",
        ),
        (".claude/settings.json", {"permissions": {"allow": ["Bash(ship later)"]}}, None),
        (
            ".gemini/settings.json",
            {"tools": {"exclude": ["run_shell_command(ship)"]}},
            "dead-restriction",
        ),
        ("opencode.json", {"permission": {"bash": "deny", "*": "allow"}}, "dead-restriction"),
        (".claude-plugin/plugin.json", {"name": "a", "commands": ["./gone.md"]}, "missing-file"),
        (".claude/settings.json", {"gcpAuthRefresh": "sh t/a.sh"}, "missing-file"),
        (".claude/settings.json", {"subagentStatusLine": {"command": "sh t/a.sh"}}, "missing-file"),
        (".claude/settings.json", {"sandbox": {"ripgrep": {"command": "./a.sh"}}}, "missing-file"),
        (".gemini/settings.json", {"mcp": {"serverCommand": "node t/a.js"}}, "missing-file"),
    ],
)
def test_a_hosts_settings_are_checked(cli, write, path, data, rule):
    write("CLAUDE.md", "Never run `ship now`.\n")
    write(path, json.dumps(data))
    found = [(problem["path"], problem["rule"]) for problem in cli("check", ".", "--json").json]
    assert found == ([(str(Path(path)), rule)] if rule else [])


def test_a_twin_that_lacks_a_rule_has_drifted(cli, write):
    text = "".join(f"Part {number} lies in its own folder.\n\n" for number in range(20))
    write("AGENTS.md", text)
    write("CLAUDE.md", f"{text}Never delete a backup.\n")
    [problem] = cli("check", ".", "--json").json
    assert (problem["path"], "Never delete a backup" in problem["message"]) == ("AGENTS.md", True)


def test_permissions_open_with_who_may_do_everything(cli, write):
    write(".claude/settings.json", '{"permissions": {"defaultMode": "bypassPermissions"}}')
    write(".claude/agents/a.md", "---\nname: a\ndescription: A\n---\nGo.\n")
    write(".claude/agents/b.md", "---\nname: b\ndescription: B\ntools: Read\n---\nGo.\n")
    said = cli("permissions").out
    assert said.startswith("May do everything: claude's main agent and a.\n")
    assert "codex" not in said


def test_a_prompt_that_the_settings_name_is_a_document(cli, write):
    write("eidos.toml", 'prompts = ["prompts/*.txt"]\n')
    write("prompts/shop.txt", "Always cite code. Never cite code.\n")
    assert [problem["rule"] for problem in cli("check", ".", "--json").json] == ["contradiction"]


def test_settings_are_checked_when_their_own_folder_is_named(cli, write):
    write(".claude/settings.json", '{"permissions": {"allow": ["Bash(*)"]}}')
    assert [found["code"] for found in cli("check", ".claude", "--json").json] == [
        "unsafe-permission"
    ]
