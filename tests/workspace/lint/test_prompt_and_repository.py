"""The names and paths in a prompt or its header, set against its host and its repository."""

import pytest
from inline_snapshot import snapshot

TEAM = {
    ".claude/agents/db-migrator.md": "---\nname: db-migrator\ndescription: Migrates.\n---\nGo.\n",
    ".claude/skills/house-style/SKILL.md": "---\nname: house-style\ndescription: Ours.\n---\nGo.\n",
    ".claude/commands/ship-it.md": "Ship.\n",
    "docs/style.md": "Short lines.\n",
}


def skill(body, home=".claude/skills/tides"):
    return {f"{home}/SKILL.md": f"---\nname: tides\ndescription: Tide times.\n---\n{body}\n"}


@pytest.mark.parametrize(
    ("body", "rule", "meant"),
    [
        ("Hand database work to the `db-migrater` subagent.", "unknown-agent", "db-migrator"),
        ("Launch the `migrator` agent.", "unknown-agent", "db-migrator"),
        ("Use the db-migrater agent for that.", "unknown-agent", "db-migrator"),
        ("Delegate to `db-migrater`.", "unknown-agent", "db-migrator"),
        ("Delegate schema work to @db-migrater.", "unknown-agent", "db-migrator"),
        ('Call Task with subagent_type="db-migrater".', "unknown-agent", "db-migrator"),
        ("Use the `house-stile` skill.", "unknown-skill", "house-style"),
        ("Use the house-stile skill.", "unknown-skill", "house-style"),
        ("Then run `/ship-itt`.", "unknown-skill", "ship-it"),
        ("Follow [the guide](../../docs/stile.md).", "missing-file", "../../docs/style.md"),
        ("Follow [the guide](docs/Style.md#lines).", "missing-file", "docs/style.md"),
        ("Read `docs/stile.md` first.", "missing-file", "docs/style.md"),
    ],
)
def test_a_name_that_leads_nowhere_gets_the_one_that_was_meant(found, agent, body, rule, meant):
    (problem,) = found(TEAM | agent(body))
    assert (problem.rule, problem.line) == (rule, 6)
    assert problem.message.endswith(f"Did you mean {meant!r}?")


@pytest.mark.parametrize(
    "body",
    [
        "Hand database work to the `db-migrator` subagent.",
        "Use the `Explore` agent.",
        "Use the `other-plugin:packer` agent.",
        "Launch the `my-agent` agent.",
        "If it is installed, use the `packer` agent.",
        "Delegate to `super` in each constructor.",
        "Use the code-review agent.",
        "Spawn a **fresh** agent, launch a **read-only** agent, and use the **right** skill.",
        "Launch a `haiku` agent. Set subagent_type: the one that fits.",
        "Read `.claude/settings.local.json`.",
        "## Example\n\nUse the `packer` agent.",
        "Use the `house-style` skill, then run `/ship-it` and run `/security-review`.",
        "Follow [the guide](../../docs/style.md) and [the site](https://tides.example/a.md).",
        "Write [the report](../../docs/report.md).",
        "Read `docs/plan.md` if it exists.",
        "Create `docs/plan.md`. Later, read `docs/plan.md` again.",
        "Read `src/main.py` in the user's project.",
        "Link to it as `[title](../../docs/page.md)`.",
        "```\n[title](../../docs/page.md)\n```",
        "See [the note](../../docs/path/to/note.md).",
    ],
)
def test_what_exists_or_need_not_exist_is_not_reported(found, agent, body):
    assert found(TEAM | agent(body)) == []


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": "See `docs/api.md`.", "web/docs/api.md": "Routes."},
        {"AGENTS.md": "See `docs/api.md`.", ".claude/commands/api.md": "Write `docs/api.md`."},
        {"AGENTS.md": "See [it](lib/api.md).", ".gitmodules": "[submodule]\n\tpath = lib\n"},
        {"templates/web/AGENTS.md": "See [it](./api.md), and use the `packer` agent."},
    ],
)
def test_a_path_of_a_package_a_command_a_submodule_or_a_template_is_not_missing(found, files):
    assert found(TEAM | files) == []


def test_a_file_that_has_moved_is_pointed_out(found):
    (problem,) = found(TEAM | {"AGENTS.md": "See `docs/api.md`.", "web/api.md": "Routes."})
    assert problem.message.endswith("Did you mean the one at 'web/api.md'?")


def test_a_file_that_git_ignores_is_made_on_each_machine(found, agent):
    files = TEAM | agent("Follow [yours](../../docs/own.md).")
    assert [problem.rule for problem in found(files)] == ["missing-file"]
    assert found({".gitignore": "own.md\n"}) == []


