from pathlib import Path

import pytest
from inline_snapshot import snapshot

import eidos

CLAUDE, COPILOT = Path(".claude/agents/a.md"), Path(".github/agents/a.agent.md")
DESCRIPTOR = Path("agents/a.yaml")
STRUCTURED = """\
# Ours.
name: a  # short
description: Old.
constraints:
- Never deploy.

# Keep this.
tools: {deny: [shell]}
briefing: |
  # Steps
  Look.
"""


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


@pytest.fixture
def two_hosts(write):
    write(
        CLAUDE,
        "---\nname: a\ndescription: D\n# why\ntools: Read, Bash\ncolor: red\n---\nOne.  \nTwo.",
    )
    write(COPILOT, "---\nname: Agent A\ndescription: D\ntools: [read, execute]\n---\nOne.  \nTwo.")


@pytest.fixture
def built(cli, write):
    """Builds a descriptor for two hosts, and gives the command that takes edits back."""
    write(DESCRIPTOR, STRUCTURED)
    write("eidos.toml", 'sources = ["agents"]\ntargets = ["claude", "copilot"]')
    assert cli("build").status == 0
    return lambda: cli("import", ".", "--update")


def test_equal_copies_become_one_tidy_descriptor_and_a_lost_comment_is_reported(two_hosts, cli):
    result = cli("import", ".")
    assert DESCRIPTOR.read_text() == snapshot("""\
id: a
name: Agent A
description: D
tools:
  allow: [read, shell]
hosts:
  claude:
    color: red
briefing: |
  One.  \n\
  Two.
""")
    assert Path("eidos.toml").read_text() == snapshot("""\
schema_version = 1
sources = ["agents"]
targets = ["claude", "copilot"]
""")
    assert ".claude/agents/a.md:4:1: warning[not-carried] The comment on line 4" in result.err


@pytest.mark.parametrize(("old", "new"), [("Two.", "Three."), ("execute", "edit")])
def test_copies_that_differ_are_qualified_and_keep_their_own_files(two_hosts, cli, old, new):
    edit(COPILOT, old, new)
    assert [row["agent_id"] for row in cli("import", ".", "--json").json] == [
        "a-claude",
        "a-copilot",
    ]
    assert list(eidos.load("agents/a-claude.yaml").tools.allow) == ["read", "shell"]
    assert [row["status"] for row in cli("build", "--json").json] == ["unchanged"] * 2
    paths = [row["path"] for row in cli("build", "--out", "new", "--json").json]
    assert paths == [f"new/{CLAUDE}", f"new/{COPILOT}"]
    assert cli("build", "--target", "claude").status == 0
    assert Path(".claude/agents/a-copilot.md").exists()


def test_a_later_agent_with_a_taken_id_is_qualified(two_hosts, cli, write):
    cli("import", ".")
    write(".gemini/agents/a.md", "---\nname: a\ndescription: Other\n---\nOther.")
    result = cli("import", ".", "--json")
    assert [row["agent_id"] for row in result.json if row["status"] == "written"] == ["a-gemini"]
    assert 'a-gemini = ["gemini"]' in Path("eidos.toml").read_text()


def test_a_first_import_leaves_settings_as_their_author_wrote_them(two_hosts, cli, write):
    settings = write("eidos.toml", 'targets = ["claude", "codex"]')
    assert "list them under `only`" in cli("import").err
    assert settings.read_text() == 'targets = ["claude", "codex"]'


@pytest.mark.parametrize("has_manifest", [True, False])
def test_a_plain_import_never_overwrites_a_descriptor(two_hosts, cli, has_manifest):
    cli("import", ".")
    before = DESCRIPTOR.read_text()
    edit(CLAUDE, "Two.", "Three.")
    if not has_manifest:
        Path(".eidos-manifest.json").unlink()
    result = cli("import", ".")
    assert (result.status, DESCRIPTOR.read_text(), "+  Three." in result.out) == (1, before, True)
    assert [path.name for path in Path("agents").iterdir()] == ["a.yaml"]


def test_one_bad_file_does_not_stop_an_import(two_hosts, cli, write):
    write(".claude/agents/bad.md", "---\nname: b\n")
    assert (cli("import", ".").status, DESCRIPTOR.exists()) == (1, True)


