"""What a scan of a whole repository takes for an agent."""

from pathlib import Path

import pytest

import eidos

AGENT = "---\nname: {0}\ndescription: {1}\nmodel: sonnet\n---\nWork.\n"


@pytest.fixture
def found(cli, write):
    """Writes agents at these paths, and gives the names of those that a scan finds."""

    def scan(*places, folder="."):
        Path(".git").mkdir(exist_ok=True)
        for place in places:
            write(place, AGENT.format(Path(place).stem, "D"))
        return sorted(agent["id"] for agent in cli("show", folder).json)

    return scan


def test_gitignore_holds_at_every_level_and_can_take_a_file_back(found, write):
    write(".gitignore", "dist/\n*.gen.md\n!keep.gen.md\n")
    write("sub/.gitignore", "/local\n")
    places = ("dist/a.md", "b.gen.md", "keep.gen.md", "sub/local/c.md", "local/d.md")
    assert found(*places) == ["d", "keep.gen"]
    assert found(folder="dist") == ["a"]


def test_exclude_is_relative_to_its_settings(found, write):
    write("eidos.toml", 'exclude = ["/vendor", "docs/*/agents"]')
    places = ("vendor/a.md", "lib/vendor/b.md", "docs/zh/agents/c.md", "agents/d.md")
    assert found(*places) == ["b", "d"]


def test_workflows_fixtures_and_tests_are_no_agents(found, write):
    write(
        "workflows/tidy.md", "---\nname: t\ndescription: D\non: push\ntools: {bash: true}\n---\nT"
    )
    write("tests/fixtures/spec.yaml", "name: spec\ncapabilities: [x]")
    write("agents/a.test.yaml", "agent: [")
    assert found("agents/a.md") == ["a"]


def test_opencodes_prompt_file_is_the_briefing(cli, write):
    write("opencode.json", '{"agent": {"plan": {"prompt": "{file:./plan.txt}"}}}')
    assert "there is no file" in cli("check", ".").out
    write("plan.txt", "Plan first.\n")
    assert eidos.load("opencode.json").briefing == "Plan first."


@pytest.mark.parametrize(
    ("place", "description", "is_reported"),
    [
        ("a/two.md", "Builds, tests and ships the fast web servers of a small team in Go.", True),
        ("b/two.md", "Builds, tests and ships the fast web servers of a small team in Go.", False),
        ("a/two.md", "Reviews the web servers of a small team in Go.", False),
        ("a/two.md", "Builds, tests and ships fast web servers of a small, new team in Go.", True),
    ],
)
def test_only_agents_of_one_folder_can_be_too_alike(cli, write, place, description, is_reported):
    first = "Builds, tests and ships fast web servers of a small team in Go."
    write("a/one.md", AGENT.format("one", first))
    write(place, AGENT.format("two", description))
    assert ("similar-description" in cli("check", ".").out) == is_reported


def test_descriptions_that_each_name_their_own_subject_are_not_alike(cli, write):
    text = "Builds, tests, documents and ships fast, safe web servers for a small team with {}."
    write("a/one.md", AGENT.format("one", text.format("Go")))
    write("a/two.md", AGENT.format("two", text.format("Kotlin")))
    assert "similar-description" not in cli("check", ".").out


@pytest.mark.parametrize(
    ("place", "text", "is_taken"),
    [
        ("galaxy.yml", "name: c\ndescription: D\nversion: 1.0.0\nnamespace: x", False),
        ("snap/snapcraft.yaml", "name: s\nversion: '1'\nbase: core22", False),
        ("site/team/bob.md", "---\nname: Bob\ndescription: D\nimage: b.png\n---\nHe golfs.", False),
        ("a/agents/c.yml", "name: c\ndescription: D\nversion: 1.0.0\nnamespace: x", True),
        ("a/b/c.yml", "name: c\ndescription: D\nversion: 1.0.0\nsystem_prompt: x", True),
        ("a/b/bob.md", "---\nname: Bob\ndescription: D\nimage: b.png\n---\nYou golf.", True),
        ("a/b/bob.md", "---\nname: bob\ndescription: D\ncategory: sport\n---\nPlay golf.", True),
    ],
)
def test_manifests_and_pages_are_passed_over(cli, write, place, text, is_taken):
    write(place, text)
    assert (Path(place).name in cli("check", ".").out) == is_taken
    assert Path(place).name in cli("check", place).out


def test_a_name_and_a_version_alone_are_no_agent(cli, write):
    write("extensions/x/extension.json", '{"name": "x", "version": 1}')
    write("team/b/y.json", '{"name": "y", "version": "1", "briefing": "Work."}')
    assert [agent.id for agent in eidos.load_all(".")] == ["y"]
