"""The paths and commands in a project's own prompts, set against its files and its history."""

import json
import subprocess
from pathlib import Path

import pytest

MAP = """\
- `src/app/picker.ts` - Chooses the model

| File | Purpose |
| --- | --- |
| `src/app/queue.ts` | Retries failed jobs |

Read `src/drivers/factory.ts` before you add a driver.
"""
HEADER = "---\nname: s\ndescription: Orients.\n---\n"
SOURCES = {"src/app/main.ts": "export {}\n"}


def named(problems):
    return [problem.message.split("'")[1] for problem in problems]


def git(*words):
    who = ("-c", "user.name=M", "-c", "user.email=m@example.com")
    subprocess.run(["git", *who, *words], check=True, capture_output=True)


def commit():
    git("add", "-A")
    git("commit", "-qm", "Work")


@pytest.mark.parametrize(
    "path",
    [
        "CLAUDE.md",
        ".claude/agents/s.md",
        ".claude/commands/s.md",
        ".claude/skills/s/SKILL.md",
        ".cursor/rules/s.mdc",
        ".github/prompts/s.prompt.md",
    ],
)
def test_every_kind_of_document_has_the_same_dead_paths(found, path):
    problems = found(SOURCES | {path: HEADER + MAP}, "missing-file")
    assert named(problems) == ["src/app/picker.ts", "src/app/queue.ts", "src/drivers/factory.ts"]


def test_a_published_plugins_paths_belong_to_its_users_project(found):
    plugin = {
        "kit/.claude-plugin/plugin.json": '{"name": "kit"}',
        "kit/skills/s/SKILL.md": HEADER + MAP,
    }
    assert found(SOURCES | plugin, "missing-file") == []


@pytest.mark.parametrize(
    ("text", "dead"),
    [
        ("- `billing-sdk/` - The client library", ["billing-sdk/"]),
        ("Run the slow tests: `pytest src/app/test_slow.py -v`", ["src/app/test_slow.py"]),
        ("```sh\nnode src/app/seed.js\n```", ["src/app/seed.js"]),
        ("The plan is in `/Users/kim/plans/q3.md`.", ["/Users/kim/plans/q3.md"]),
        ("It is mounted at `/home/node/workspace`.", []),
        ("The entry is `app/main.ts`, for the UI/UX and/or `origin/main`.", []),
        ("Create `src/app/cart.ts`.", []),
        ("There is no `src/app/cart.ts`.", []),
        ("Name it well, e.g. `src/app/cart.ts`.", []),
        ("## Output files\n\n- `src/app/cart.ts`: the cart", []),
        ("```ts\n// src/app/cart.ts\n```", []),
        ("Edit `src/app/<name>.ts`, `src/**/*.ts` or `$HOME/src/app/cart.ts`.", []),
        ("See https://shop.example/src/app/cart.ts.", []),
    ],
)
def test_a_path_is_dead_only_where_the_text_takes_it_to_exist(found, text, dead):
    assert named(found(SOURCES | {"AGENTS.md": f"{text}\n"}, "missing-file")) == dead


@pytest.mark.parametrize(
    ("line", "count"), [("!`ls src/drivers/`", 1), ("!`ls src/drivers/ || true`", 0)]
)
def test_inline_shell_that_would_fail_is_found(found, line, count):
    files = SOURCES | {".claude/commands/orient.md": f"The drivers:\n{line}\n"}
    assert len(found(files, "missing-file")) == count


def test_a_document_whose_paths_nearly_all_lead_nowhere_is_one_finding(found):
    text = "".join(f"- `src/app/part{n}.ts`: a part\n" for n in range(12))
    (problem,) = found(SOURCES | {"AGENTS.md": f"{text}- `src/app/main.ts`: the start\n"})
    assert "'src/app/part2.ts' and 9 more" in problem.message


def test_a_suggested_path_is_printed_whole(found):
    moved = "packages/handbook-site/src/content/docs/operations/browser-testing.md"
    (problem,) = found({"CLAUDE.md": "See [it](docs/browser-testing.md).", moved: "Tests."})
    assert repr(moved) in problem.message


