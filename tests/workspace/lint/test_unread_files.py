"""Files and hooks that look as if they worked, and that their host passes over."""

import json
from pathlib import Path

import pytest

PAGE = "---\nname: ship\ndescription: Ships.\n---\nShip it.\n"
SKILL = {".claude/skills/ship/SKILL.md": PAGE}


def hook(command, event="PreToolUse"):
    hooks = {event: [{"matcher": "Bash", "hooks": [{"type": "command", "command": command}]}]}
    return {".claude/settings.json": json.dumps({"hooks": hooks})}


@pytest.mark.parametrize(
    ("path", "others", "is_unread"),
    [
        (".claude/commands/ship.md", SKILL, True),
        (".claude/commands/sail.md", SKILL, False),
        (".claude/commands/fleet/ship.md", SKILL, False),
        (".cursor/commands/ship.md", SKILL, False),
        (".gemini/skills/ship/ship-skill.md", {}, True),
        (".claude/skills/ship/ship.md", {}, True),
        (".claude/skills/ship/ship.md", SKILL, False),
        (".claude/skills/shared/notes.md", {}, False),
        (".claude/rules.md", {}, True),
        (".claude/instructions.md", {}, True),
        (".claude/rules.md", {"CLAUDE.md": "@.claude/rules.md\n"}, False),
        (".claude/rules.md", {"CLAUDE.md": "Read `.claude/rules.md` first.\n"}, False),
        (".claudeignore", {}, True),
        (".claudeignore", hook("claude-ignore"), False),
    ],
)
def test_a_file_that_no_host_reads_is_reported(found, path, others, is_unread):
    problems = found({"CLAUDE.md": "Be brief.\n", path: PAGE, **others}, "never-loaded")
    assert [Path(problem.path) for problem in problems] == [Path(path)] * is_unread


@pytest.mark.parametrize(
    ("files", "count"),
    [
        (hook("grep -q 'rm -rf' && echo 'Not here' && exit 1; exit 0"), 1),
        (hook("grep -q 'rm -rf' && echo 'Not here' >&2 && exit 2; exit 0"), 0),
        (hook("which jq || { echo 'No jq'; exit 1; }; jq -e .safe || exit 2"), 0),
        (hook("which jq || { echo 'No jq'; exit 1; }; ./guard.sh"), 0),
        (hook("grep -q deploy.sh && { echo no; exit 1; }"), 1),
        (hook("if grep -qE 'a|b'; then\n  echo 'No; never' >&2\n  exit 1\nfi"), 1),
        (hook("jq -r .tool_input.command | grep -q '^git ' || exit 1"), 1),
        (hook("jq -e '.tool_input.force' && exit 1"), 1),
        (hook("c=$(jq -r .tool_input.command); [[ $c == *sudo* ]] && exit 1"), 1),
        (hook("case $(cat) in *sudo*) echo no; exit 1;; esac"), 1),
        (hook('command -v jq || { echo "jq missing"; exit 1; }; ./guard'), 0),
        (hook("command -v grep || exit 1; jq .tool_input | guard"), 0),
        (hook("c=$(jq -r .tool_input.command) || { echo 'Bad JSON'; exit 1; }; guard $c"), 0),
        (hook("grep -q deploy || exit 0; cd tools || exit 1; guard"), 0),
        (hook("grep -q ready state.txt || { echo 'Not set up'; exit 1; }"), 0),
        (hook("node -v | grep -q v22 || { echo 'Old node'; exit 1; }"), 0),
        (hook("grep -q sudo && exit 2; grep -q curl && { echo 'Take care'; exit 1; }"), 0),
        (hook("cd tools || exit 1; guard"), 0),
        (hook("lint || { echo 'Untidy'; exit 1; }", "PostToolUse"), 0),
    ],
)
def test_a_hook_that_objects_with_exit_1_blocks_nothing(found, files, count):
    assert len(found(files, "dead-restriction")) == count