def test_an_edit_comes_back_and_the_rest_of_the_descriptor_stays(built, cli):
    edit(CLAUDE, "Look.", "Look twice.")
    edit(CLAUDE, '"Old."', '"New."\nmodel: opus')
    assert built().status == 0
    assert DESCRIPTOR.read_text() == snapshot("""\
# Ours.
name: a  # short
description: New.
constraints:
- Never deploy.

# Keep this.
tools: {deny: [shell]}
briefing: |
  # Steps
  Look twice.
hosts:
  claude:
    model: opus
""")
    assert [row["status"] for row in cli("build", "--json").json] == ["unchanged", "written"]
    assert "Look twice." in COPILOT.read_text()


def test_a_tool_taken_from_a_derived_list_is_denied(built, cli):
    edit(COPILOT, ', "todo"', "")
    assert built().status == 0
    assert eidos.load(DESCRIPTOR).tools.to_dict() == {"deny": ["shell", "todo"]}
    assert cli("build").status == 0


def test_edits_of_different_fields_on_the_two_sides_are_both_kept(built, cli):
    edit(CLAUDE, "Look.", "Look twice.")
    edit(DESCRIPTOR, "Old.", "New.")
    assert (built().status, cli("build").status) == (0, 0)
    assert all(words in CLAUDE.read_text() for words in ("New.", "Look twice."))


@pytest.mark.parametrize(
    "edits",
    [
        [(CLAUDE, "Never deploy.", "Deploy.")],
        [(CLAUDE, "Look.", "Mine."), (DESCRIPTOR, "Look.", "Ours.")],
        [(CLAUDE, "Look.", "Mine."), (COPILOT, "Look.", "Theirs.")],
        [(CLAUDE, 'name: "a"', 'name: "b"')],
    ],
    ids=["rendered text", "both sides", "two hosts", "renamed"],
)
def test_an_ambiguous_edit_is_shown_and_nothing_changes(built, cli, edits):
    for change in edits:
        edit(*change)
    before, result = DESCRIPTOR.read_text(), built()
    assert (result.status, DESCRIPTOR.read_text()) == (1, before)
    assert "+++ in the host's file" in result.out
    assert cli("build").status == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.yaml", "agents:\n  - briefing: Look.\n    name: a\n  - name: b\n"),
        ("a.json", '{"agents": [{"name": "a", "briefing": "Look."}, {"name": "b"}]}'),
        ("a.yaml", "agents:\n- name: a\n  include: house.md\n  briefing: Look.\n- name: b\n"),
    ],
)
def test_an_edit_reaches_its_own_agent_in_any_kind_of_file(cli, write, name, text):
    write("agents/house.md", "Shared.")
    path = write(f"agents/{name}", text)
    cli("build", "agents", "--target", "claude")
    edit(CLAUDE, "Look.", "One.\nTwo.")
    assert cli("import", ".", "--update").status == 0
    first, second = eidos.load_all(path)
    assert (first.briefing.removeprefix("Shared.\n\n"), second.briefing) == ("One.\nTwo.", None)
    assert "Shared." not in path.read_text()
    assert cli("build", "agents", "--target", "claude", "--check").status == 0


def test_an_edit_of_included_text_is_a_conflict(cli, write):
    write("agents/house.md", "Shared.")
    write(DESCRIPTOR, "name: a\ninclude: house.md\nbriefing: Look.")
    cli("build", "agents", "--target", "claude")
    edit(CLAUDE, "Shared.", "Changed.")
    assert cli("import", ".", "--update").status == 1


def test_a_crews_edit_and_its_new_agent_are_both_taken(cli, write):
    crew = write("config/agents.yaml", "a: {role: R, goal: Old., backstory: B}\n")
    cli("import", ".")
    crew.write_text("a: {role: R, goal: New., backstory: B}\nb: {role: S, goal: G, backstory: B}\n")
    assert [row["status"] for row in cli("import", ".", "--update", "--json").json] == [
        "updated",
        "written",
    ]
    assert eidos.load(DESCRIPTOR).goals[0].description == "New."
