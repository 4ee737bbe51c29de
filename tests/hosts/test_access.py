import itertools
import random

import pytest

from eidos.hosts.access import Access, AccessRule, Decision, matches
from eidos.hosts.permissions.declared import declared_rights, granted_rights
from eidos.project.loading import read_files

DENY, ASK, LIMITED, ALLOW = Decision

OPENCODE = """\
---
description: D
permission:
  webfetch: deny
  bash:
    "*": ask
    "git *": allow
    "git push*": deny
  "*_put": deny
  "notes_*": ask
  notes_get: allow
---
Go.
"""


@pytest.fixture
def read(write):
    def read_agent(path, text):
        (file,) = read_files([write(path, text)])
        return file.agents[0]

    return read_agent


def shell(*rules, layer="host"):
    return Access(tuple(AccessRule("shell", said, (), on, layer=layer) for on, said in rules))


@pytest.mark.parametrize(
    ("tool", "argument", "decision", "line"),
    [
        ("shell", "ls", ASK, 6),
        ("shell", "git", ALLOW, 7),
        ("shell", "git log -3", ALLOW, 7),
        ("shell", "git push --force", DENY, 8),
        ("web-fetch", "https://a.example", DENY, 4),
        ("mcp:notes/list", "", ASK, 10),
        ("mcp:notes/get", "", ALLOW, 11),
    ],
)
def test_a_call_gets_its_decision_and_the_line_that_says_so(read, tool, argument, decision, line):
    loaded = read(".opencode/agents/a.md", OPENCODE)
    rule = granted_rights(loaded.agent, "opencode").decide(tool, argument)
    assert rule.decision is decision
    assert loaded.draft.node.locate(loaded.draft.file_keys(rule.keys))[0] == line


def test_claudes_pattern_is_meant_and_not_enforced(read):
    header = "name: a\ndescription: D\ntools: Bash(git log:*), Read\ndisallowedTools: Read"
    agent = read(".claude/agents/a.md", f"---\n{header}\n---\nGo.").agent
    meant, given = declared_rights(agent), granted_rights(agent, "claude")
    assert [meant.decide("shell", c).decision for c in ("git log -1", "git logs")] == [ALLOW, DENY]
    assert given.decide("shell", "rm x").decision is ALLOW
    assert given.decide("read", "a").keys == ("hosts", "claude", "disallowedTools")
    assert list(given.calls_beyond(meant)) == ["shell"]


def test_claudes_domain_is_a_pattern_of_urls(read):
    header = "name: a\ndescription: D\ntools: WebFetch(domain:a.example)"
    meant = declared_rights(read(".claude/agents/a.md", f"---\n{header}\n---\nGo.").agent)
    urls = ("https://a.example/x", "https://a.example.org/x")
    assert [meant.decide("web-fetch", url).decision for url in urls] == [ALLOW, DENY]


@pytest.mark.parametrize(
    "keys",
    [
        "copilot: {hooks: {preToolUse: [{type: command, matcher: bash, bash: ./guard}]}}",
        "codex: {hooks: {PreToolUse: [{matcher: Bash, hooks: [{type: command, command: ./g}]}]}}",
    ],
)
def test_any_hosts_hook_keeps_an_unguarded_shell_from_another(cli, write, keys):
    path = write("a.yaml", f"name: a\ndescription: D\ntools: [read, shell]\nhosts: {{{keys}}}")
    assert cli("permissions", path, "--target", "gemini", "--json").json[1]["widenings"] == [
        "shell"
    ]


def test_no_layer_lifts_what_another_denies():
    access = Access.of_lists(None, ["shell"]).with_rules(shell(("git *", ALLOW)).rules)
    assert (access.decide("shell", "git log").decision, access.allows("shell")) == (DENY, False)


