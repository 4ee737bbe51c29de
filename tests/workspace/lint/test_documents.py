"""Skills, commands, rule files and AGENTS.md, each under its own format's rules."""

import os

import pytest

SKILL = ".agents/skills/tides/SKILL.md"
CLAUDES = ".claude/skills/tides/SKILL.md"
NAMED = "name: tides\ndescription: Tide times."


def page(header, body="Look them up."):
    return f"---\n{header}\n---\n{body}\n"


@pytest.mark.parametrize(
    ("path", "text", "rule", "words"),
    [
        (SKILL, page("name: tides"), "missing-host-key", "description is missing"),
        (SKILL, page("description: Times."), "missing-host-key", "`name: tides`"),
        (SKILL, page("name: Tide_Times\ndescription: Times."), "bad-host-name", "'tides'"),
        (SKILL, page("name: moon\ndescription: Times."), "bad-host-name", "folder"),
        (SKILL, page(f"name: tides\ndescription: {'x' * 1025}"), "bad-host-value", "1,024"),
        (SKILL, page(f"{NAMED}\nmetadata: 3"), "wrong-type", "mapping"),
        (SKILL, page(f"{NAMED}\nallowed_tools: Read"), "unknown-key", "'allowed-tools'"),
        (SKILL, page("name: tides\ndescription: Use when: asked"), "loose-front-matter", "quotes"),
        (SKILL.replace("SKILL", "skill"), page(NAMED), "bad-host-name", "SKILL.md"),
        (CLAUDES, page(f"{NAMED}\nagent: Explore"), "bad-host-value", "`context: fork`"),
        (CLAUDES, page(f"{NAMED}\ncontext: branch"), "bad-host-value", "fork"),
        (CLAUDES, page(f"{NAMED}\nallowed-tools: Read Shell"), "unknown-tool", "'Bash'"),
        (CLAUDES, page(f"{NAMED}\ncontext: fork\nagent: gone"), "unknown-agent", "'gone'"),
        (
            CLAUDES,
            page(f"{NAMED}\ndisable-model-invocation: true\nuser-invocable: false"),
            "bad-host-value",
            "nobody",
        ),
        (".claude/skills/tides.md", page(NAMED), "bad-host-name", "tides/SKILL.md"),
        (".github/instructions/a.md", page("applyTo: a"), "bad-host-name", "a.instructions.md"),
        (".claude/commands/ship.md", page("model: gpt-5"), "unknown-model", "gateway"),
        (".claude/rules/sql.md", page("globs: '*.sql'"), "unknown-key", "'paths'"),
        (".cursor/rules/sql.mdc", page("alwaysApply: always"), "bad-host-value", "true"),
        (".github/instructions/a.instructions.md", page("paths: a"), "unknown-key", "'applyTo'"),
        (".github/prompts/a.prompt.md", page("tools: [read]", "Run `npm test`."), "needs-tool", ""),
        (".gemini/commands/ship.toml", 'description = "Ships."\n', "missing-host-key", "prompt"),
        ("AGENTS.md", "Always use tabs.\n\nNever use tabs.\n", "contradiction", "line 1"),
        ("AGENTS.md", "Be brief.\n" * 3300, "never-loaded", "Codex"),
        ("api/CLAUDE.md", "```sh\nmake\n\nNever push to main.\n", "unclosed-fence", "3 lines"),
    ],
    ids=lambda value: value[:30],
)
def test_a_fault_in_a_document_is_found(found, path, text, rule, words):
    (problem,) = found({path: text})
    assert (problem.path, problem.rule) == (os.path.normpath(path), rule)
    assert words in problem.message


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (SKILL, page(f"{NAMED}\nversion: 2\nmetadata: {{owner: harbour}}")),
        (CLAUDES, page("description: Times.\nargument-hint: [port] [day]\nmodel: haiku")),
        (CLAUDES, page(f"{NAMED}\nallowed-tools: Read Bash(git log:*)", "Use the Write tool.")),
        (".claude/commands/ship.md", "Ship $ARGUMENTS.\n"),
        (".cursor/rules/sql.mdc", page("description:\nglobs: *.sql\nalwaysApply: false")),
        (".github/prompts/ship.prompt.md", page("agent: agent\ndescription: Ships.")),
        (".github/prompts/ship.prompt.md", page("agent: ask")),
        (".opencode/commands/ship.md", page("agent: build")),
        ("CLAUDE.md", ""),
    ],
    ids=lambda value: value[:30],
)
def test_a_sound_document_is_no_agent_and_has_no_finding(cli, found, path, text):
    assert found({path: text}) == []
    assert cli("check", path, "--strict").status == cli("check", "--strict").status == 0


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_document_reads_the_same_however_it_was_saved(cli, found, write, encoding):
    text = page("name: moon\ndescription: Times.", "Always use tabs. Never use tabs.")
    clean = [(p.rule, p.line, p.column) for p in found({SKILL: text})]
    write(SKILL, text.replace("\n", "\r\n").encode(encoding))
    assert [(p.rule, p.line, p.column) for p in found({})] == clean
    assert len(clean) == 2


def test_a_comment_silences_a_finding_in_a_document(found):
    header = "name: moon  # eidos: ignore bad-host-name\ndescription: Times."
    body = "Always use tabs.\n\n<!-- eidos: ignore contradiction -->\nNever use tabs."
    assert found({SKILL: page(header, body)}) == []


def test_two_names_of_one_file_give_its_findings_once(found, tmp_path):
    (tmp_path / "CLAUDE.md").symlink_to("AGENTS.md")
    assert [p.path for p in found({"AGENTS.md": "Always use tabs. Never use tabs."})] == [
        "AGENTS.md"
    ]


def test_a_confined_check_opens_no_document_outside_the_project(cli, found, tmp_path_factory):
    elsewhere = tmp_path_factory.mktemp("elsewhere") / "notes.md"
    elsewhere.write_text("Always use tabs. Never use tabs.")
    os.symlink(elsewhere, "AGENTS.md")
    problems = cli("check", ".", "--confine", "--json").json
    assert [(p["rule"], p["severity"]) for p in problems] == [("outside-project", "error")]


def test_documents_are_not_imported(cli, found, agent, tmp_path):
    assert found({CLAUDES: page(NAMED), "AGENTS.md": "Be brief.\n"} | agent("Go.")) == []
    assert cli("import").status == 0
    assert [path.name for path in (tmp_path / "agents").iterdir()] == ["scout.yaml"]
