import json
import subprocess
import sys
from pathlib import Path

import pytest

GUARD = '[[guards]]\nrule = "Never ship."\nshell = "ship now"\n'
HOSTS = ("claude", "copilot", "opencode", "gemini", "codex")
AGENT = """\
name: clerk
description: Keeps books.
tools: [read, search, shell]
constraints:
  - description: Never ship.
    guard: {shell: ship now}
"""


def files():
    return {
        str(p): p.read_bytes() for p in Path().rglob("*") if p.is_file() and p.suffix != ".toml"
    }


def hook(host, command, folder=".", **event):
    """Run the hook's command as a host would."""
    entry = json.loads(Path(".claude/settings.json").read_text())["hooks"]["PreToolUse"][0]
    line = entry["hooks"][0]["command"].replace(" claude ", f" {host} ")
    call = json.dumps({"tool_name": "Bash", "tool_input": {"command": command}, **event})
    environment = {"PATH": f"{Path(sys.executable).parent}:/bin"}
    return subprocess.run(
        ["sh", "-c", line],
        input=call,
        text=True,
        capture_output=True,
        cwd=folder,
        env=environment,
        timeout=30,
    )


def test_the_hook_names_the_rule_from_any_folder(cli, write):
    write("eidos.toml", GUARD)
    write("sub/deep/a.txt", "")
    assert cli("build", "--target", "claude").status == 0
    refused = hook("claude", "A=1 ship now", "sub/deep")
    assert (refused.returncode, "Never ship." in refused.stderr) == (2, True)
    assert hook("claude", "echo ship now").returncode == 0
    assert "import eidos" not in Path(".eidos-guard.py").read_text()
    assert json.loads(Path(".claude/settings.json").read_text())["permissions"] == {
        "deny": ["Bash(ship now *)"]
    }


@pytest.mark.parametrize("text", [None, "raise SystemExit(1)", "not python"])
def test_a_hook_that_is_lost_or_broken_refuses(cli, write, text):
    write("eidos.toml", GUARD)
    cli("build", "--target", "claude")
    Path(".eidos-guard.py").write_text(text) if text else Path(".eidos-guard.py").unlink()
    assert hook("claude", "ls").returncode == 2


@pytest.mark.parametrize(
    "settings",
    [
        None,
        '{"model": "opus"}',
        '{\n\t"permissions": {\n\t\t"deny": []\n\t},\n\t"hooks": {}\n}\n',
        '{\r\n  "permissions": {\r\n    "deny": [\r\n      "Bash(ship now *)"\r\n    ]\r\n  }\r\n}\r\n',
        '{\n  // Ours.\n  "hooks": {\n    "PreToolUse": [\n      {"hooks": []} // Kept.\n    ]\n  }\n}\n',
    ],
)
def test_removing_the_guards_gives_back_every_byte(cli, write, settings):
    if settings:
        Path(".claude").mkdir()
        Path(".claude/settings.json").write_bytes(settings.encode())
    before = files()
    write("eidos.toml", GUARD + '[[guards]]\nrule = "Keep out."\nread = ".env"\n')
    first = cli("build", "--target", *HOSTS)
    assert (
        first.status,
        first.err.count("trust the project") + first.err.count("trusts the project"),
    ) == (0, 1)
    assert cli("build", "--check").status == 0
    assert "trust" not in cli("build").err
    write("eidos.toml", GUARD)
    assert cli("build", "--check").status == 1
    assert cli("build").status == 0
    write("eidos.toml", "# None.\n")
    assert cli("build").status == 0
    assert files() == before


@pytest.mark.parametrize("path", [".eidos-guard.py", ".claude/settings.json", ".codex/hooks.json"])
def test_check_sees_drift(cli, write, path):
    write("eidos.toml", GUARD)
    cli("build", "--target", "claude", "codex")
    write(path, Path(path).read_text().replace("exit 2", "true").replace("return 2", "return 0"))
    outcome = cli("build", "--check")
    assert (outcome.status, path in outcome.out) == (1, True)


@pytest.mark.parametrize("settings", ['{"hooks": []}', '{"hooks": '])
def test_settings_that_cannot_take_a_hook_are_left_alone(cli, write, settings):
    write("eidos.toml", GUARD)
    write(".claude/settings.json", settings)
    outcome = cli("build", "--target", "claude")
    assert (outcome.status, "settings.json" in outcome.err) == (1, True)
    assert Path(".claude/settings.json").read_text() == settings