class TestHistory:
    @pytest.fixture(autouse=True)
    def repository(self, cli, write):
        git("init", "-q")
        write("data/rates.csv", "euro,1\n" * 20)
        write("AGENTS.md", "Prices follow `data/rates.csv` closely.\n")
        commit()

    @pytest.mark.parametrize("is_committed", [True, False])
    def test_a_file_deleted_under_a_prompt_is_missing(self, cli, is_committed):
        assert cli("check", ".").out == ""
        git("rm", "-q", "data/rates.csv")
        if is_committed:
            commit()
        assert "'data/rates.csv' does not exist. It was deleted" in cli("check", ".").out

    def test_a_prompt_that_names_it_only_afterwards_may_know(self, cli, write):
        write("AGENTS.md", "Be brief.\n")
        commit()
        git("rm", "-q", "data/rates.csv")
        write("AGENTS.md", "The service took over from `data/rates.csv`.\n")
        commit()
        assert cli("check", ".").out == ""

    def test_a_file_renamed_twice_is_fixed(self, cli):
        git("mv", "data", "tables")
        commit()
        git("mv", "tables/rates.csv", "tables/prices.csv")
        commit()
        assert "renamed to 'tables/prices.csv'" in cli("check", ".").out
        assert cli("check", ".", "--fix").out == ""
        assert Path("AGENTS.md").read_text() == "Prices follow `tables/prices.csv` closely.\n"

    def test_a_shallow_clone_still_gets_the_rest(self, cli, write, tmp_path):
        write("scripts/build.sh", "make\n")
        write("AGENTS.md", "Run `scripts/lint.sh`.\n")
        commit()
        git("clone", "-q", "--depth=1", tmp_path.as_uri(), "shallow")
        assert "'scripts/lint.sh' does not exist" in cli("check", "shallow").out


TASKS = {
    "package.json": json.dumps({"name": "shop", "scripts": {"test:bundle": "vitest"}}),
    "web/package.json": json.dumps({"name": "@shop/web", "scripts": {"dev": "vite"}}),
    "pnpm-lock.yaml": "",
    "Makefile": "CC := gcc\nbuild lint: deps\n\ttrue\ndocs-%:\n\ttrue\n",
    "justfile": "alias t := typecheck\ntypecheck target='.':\n    mypy .\n",
    "pyproject.toml": "[tool.poe.tasks]\nserve = 'uvicorn app'\n",
    "uv.lock": "",
}


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Run `pnpm run test:cache`.", "test:cache"),
        ("Run `pnpm test:cache`.", "test:cache"),
        ("Run `pnpm --filter @shop/web run test:bundle`.", "test:bundle"),
        ("Run `just type-check`.", "Did you mean 'typecheck'?"),
        ("```sh\nmake build && make stubs\n```", "stubs"),
        ("Run `uv run poe start`.", "start"),
        ("Run `npm install` first.", "pnpm-lock.yaml"),
        ("Run `poetry install` first.", "uv.lock"),
        ("Run `pnpm run dev`, `pnpm vitest`, `pnpm install` and `pnpm test:bundle`.", None),
        ("Run `make lint`, `make docs-html`, `just t`, `just typecheck` and `poe serve`.", None),
        ("Never run `npm install`.", None),
        ("Users run `npm install shop`.", None),
        ("Run `pnpm run test:<part>`.", None),
        ("Be careful, and\nmake sure that it works. Then\njust stop.", None),
    ],
)
def test_a_command_is_set_against_the_projects_tasks(found, text, word):
    problems = found(TASKS | {"CLAUDE.md": f"{text}\n"}, "stale-command")
    assert [word in problem.message for problem in problems] == [True] * bool(word)


def test_a_packages_instructions_mean_its_own_scripts(found):
    api = {"api/package.json": '{"scripts": {"up": "x"}}', "api/AGENTS.md": "Run `pnpm run dev`."}
    assert named(found(TASKS | api, "stale-command")) == ["dev"]


@pytest.mark.parametrize("manifest", ["{broken", "[]", '{"scripts": 3}'])
def test_a_manifest_that_cannot_be_read_proves_nothing(found, manifest):
    assert found({"package.json": manifest, "CLAUDE.md": "Run `npm run lint`."}) == []


@pytest.mark.parametrize(
    ("text", "count"), [("Run `pnpm run test:cache`.", 1), ("Run `pnpm run build`.", 0)]
)
def test_a_skill_may_name_the_scripts_that_most_projects_have(found, text, count):
    assert len(found(TASKS | {".claude/skills/s/SKILL.md": HEADER + text})) == count


