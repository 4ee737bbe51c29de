"""A prompt's orders and claims, set against the tools that its agent has."""

import pytest
from inline_snapshot import snapshot

READER = "tools: Read, Grep, Glob"

ORDERS = [
    "Save the findings with the Write tool.",
    "Use Bash to list the commits.",
    "Use the `WebFetch` tool for each link.",
    "When in doubt, use WebSearch.",
    "Mark the task as done via TaskUpdate.",
    "Call `mcp__tides__lookup` before you answer.",
    "Look up each library with the Context7 MCP server.",
    "Use the Playwright MCP tools to open the page.",
    "Use Tides MCP `list_ports` to see the harbours.",
    "Use `tide_at`, `tide_range`, and `port_list` MCP tools for each question.",
    "Use tidepack MCP to see what was built.",
    'Look for the symptom first:\n\n```\nSkill("tides:memory")\n```',
    "You have access to the Bash tool.",
    "You MUST use the Edit tool to apply each fix.",
    "Track your steps with TodoWrite.",
    "Always ask before you go on, using the AskUserQuestion tool.",
    "Ask the user with AskUserQuestion which they want.",
    "Use AskUserQuestion to ask the user which they want.",
    "## Available tools\n\n- **Bash**: runs the checks\n- **Read**: opens files",
    "1. Run `git diff` to see the changes.",
    "When invoked:\n1. Run git diff to see recent changes\n2. Review them",
    "Start by running `git log --oneline`.",
    "Review the output of `git diff --staged`.",
    "Check `git status` first.",
    "Run the tests.",
    "2. **Fallback**: Use WebFetch to get the page.",
    "Use\u00a0WebSearch.",
    "Run tests to verify the fix.",
    "Execute the test suite and report each failure.",
    "After each change, and before you say that the work is done and ready, you must run\n`npm test` again.",
    "- **Verify**: run `cargo clippy`",
    "Run the checks:\n\n```bash\n# All of them\nmake lint\n```",
    "Gather the history:\n\n```bash\ngit log -5\n```",
    "<steps>\nRun `pytest -q`.\n</steps>",
    "Commit your changes when you are done.",
    "See which files changed, then run `npm test`.",
    "The first thing to do:\n- Run `git diff`",
    "Write your report to `reports/audit.md`.",
    "Save the plan as docs/plan.md.",
    "Create a file named `NOTES.md`.",
    "Update the CHANGELOG.md with each fix.",
    "Write the results to a file.",
    "Your report must be saved to `out/report.md`.",
    "Edit the files directly.",
    "Fix each fault directly in the source files.",
    "Fetch the page at https://tides.example/today.",
    "Search the web for the current version.",
    "Spawn a sub-agent for each module.",
    "Delegate the tests to the `tester` agent.",
    "Use the Task tool to launch the others.",
    "Begin by executing `pytest -x`.",
    "Your first step is to run `npm audit`.",
    "You are responsible for running the test suite after each change.",
    "Run `mix test` to confirm.",
    "Run the failing test to reproduce the bug.",
    "Install the dependencies with `npm ci`.",
    "Verify your fix by running the tests.",
    "Look at the output of `git blame` for each line.",
    "Run these commands:\n\n- `npm run lint`\n- `npm test`",
    "First, run:\n\n```\ngit diff HEAD~1\n```",
    "### Step 1: Run the tests\n\n```bash\nnpm test\n```",
    "Create a new branch and push it to origin.",
    "Apply the fixes directly.",
    "Fix any issues you find by editing the files.",
    "Add a new entry to `CHANGELOG.md` under Unreleased.",
    "Save the output to docs/reviews/.",
    "Store your findings in `findings.json`.",
    "Look up the latest CVEs online.",
    "Visit https://status.example.com and report.",
    "Delegate implementation to the backend-developer agent.",
    "Use the code-reviewer agent to check your work.",
    "Prefer the Edit tool for changes.",
    "You have the Bash tool for running tests.",
    "Before finishing you need to run `npm run build`.",
    "Make sure you run `npm test`.",
    "Don't forget to run `npm test`.",
    "Output: nine files in `quality/`.",
]
NO_ORDERS = [
    "Run `/tidy-notes` first.",
    "Use an MCP server for what it does best.",
    "Never use the Write tool.",
    "Do not run `git push`.",
    "You must not:\n- run `npm install`\n- use Bash",
    "## Example\n\nRun `pytest` and read the failures.",
    "<example>\nuser: Run `npm test`.\n</example>",
    "```markdown\nRun `npm test` before you commit.\n```",
    "> Run `git diff` first.",
    "Tell the user to run `npm install`.",
    "Suggest that they run `make lint`.",
    "Recommend running `npm audit`.",
    "The developer will run `pytest` afterwards.",
    "The pipeline runs `npm test` on each push.",
    "Review scripts written in Bash.",
    "Write portable scripts with Bash.",
    "You are an expert in Bash and PowerShell.",
    "Flag any agent that lists the Write tool.",
    "Check that the hooks use the Bash tool safely.",
    "Check that `npm test` is in the README.",
    "If it is available, use WebSearch.",
    "Use Grep or Bash to find the callers.",
    "Use `grep -rn TODO` to find the notes.",
    "Write a short summary in your reply.",
    "Write clear, concise comments.",
    "Did they run `git diff`?",
    "Use read tools first.",
    "After a large change, spawn this agent.",
    "Use WebFetch, and fall back on what you know.",
    "Use the right tool for the job.",
    "Use `useMemo` for costly values.",
    "Use `mcp__server_name__tool` for a server's tool.",
    "- **In Codex:** use the Task tool.",
    "You cannot run commands. Run `npm test` is what you tell them.",
    "Your caller will save your answer to `out/report.md`.",
    "## Output format\n\n- Run `npm test` to confirm",
    "Run through the checklist below.",
    "Create a plan for the migration.",
    "Describe how to install, build and run the tests.",
    "Identify which jobs build images and run the tests.",
    "Ask the orchestrator to run `npm test` and update `plan.md`.",
    "Users typically:\n1. Run `npm install`",
    "Draft instructions for the on-call engineer:\n1. Run `kubectl get pods`",
    "Prefer Bash for portability.",
    "Fix the bugs directly related to it, in your answer.",
    "Store secrets in `.env`, never in code.",
    "Put shared types in `types.ts`.",
    "- [ ] Tests pass with `npm test`",
    "Users install it like this:\n\n```bash\nnpm install\n```",
    "You review CI pipelines. A good pipeline should:\n- Run `npm test` on each push\n- Save results to `junit.xml`",
    "Check that the workflow does the following:\n1. Run `npm ci`\n2. Run `npm test`",
    "The deploy script has three steps:\n1. Run `terraform plan`\n2. Write the plan to `plan.json`",
    "## Next steps for the developer\n\n- Run `npm test`",
    "## Best practices\n\n- Run tests before every commit\n- Use `git rebase` to keep history linear",
    "Your plan should include steps like:\n1. Create `src/auth.ts`\n2. Run `npm test`",
    "If the lockfile is stale, reply: Run `npm install` and try again.",
    "Write a review of the changes in `package.json`.",
    "Output the list of dependencies declared in `package.json`.",
    "Export formats are listed in `formats.md`.",
    "Run the tests mentally and predict the outcome.",
    "Identify scripts that fetch with `curl -k`.",
    "Use `git diff` output provided by the caller.",
    "Use Bash for all code samples.",
    "Search the web app for unused routes.",
    "Invoke the agent's reasoning step by step.",
    "| Error | Fix |\n|---|---|\n| ENOENT | Run `npm install` |",
    "Actions that need human approval:\n- Run `terraform apply`",
    "You are unable to:\n- Run `npm test`",
]