def test_an_agents_guard_binds_it_alone_and_outlives_a_build_of_another(cli, write):
    write("agents/clerk.yaml", AGENT)
    write("agents/scout.yaml", "name: scout\ndescription: Finds.\n")
    assert cli("build", "--target", "claude").status == 0
    assert cli("build", "agents/scout.yaml", "--target", "claude").status == 0
    codes = [
        hook("claude", "ship now", agent_type=name).returncode for name in ("clerk", "scout", None)
    ]
    assert codes == [2, 0, 0]


def test_a_host_that_cannot_tell_agents_apart_is_a_widening(cli, write):
    write("agents/clerk.yaml", AGENT)
    [refused] = cli("build", "--target", "gemini", "--json").json[:1]
    assert (refused["status"], "a guard refuses shell ship now" in refused["error"]) == (
        "refused",
        True,
    )
    write("agents/clerk.yaml", AGENT + "accept_widening: {gemini: [shell]}\n")
    assert cli("build", "--target", "gemini").status == 0


def test_a_delegate_that_would_escape_is_a_widening(cli, write):
    write("agents/clerk.yaml", AGENT.replace("shell]", "shell, delegate]"))
    outcome = cli("build", "--target", "opencode")
    assert (outcome.status, "an agent that it calls" in outcome.err) == (1, True)


def test_permissions_show_a_guard(cli, write):
    _, claude = cli("permissions", write("a.yaml", AGENT), "--target", "claude", "--json").json
    assert claude["tools"]["shell"] == "limited"


RULES = """\
# Rules

- Never run `ship now`.
- Do not edit `ledger/` by hand.
- Never read `.env` files.
- Never run `ship all` unless the user asks.
- Never run `ship fast` without a review.
- Do not use `any`.
- Never skip `make test`.
- Never run `ship docs`.

To publish the manual, run `ship docs`.

## When releasing

- Do not run `ship test`.
"""


def test_no_draft_stops_what_its_rule_says_to_use(cli, write):
    write("CLAUDE.md", "Don't run `pytest` directly, use `uv run pytest`.\n")
    assert cli("guard", "--json").json == []


def test_only_outright_bans_are_drafted_and_only_on_write(cli, write):
    write("CLAUDE.md", RULES)
    drafts = cli("guard", "--json").json
    assert [(d["place"], d["stops"], d["passes"]) for d in drafts] == [
        ("CLAUDE.md:3", "ship now", "echo ship now"),
        ("CLAUDE.md:4", "ledger/x", "read ledger/x"),
        ("CLAUDE.md:5", ".env", "ls .env"),
    ]
    assert not Path("eidos.toml").exists()
    cli("guard", "--write")
    assert cli("guard", "--json").json == []
    assert cli("build").status == 0
    assert hook("claude", "cat .env").returncode == 2
    assert cli("check", ".").out == ""
    guarded = {rule["line"]: rule["guards"] for rule in cli("coverage", "--json").json}
    assert (guarded[3][0], guarded[6]) == ("eidos.toml:2", [])
    write("CLAUDE.md", RULES.replace("- Never run `ship now`.\n", ""))
    assert [problem["rule"] for problem in cli("check", ".", "--json").json] == ["orphan-guard"]


def test_coverage_shows_the_users_own_denial(cli, write):
    write("CLAUDE.md", "Never run `git push`.\n")
    write(".claude/settings.json", '{"permissions": {"deny": [\n"Bash(git push:*)"]}}')
    [rule] = cli("coverage", "--json").json
    assert (rule["reaches"], rule["guards"]) == (["claude"], [".claude/settings.json:2"])


@pytest.mark.parametrize(("written", "kept"), [("null", 0), ("{type: command, bash: ./mine}", 1)])
def test_an_agents_own_hook_that_is_in_no_list_is_kept_beside_the_guards(cli, write, written, kept):
    write(
        "agents/clerk.yaml", f"{AGENT}hosts:\n  copilot:\n    hooks:\n      preToolUse: {written}"
    )
    assert cli("build", "agents", "--target", "copilot").status == 0
    text = Path(".github/agents/clerk.agent.md").read_text()
    assert (text.count(".eidos-guard.py copilot clerk"), text.count("./mine")) == (1, kept)


def test_settings_that_link_to_a_missing_file_get_the_hook_there(cli, write):
    write("eidos.toml", GUARD)
    Path(".claude").mkdir()
    Path(".claude/settings.json").symlink_to("shared.json")
    assert cli("build", "--target", "claude").status == 0
    assert Path(".claude/settings.json").is_symlink()
    assert hook("claude", "ship now").returncode == 2