@pytest.mark.parametrize(
    ("body", "is_missing"),
    [
        ("See `references/ports.md` for the list.", True),
        ("## Resources\n\n- `references/ports.md`: the list", True),
        ("Run `python scripts/fetch_tides.py`.", True),
        ("```bash\npython ${CLAUDE_SKILL_DIR}/scripts/fetch_tides.py\n```", True),
        ("Run `scripts/plot.py`.", False),
        ("Move long parts out:\n- Patterns go to `references/patterns.md`", False),
        ("The `moon` skill has them: see its `references/phases.md`.", False),
        ("Put the logo in `assets/logo.png`.", False),
    ],
)
def test_a_skill_is_set_against_the_files_beside_it(found, body, is_missing):
    files = {
        ".claude/skills/tides/scripts/plot.py": "pass\n",
        ".claude/skills/moon/SKILL.md": "---\nname: moon\ndescription: Phases.\n---\nLook up.\n",
        ".claude/skills/moon/references/phases.md": "Four.\n",
    }
    assert [problem.rule for problem in found(files | skill(body))] == ["missing-file"] * is_missing


def test_an_import_in_a_memory_file_must_exist(found):
    problems = found({"CLAUDE.md": "@docs/gone.md\n\nUse `@types/node.json`, ask me@a.md.\n"})
    assert [(p.rule, p.line, p.column) for p in problems] == [("missing-file", 1, 2)]


def test_a_hooks_script_must_exist(found, agent):
    hooks = "hooks: {Stop: [{hooks: [{type: command, command: ./scripts/guard.sh}]}]}"
    assert [problem.rule for problem in found(agent("Go.", hooks))] == ["missing-file"]
    assert found({"scripts/guard.sh": "true\n"}) == []


def test_a_skill_that_a_model_may_not_invoke_is_not_preloaded(found, agent):
    text = "---\nname: tides\ndescription: Times.\ndisable-model-invocation: true\n---\nGo.\n"
    (problem,) = found({".claude/skills/tides/SKILL.md": text} | agent("Go.", "skills: [tides]"))
    assert (problem.rule, problem.line, problem.column) == ("unknown-skill", 4, 10)
    assert "preloaded" in problem.message


def test_a_handoff_takes_the_name_and_not_the_files(found, agent):
    target = {
        ".github/agents/cutter.agent.md": "---\nname: Cloth Cutter\ndescription: Cuts.\n---\nGo."
    }
    keys = "handoffs: [{label: Cut, agent: cutter, prompt: Go}]"
    (problem,) = found(target | agent("Go.", keys, "copilot"), "unknown-agent")
    assert problem.message.endswith("Write 'Cloth Cutter'.")


@pytest.mark.parametrize(
    ("host", "name", "hint"),
    [
        ("claude", "git", "Bash"),
        ("claude", "ffmpeg", "Bash"),
        ("claude", "read_file", "'Read'"),
        ("claude", "run_shell_command", "'Bash'"),
        ("claude", "editFiles", "'Edit'"),
        ("claude", "Websearch", "'WebSearch'"),
        ("claude", "github/list_issues", "mcp__github__list_issues"),
        ("claude", "MultiEdit", "retired"),
        ("claude", "AskUserQuestion", "never gets"),
        ("copilot", "mcp__github__list_issues", "'github/list_issues'"),
        ("copilot", "run_shell_command", "'execute'"),
        ("copilot", "editFile", "'editFiles'"),
    ],
)
def test_a_tool_that_the_host_does_not_give_gets_a_hint(found, agent, host, name, hint):
    (problem,) = found(agent("Go.", f"tools: [Read, {name}]", host), "unknown-tool")
    assert (problem.column, hint in problem.message) == (15, True)


@pytest.mark.parametrize(
    ("host", "wrong", "right"),
    [
        ("claude", "Claude Sonnet 4.5", "sonnet"),
        ("claude", "gpt-5", "claude-opus-4-6[1m]"),
        ("copilot", "sonnet", "Claude Sonnet 4.5"),
        ("gemini", "opus", "gemini-2.5-pro"),
        ("opencode", "sonnet", "anthropic/claude-sonnet-4-5"),
    ],
)
def test_a_model_must_be_named_in_its_hosts_way(found, agent, host, wrong, right):
    assert len(found(agent("Go.", f"model: {wrong}", host), "unknown-model")) == 1
    assert found(agent("Go.", f"model: '{right}'", host), "unknown-model") == []


def test_mode_is_no_slip_for_model(found, agent):
    assert "model" not in found(agent("Go.", "mode: subagent"))[0].message
    assert "'model'" in found(agent("Go.", "modle: haiku"))[0].message


def test_opencodes_keys_are_no_fault_beside_copilots_for_the_same_job(found, agent):
    assert [p.rule for p in found(agent("Go.", "hidden: true", "copilot"))] == ["unknown-key"]
    assert found(agent("Go.", "hidden: true\nuser-invocable: false", "copilot")) == []