@pytest.mark.parametrize("body", ORDERS)
def test_an_order_that_no_tool_can_follow_is_found(found, agent, body):
    assert len(found(agent(body, READER), "needs-tool")) == 1


@pytest.mark.parametrize("body", NO_ORDERS)
def test_what_is_no_order_needs_no_tool(found, agent, body):
    assert found(agent(body, READER), "needs-tool") == []


def test_an_agent_with_every_tool_lacks_only_those_that_its_host_withholds(found, agent):
    problems = found(agent("\n\n".join(ORDERS)), "needs-tool")
    assert [problem.message for problem in problems] == [
        "This calls for AskUserQuestion, which a sub-agent never gets. Leave that to its caller."
    ]


@pytest.mark.parametrize(
    ("host", "keys", "body", "is_lacking"),
    [
        ("claude", "tools: Read, Bash", "Write your report to `audit.md`.", False),
        ("claude", "tools: Read, Edit", "Use the Write tool.", True),
        ("claude", "tools: Read, Task", "Run the tests through a sub-agent.", False),
        ("claude", "tools: Read, Task", "Use the Agent tool.", False),
        ("claude", "tools: Read, mcp__tides", "Call `mcp__tides__lookup`.", False),
        ("claude", "tools: mcp__tides__lookup", "Call the `lookup` tool.", False),
        ("claude", "tools: Read\nmemory: project", "Use the Write tool.", False),
        ("claude", "disallowedTools: Bash", "Run `pytest`.", True),
        ("claude", "tools: Grep, Bash", "Use the Read tool.", True),
        ("claude", "tools: WebFetch", "Read `README.md` first.", True),
        ("copilot", "tools: [read]", "Use #tool:edit/editFiles to fix it.", True),
        ("copilot", "tools: [read, web]", "Use #githubRepo to compare.", False),
        ("copilot", "tools: [read, execute]", "Use the tool `#tide-tables` for the times.", True),
        ("copilot", "tools: [read, search/changes]", "Review the output of `git diff`.", False),
        ("copilot", "tools: [read, 'github/*']", "Run `gh pr view`.", False),
        ("copilot", "tools: [read]", "Open a pull request when you are done.", True),
        ("copilot", "tools: [read, 'github/*']", "Open a pull request when you are done.", False),
        ("copilot", "tools: [execute/testFailure]", "Run `npm run build`.", True),
        ("gemini", "tools: [read_file]", "Call `run_shell_command` to build.", True),
        ("opencode", "permission: {bash: deny}", "Run `go test ./...`.", True),
        ("opencode", "permission: {bash: ask}", "Run `go test ./...`.", False),
    ],
)
def test_the_tools_are_those_that_the_host_gives(found, agent, host, keys, body, is_lacking):
    assert bool(found(agent(body, keys, host), "needs-tool")) == is_lacking