def test_a_file_that_lies_elsewhere_is_not_one_to_be_made(found):
    order = "Run the `scripts/stamp.sh` script to generate the header."
    files = {"hack/stamp.sh": "", "scripts/build.sh": "", ".claude/commands/s.md": order}
    assert named(found(files, "missing-file")) == ["scripts/stamp.sh"]


def test_a_deleted_program_is_missing_also_in_a_prompt_written_later(found, write):
    git("init", "-q")
    write("src/app/route.ts", "export const route = 1\n")
    commit()
    git("rm", "-q", "src/app/route.ts")
    commit()
    audit = {".claude/commands/s.md": "Audit the handlers of `src/app/route.ts` with care."}
    assert named(found(SOURCES | audit, "missing-file")) == ["src/app/route.ts"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Start from [the sample](compose.example.yml).", "compose.example.yml"),
        ("Each port is defined in the `src/app/ports` directory.", "src/app/ports"),
    ],
)
def test_a_sample_file_and_a_folder_without_its_slash_are_paths(found, text, name):
    files = {"src/app/main.py": "", "CLAUDE.md": text}
    assert named(found(files, "missing-file")) == [name]


@pytest.mark.parametrize(
    "files",
    [
        {"Makefile": "test:\n", "CLAUDE.md": "Run `make -C ../tides setup`."},
        {"justfile": 'mod dev "tools/dev.just"\ntest:\n', "CLAUDE.md": "Run `just dev profile`."},
        {
            "justfile": "import 'a/deps.justfile'\ntest:\n",
            "a/deps.justfile": "bump:\n",
            "CLAUDE.md": "Run `just bump`.",
        },
        {
            "justfile": "import 'tasks'\ntest:\n",
            "tasks": "bump:\n",
            "CLAUDE.md": "Run `just bump`.",
        },
        {"Makefile": "test:\n", "app-template/AGENTS.md": "Run `make serve`."},
        {"DESIGN.md": "---\nname: Port\ndescription: A look.\ncolors: {sea: blue}\n---\nYou see."},
        {"wiki/agents/overview.md": "---\ntitle: Agents\ndescription: How they wake.\n---\nText."},
        {"docs/agents/new.md": "# A new agent\n\n---\nname: scout\ndescription: Finds.\n---\n"},
        {"contrib/skill/SKILL.md": "---\nname: tides\ndescription: Tells tides.\n---\nTell."},
        {
            ".claude/agents/tide_table.md": "---\nname: tide_table\ndescription: Tides.\n---\nTell.",
            ".claude/commands/s.md": "Then run `tide-table configure` once.",
        },
    ],
)
def test_what_only_looks_like_a_fault_is_left_alone(found, files):
    problems = found({"AGENTS.md": "Be brief.\n", **files})
    assert [problem for problem in problems if problem.rule != "bad-host-name"] == []
    assert not any("SKILL" in problem.path for problem in problems)


def test_junies_guidelines_are_a_rule_file(found):
    files = {".junie/guidelines.md": "Follow [the map](../docs/map.md)."}
    assert named(found(files, "missing-file")) == ["../docs/map.md"]


def test_folders_that_are_listed_under_an_ignored_one_are_made_on_each_machine(found):
    text = "State lives under `data/`:\n- `learning/` - preferences\n"
    assert named(found({"CLAUDE.md": text, "src/a.py": ""}, "missing-file")).count("learning/")
    assert found({".gitignore": "data/\n"}, "missing-file") == []


def test_the_pages_of_a_projects_skill_are_set_against_the_repository(found):
    files = {
        ".claude/skills/s/SKILL.md": f"{HEADER}See [the map](references/map.md).",
        ".claude/skills/s/references/map.md": f"{MAP}\nRun `pnpm run test:cache`.\n",
        ".claude/skills/s/references/unread.md": MAP,
    }
    problems = found(SOURCES | TASKS | files)
    assert {Path(problem.path).name for problem in problems} == {"map.md"}
    assert [problem.rule for problem in problems] == [*["missing-file"] * 3, "stale-command"]