def test_a_prompt_files_key_is_no_slip_for_agents(found, agent):
    (problem,) = found(agent("Go.", "agent: agent", "copilot"))
    assert problem.message.endswith("Remove it.")


def test_a_prompt_that_its_host_refuses_is_not_also_called_large(found, agent):
    assert [p.rule for p in found(agent("Go on. " * 5000, host="copilot"))] == ["body-over-limit"]


def test_descriptions_over_the_budget_give_one_finding(found):
    text = "---\nname: a{0}\ndescription: {1}\n---\nGo.\n"
    files = {f".claude/agents/a{n}.md": text.format(n, "w" * (2300 + n)) for n in range(40)}
    (problem,) = found(files, "description-budget")
    assert (problem.path, problem.message) == snapshot(
        (
            ".claude/agents/a39.md",
            "description is the longest of 40 agents' descriptions, which have 92,780 characters, about 23,195 tokens in each request of Claude Code. Cut them to 60,000, starting with the 2,339 of 'a39'.",
        )
    )


def test_a_plugin_that_only_a_marketplace_declares_is_a_namespace(found):
    plugins = '[{"name": "all", "source": "./"}, {"name": "sea", "source": "./plugins/a"}]'
    body = "Use the `sea:scout` agent. Ask the `sea:gone` agent. Call the `land:gone` agent."
    files = {
        ".claude-plugin/marketplace.json": f'{{"name": "m", "owner": {{}}, "plugins": {plugins}}}',
        "plugins/a/agents/scout.md": f"---\nname: scout\ndescription: Finds.\n---\n{body}\n",
    }
    assert ["'sea:gone'" in problem.message for problem in found(files)] == [True]


PROJECT = {
    ".claude/agents/test-runner.md": "---\nname: test-runner\ndescription: Runs tests.\n---\nGo.\n",
    ".claude/commands/deploy.md": "Deploy it.\n",
    "docs/testing.md": "How to test.\n",
    "scripts/build.sh": "make\n",
}


@pytest.mark.parametrize(
    ("body", "rule"),
    [
        ("Use the security-auditor subagent for logins.", "unknown-agent"),
        ("Hand off to @security-auditor when done.", "unknown-agent"),
        ("Ask @test-runer to run them.", "unknown-agent"),
        ("The `test-runer` agent goes after you.", "unknown-agent"),
        ("Run `/deploi` when done.", "unknown-skill"),
        ("See docs/style-guide.md for details.", "missing-file"),
        ("Follow the conventions in `docs/conventions.md`.", "missing-file"),
        ("Run `bash scripts/lint.sh`.", "missing-file"),
        ("Use the code-review agent that suits.", None),
        ("Ask @maria-lopez for access.", None),
        ("Use `docs/plan.md` to track progress.", None),
        ("Read `docs/spec.md`, which the planner produces.", None),
        ("Check `docs/testng.md` for the rules.", "missing-file"),
        ("Use the load-balancer agent logs.", None),
        ("Use `/tmp` for scratch files.", None),
        ("Run `./scripts/build.sh`.", None),
        ("Save it to docs/notes.md. Later, read docs/notes.md.", None),
    ],
)
def test_a_reference_in_plain_words_is_looked_up(found, agent, body, rule):
    assert [problem.rule for problem in found(PROJECT | agent(body))] == [rule] * bool(rule)


@pytest.mark.parametrize(
    ("path", "text", "is_missing"),
    [
        ("CLAUDE.md", "- `scripts/ship.sh`: the release", True),
        ("CLAUDE.md", "| Path | Job |\n|---|---|\n| `docs/gone.md` | The design |", True),
        ("CLAUDE.md", "- `scripts/build.sh`: the build\n- `react/index.js`: not ours", False),
        ("web/AGENTS.md", "Read `lib/gone.ts` first.", True),
        ("web/AGENTS.md", "Read `lib/app.ts` and see `docs/testing.md`.", False),
        (".cursor/rules/a.mdc", "See [the design](mdc:docs/gone.md).", True),
        (".cursor/rules/a.mdc", "See [the tests](mdc:docs/testing.md).", False),
        (".claude/commands/plan.md", "Mind @docs/gone.md too.", True),
        (".claude/skills/pdf/SKILL.md", "```sh\npython scripts/fil.py a.pdf\n```", True),
        (".claude/skills/pdf/SKILL.md", "```sh\npython scripts/release.py\n```", False),
    ],
)
def test_a_documents_own_ways_to_name_a_file_are_followed(found, path, text, is_missing):
    files = {"web/lib/app.ts": "", ".claude/skills/pdf/scripts/fill.py": "", path: f"{text}\n"}
    assert len(found(PROJECT | files, "missing-file")) == is_missing
