"""Defects beside sound sentences that differ from them by a word or two."""

import pytest

PROJECT = {
    ".claude/agents/tester.md": "---\nname: tester\ndescription: Runs tests.\n---\nGo.\n",
    ".claude/commands/deploy.md": "Deploy it.\n",
    ".claude/skills/maps/SKILL.md": "---\nname: charts\ndescription: Draws.\n---\nDraw.\n",
    "docs/testing.md": "How to test.\n",
}
TABLE = "| Need | {} |\n|---|---|\n| Tests | `tester` |\n| Search | Explore |\n| Data | {} |"
# In two parts, so that no scanner takes this file for a leak.
PASSWORD = "Vq7mZp" + "2Lx9Rt"


@pytest.mark.parametrize(
    ("rule", "defect", "sound"),
    [
        ("needs-tool", "Verify the fix with `npm ci`.", "Verify the image installs with `npm ci`."),
        (
            "needs-tool",
            "Check the test results with `npm test`.",
            "Check the Dockerfile installs dependencies with `npm ci`.",
        ),
        (
            "needs-tool",
            "List files changed with `git diff`.",
            "Identify tests skipped with `pytest -k`.",
        ),
        ("needs-tool", "Use `git log` in your terminal.", "Use `git log` in your suggestions."),
        ("needs-tool", "Execute the benchmark suite.", "Execute the plan."),
        (
            "needs-tool",
            "Validate the result:\n```bash\nnpx tsc\n```",
            "Check that the script starts with:\n```bash\nset -e\n```",
        ),
        (
            "needs-tool",
            "Scan for leaks:\n```bash\ngitleaks detect\n```",
            "Scan for lines like these:\n```bash\nrm -rf $DIR\n```",
        ),
        ("unknown-agent", "Use the `auditor` agent.", "Use the `datadog` agent for metrics."),
        ("unknown-agent", "Use the `docs` agent to explain it.", "Run the `ssh` agent first."),
        (
            "unknown-agent",
            TABLE.format("Delegate to", "@data-validator"),
            TABLE.format("Library", "`pandas`"),
        ),
        (
            "unknown-agent",
            TABLE.format("Agent", "`etl`"),
            "| Agent | Port |\n|---|---|\n| `datadog` | 8125 |\n| `tester` | 80 |",
        ),
        (
            "unknown-skill",
            "Use the `deploy` skill, then the `announce` skill.",
            "Use the `deploy` skill, then the `charts` skill.",
        ),
        ("unknown-skill", "Use the `deep-review` skill.", "Use the `deep-review` skill set."),
        (
            "missing-file",
            "Compare it against the checklist in `docs/review.md`.",
            "Compare it against the checklist in `docs/testing.md`.",
        ),
        (
            "contradiction",
            "Always add types to every function.\n\nNever add types to functions.",
            "Always add types to functions.\n\nNever add types to every function.",
        ),
        (
            "unclosed-fence",
            "# A\n\n```js\na()\n```\n\n# B\n\n```js\na()\n\nBad:\n```js\nb()\n```",
            "# A\n\n```js\na()\n```\n\nBad:\n```js\nb()\n```",
        ),
        ("secret", f"Use postgres://app:{PASSWORD}@db/app.", "Use postgres://app:postgres16@db/a."),
    ],
)
def test_a_defect_is_told_from_its_look_alike(found, agent, rule, defect, sound):
    assert len(found(PROJECT | agent(defect, "tools: Read"), rule)) == 1
    assert found(agent(sound, "tools: Read"), rule) == []


@pytest.mark.parametrize(
    ("body", "is_a_claim"),
    [
        ("Provide constructive feedback without making direct changes.", True),
        ("Review it without modifying files.", True),
        ("Review it without modifying files. Then fix the bugs.", False),
        ("1. Review it without modifying files.\n2. Bump the version.", False),
        ("If asked, review it without modifying files.", False),
        ("Refactor without making changes to behaviour.", False),
        ("Do not make any changes. Wait for approval, then apply the patch.", False),
    ],
)
def test_looking_without_changing_is_a_claim_unless_work_follows(found, agent, body, is_a_claim):
    assert len(found(agent(body), "excess-tool")) == is_a_claim


@pytest.mark.parametrize(("name", "count"), [("testing", 0), ("gone", 1)])
def test_copilots_file_reference_may_start_from_its_own_folder(found, name, count):
    files = {".github/prompts/ship.prompt.md": f"Mind #file:../../docs/{name}.md too.\n"}
    assert len(found(PROJECT | files, "missing-file")) == count