@pytest.mark.parametrize(
    ("text", "dead"),
    [
        ("The tools, in `src/tools/`, come first.", ["src/tools/"]),
        ("The tools, in `src/plugins/`, are yet to come.", []),
        ("```sh\n./start_all.sh\n```", ["./start_all.sh"]),
    ],
)
def test_a_folder_that_has_moved_and_a_script_that_is_run_are_dead(found, text, dead):
    files = {"src/app/tools/a.py": "", "AGENTS.md": f"{text}\n"}
    assert named(found(files, "missing-file")) == dead


@pytest.mark.parametrize(
    "files",
    [
        {"poetry.lock": "", "AGENTS.md": "Start it with `uv run server`."},
        {"pnpm-lock.yaml": "", "AGENTS.md": "Then run `cd demo && npm install`."},
        {"pnpm-lock.yaml": "", ".claude/commands/s.md": "Run `pnpm install` or `yarn install`."},
    ],
)
def test_another_package_manager_may_be_meant(found, files):
    assert found(files, "stale-command") == []


def test_a_plugins_agent_may_be_called_by_its_folder_too(found):
    files = {
        ".claude-plugin/plugin.json": '{"name": "sea"}',
        "agents/deep/diver.md": "---\nname: diver\ndescription: Dives.\n---\nDive.\n",
        "commands/go.md": "Use the `sea:deep:diver` agent. Then use the `sea:deep:pilot` agent.",
    }
    assert named(found(files, "unknown-agent")) == ["sea:deep:pilot"]


def test_an_odd_ignore_pattern_gives_no_warning_of_pythons(cli, write):
    write(".gitignore", "[[a]b\n")
    write("AGENTS.md", "See [it](docs/gone.md).\n")
    assert "nested set" not in cli("check", ".").err


def test_a_file_is_not_suggested_for_a_folder(found):
    (problem,) = found({"CLAUDE.md": "See [it](docs/deployment/).", "docs/DEPLOYMENT.md": "Go."})
    assert problem.message == "'docs/deployment/' does not exist. Add it, or mend the path."


@pytest.mark.parametrize(
    ("text", "rules"), [("You are the builder.", ["missing-host-key"]), ("Shared notes.", [])]
)
def test_a_prompt_with_no_front_matter_among_agents_is_not_loaded(found, text, rules):
    problems = found({".claude/agents/builder.md": f"# Builder\n\n{text}\n", "CLAUDE.md": "Hi.\n"})
    assert [(p.rule, p.severity) for p in problems] == [(rule, "warning") for rule in rules]


def test_servers_in_a_file_that_claude_code_does_not_read_are_reported(found):
    (problem,) = found({".claude/mcp.json": '{"mcpServers": {"a": {"command": "a"}}}'})
    assert "Move it to .mcp.json at the root" in problem.message


@pytest.mark.parametrize(
    ("text", "dead"),
    [
        ("Read `src/models/*.ts` first.", ["src/models/"]),
        ("Read `src/app/*.ts` first.", []),
        ("Existing carts are in `src/app/cart.ts`.", ["src/app/cart.ts"]),
        ("If it exists, read `src/app/cart.ts`.", []),
        ("Read `src/app/ComponentName.tsx` first.", []),
        ("Read `src/app/getUserName.ts` first.", ["src/app/getUserName.ts"]),
    ],
)
def test_patterns_placeholders_and_files_that_may_be_absent(found, text, dead):
    assert named(found(SOURCES | {"AGENTS.md": f"{text}\n"}, "missing-file")) == dead


@pytest.mark.parametrize(("home", "dead"), [("web", ["lib/log.ts"]), ("sdk/app", [])])
def test_another_packages_file_does_not_stand_in_for_a_lost_one(found, write, home, dead):
    git("init", "-q")
    write("sdk/AGENTS.md", "Logging is set up by `lib/log.ts`.\n")
    write("sdk/lib/log.ts", "export {}\n")
    write(f"{home}/lib/log.ts", "export const level = 1\n")
    commit()
    git("rm", "-q", "sdk/lib/log.ts")
    commit()
    assert named(found({}, "missing-file")) == dead


@pytest.mark.parametrize(("start", "count"), [("Read @AGENTS.md first.", 0), ("Be brief.", 1)])
def test_punctuation_after_an_import_is_harmless_beside_a_proper_one(found, start, count):
    files = {"CLAUDE.md": f"{start} All is in @AGENTS.md.\n", "AGENTS.md": "Be kind.\n"}
    assert len(found(files, "missing-file")) == count