@pytest.mark.parametrize(
    ("old", "new", "example"),
    [
        ([("*", DENY), ("git log *", ALLOW)], [("*", DENY), ("git *", ALLOW)], "git xxx"),
        ([("*", DENY), ("git *", ALLOW)], [("*", DENY), ("git log *", ALLOW)], None),
        ([("rm *", DENY)], [("rm *", ASK)], "rm xxx"),
        ([("* --force", DENY)], [("*", DENY), ("git *", ALLOW)], "git xxx --force"),
        ([("a *", DENY), ("b *", ASK)], [("b *", ASK), ("a *", DENY)], None),
        ([("*", LIMITED)], [], "xxx"),
    ],
)
def test_a_looser_access_is_shown_by_one_call(old, new, example):
    assert shell(*new).calls_beyond(shell(*old)).get("shell", [None])[0] == example


def test_an_example_is_found_whenever_a_short_command_would_be_one():
    chance = random.Random(1)
    commands = ["".join(c) for n in range(5) for c in itertools.product("abx", repeat=n)]

    def any_access():
        patterns = ("".join(chance.choices("ab*", k=chance.randint(1, 3))) for _ in range(3))
        return shell(*((pattern, chance.choice([DENY, ASK, ALLOW])) for pattern in patterns))

    for _ in range(600):
        old = any_access()
        pool = old.rules + any_access().rules[: chance.randint(0, 3)]
        new = Access(tuple(chance.sample(pool, 3)))
        looser = (
            new.decide("shell", c).decision > old.decide("shell", c).decision for c in commands
        )
        if any(looser):
            assert "shell" in new.calls_beyond(old), (old, new)


def test_a_bracket_in_a_pattern_is_only_a_bracket():
    assert matches("app/[id]/*", "app/[id]/page.ts")
    assert not matches("app/[id]/*", "app/i/page.ts")


def test_permissions_shows_the_patterns(cli, write):
    shown = cli("permissions", write(".opencode/agents/a.md", OPENCODE), "--target", "opencode")
    assert "shell: bash has '*': ask, 'git *': allow, 'git push*': deny" in shown.out


@pytest.mark.parametrize(
    ("event", "matcher", "guarded"),
    [
        ("PreToolUse", "Bash", {"shell"}),
        ("PreToolUse", "^(Edit|Bash)$", {"edit", "shell"}),
        ("PreToolUse", "mcp__db__.*", {"mcp:db/query"}),
        ("PreToolUse", "", {"read", "edit", "shell", "mcp:db/query"}),
        ("PreToolUse", "[Bb]ash", {"read", "edit", "shell", "mcp:db/query"}),
        ("PostToolUse", "Bash", set()),
    ],
)
def test_a_hook_that_guards_a_tool_is_not_left_behind_unasked(cli, write, event, matcher, guarded):
    hooks = f"{{{event}: [{{matcher: '{matcher}', hooks: [{{type: command, command: ./guard}}]}}]}}"
    header = f"name: a\ndescription: D\ntools: Read, Edit, Bash, mcp__db__query\nhooks: {hooks}"
    path = write(".claude/agents/a.md", f"---\n{header}\n---\nGo.")
    _, own, other = cli("permissions", path, "--target", "claude", "gemini", "--json").json
    assert {tool for tool, cell in own["tools"].items() if cell == "limited"} == guarded
    assert (own["refusal"], set(other["widenings"])) == (None, guarded)
    assert bool(other["refusal"]) == bool(guarded)


@pytest.mark.parametrize(
    ("more", "has_list"), [("", True), ("accept_widening: {copilot: [shell]}", False)]
)
def test_claudes_file_lists_its_tools_as_copilot_ignores_a_deny_list(
    cli, write, tmp_path, more, has_list
):
    write("agents/a.yaml", f"name: a\ndescription: D\ntools: {{deny: [shell]}}\n{more}")
    assert cli("build", "--target", "claude").status == 0
    (file,) = read_files([tmp_path / ".claude/agents/a.md"], host="copilot")
    in_copilot = granted_rights(file.agents[0].agent, "copilot")
    assert (in_copilot.allows("read"), in_copilot.allows("shell")) == (True, not has_list)
    assert cli("build", "--target", "claude", "--check").status == 0