def test_a_finding_marks_the_statement_and_gives_the_line_to_write(found, agent):
    (problem,) = found(agent("# Job\n\nBe brief. Run `git diff`. Run `git log`.", READER))
    assert (problem.line, problem.column, problem.end) == (8, 11, (8, 26))
    assert problem.message == snapshot(
        'This says "Run `git diff`", but the agent cannot run a command. Write `tools: Read, Grep, Glob, Bash`, or drop the order.'
    )


def test_an_order_in_included_text_is_reported_where_it_stands(found):
    files = {
        "agents/scout.yaml": "name: scout\ntools: [read]\ninclude: [../house.md]\n",
        "house.md": "Be brief.\n\nRun `make lint` before you answer.\n",
    }
    assert [(p.rule, p.path, p.line) for p in found(files)] == [("needs-tool", "house.md", 3)]


def test_a_descriptors_own_function_is_a_tool(found):
    text = "name: clerk\ntools: []\nfunctions: [{{name: find_order, description: Finds.}}]\n"
    text += "briefing: Call the `{}` tool first.\n"
    assert found({"clerk.yaml": text.format("find_order")}) == []
    assert [p.rule for p in found({"clerk.yaml": text.format("send_refund")})] == ["needs-tool"]


CLAIMS = [
    "You are read-only.",
    "You are a read-only code reviewer.",
    "This is a read-only agent.",
    "You operate in READ-ONLY mode.",
    "Never modify any file.",
    "Do NOT create, edit or delete files.",
    "You do not make changes to the code.",
    "Don't make any code edits, just offer advice.",
    "IMPORTANT: Do not modify code or comments directly.",
    "You never write or edit code.",
    "Report what you find; never edit files yourself.",
    "You are not allowed to modify files.",
    "## You must not\n\n- Guess\n- Modify any files",
    "Never run shell commands.",
    "You have read-only access to the repository.",
    "Your role is read-only.",
    "Do not modify any files in the repository.",
    "Never modify source files.",
    "Do not make any changes.",
    "Make no changes to any file.",
    "Under no circumstances should you modify files.",
    "You are strictly prohibited from modifying any files.",
    "Never use the Edit or Write tools.",
    "Do not use Bash.",
    "Analysis only - do not edit.",
    "Stay read-only.",
]
NO_CLAIMS = [
    "Use read-only queries.",
    "The mirror is read-only.",
    "Prefer read-only properties.",
    "Never modify files outside `src/`.",
    "Never modify test files.",
    "Generated files are for reading only - do not edit.",
    "If it is current, stop.\nDo not make any changes.",
    "Status values:\n- No file changes.",
    "Do not edit files without asking.",
    "Never modify any file. Save your report to `audit.md`.",
    "## Phase 1\n\nDo not modify any files.",
    "In a dry run, do not modify any files.",
    "If there is nothing to fix, do not modify any files.",
    "## Example\n\nYou are read-only.",
    "Reviewers never modify files.",
    "Do not change code that you have not read.",
    "Do not modify the code. Write the tests in a new file.",
    "Do not make changes to the public API.",
    "You are a test engineer. Never modify source files.",
    "Never use Bash; write POSIX sh.",
    "Refactor the module for clarity. If it is already clean, say so. Do not modify any files.",
    "You are a migration engineer. Rewrite the imports.\n\n## Dry run\n\nDo not modify any files.",
    "You fix bugs.\n\n## Planning\n\nDo not edit files.\n\n## Implementation\n\nImplement the fix and add tests.",
    "Fix lint errors in place.\n\n### vendor/\n\nRead-only.",
    "Implement the feature.\n\nFor generated code:\n- Never edit files directly",
    "You are a technical writer. Improve the README and the guides. Do not modify source code.",
    "Add docstrings to every public function. Do not change the code.",
    "Fix the failing tests.\n\n`dist/` is generated. Never edit files directly.",
    "Update the docs. Never use Write to overwrite an existing file.",
    "Implement it. Do not use Bash to read files.",
]


@pytest.mark.parametrize("body", CLAIMS)
def test_a_claim_that_the_tools_belie_is_found(found, agent, body):
    assert len(found(agent(body), "excess-tool")) == 1
    assert found(agent(body, READER), "excess-tool") == []


@pytest.mark.parametrize("body", NO_CLAIMS)
def test_a_ban_with_a_scope_or_an_exception_is_no_claim(found, agent, body):
    assert found(agent(body), "excess-tool") == []


def test_an_excess_is_reported_with_the_list_that_mends_it(found, agent):
    (problem,) = found(agent("Never modify any file.", "tools: Read, Edit, Write, Bash"))
    assert problem.message == snapshot(
        "This says that the agent never edits, but it has edit and write. Write `tools: Read, Bash`."
    )


def test_a_description_can_make_the_claim(found):
    text = "---\nname: scout\ndescription: Read-only reviewer of diffs.\n---\nReview it.\n"
    (problem,) = found({".claude/agents/scout.md": text})
    assert (problem.rule, problem.line) == ("excess-tool", 3)


@pytest.mark.parametrize(
    ("host", "keys", "key"),
    [
        ("opencode", "tools: {bash: false}", "tools"),
        ("opencode", "permission: {bash: deny}", "permission"),
        ("claude", "disallowedTools: Bash", "disallowedTools"),
    ],
)
def test_the_fix_names_the_key_that_denies_the_tool(found, agent, host, keys, key):
    (problem,) = found(agent("Run `npm test`.", keys, host), "needs-tool")
    assert f" in `{key}`" in problem.message


def test_memory_gives_a_read_only_agent_a_way_to_write(found, agent):
    (problem,) = found(agent("Never modify any file.", f"{READER}\nmemory: project"))
    assert problem.rule == "excess-tool"
    assert "`memory` grants Write" in problem.message


def test_one_doubtful_sentence_among_hundreds_raises_nothing(found, agent):
    doubtful, rest = "Fix the bugs.", "".join(f"\n- Tide {n} is high." for n in range(400))
    assert found(agent(doubtful, READER), "needs-tool")
    assert not found(agent(doubtful + rest, READER), "needs-tool")
    assert found(agent("Run `npm test` first." + rest, READER), "needs-tool")


def test_a_comment_says_that_a_sentence_is_no_order(found, agent):
    assert found(agent("<!-- eidos: no rule -->\nRun `npm test`.", READER)) == []


@pytest.mark.parametrize(("name", "count"), [("show_map", 0), ("draw_plan", 2)])
def test_an_agent_with_functions_and_no_list_of_tools_has_only_those(found, name, count):
    text = f"name: seats\nfunctions: [{{name: show_map, description: Shows.}}]\nbriefing: To show seats, call `{name}`."
    text += f" Always use the `{name}s` tool for aisles.\n"
    assert len(found({"seats.yaml": text}, "needs-tool")) == count


@pytest.mark.parametrize(
    ("tool", "body", "is_lacking"),
    [
        ("mcp__tides__get_high", "Use the `mcp__tides__get_*` tools.", False),
        ("mcp__tides__get_high", "Use the `mcp__tides__set_*` tools.", True),
        ("Grep", "Look it up:\n\n```\nmcp__tides__lookup port=Dover\n```", True),
        ("Grep", "Use the Storybook MCP at `http://localhost:6006` to see each part.", True),
    ],
)
def test_a_servers_tools_are_called_in_many_ways(found, agent, tool, body, is_lacking):
    assert bool(found(agent(body, f"tools: Read, {tool}"), "needs-tool")) == is_lacking


def test_an_agent_that_keeps_off_the_code_may_hold_write_for_its_report(found, agent):
    assert found(agent("Never modify source files.", f"{READER}, Write")) == []
    assert found(agent("Never modify source files.", f"{READER}, Write, Edit"))
