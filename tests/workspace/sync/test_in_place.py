import json
import shutil
from pathlib import Path

import pytest

AGENT = "---\nname: {0}\ndescription: Does {0} work.\ntools: Read\n---\nYou are the {0}.\n"
PLACES = [
    "plugins/a/agents/scout.md",
    "plugins/b/agents/scout.md",
    "categories/01-core/scout.md",
    "docs/zh/agents/scout.md",
    "apps/web/.claude/agents/scout.md",
    ".claude/agents/scout.md",
    "agents/scout.agent.md",
]
RULE = "Never push to main."
MANIFEST = Path(".eidos-manifest.json")


def files():
    return {path.as_posix(): path.read_text() for path in Path().rglob("*.md")}


def edit(path, old, new):
    assert old in Path(path).read_text()
    Path(path).write_text(Path(path).read_text().replace(old, new))


def add_house_rule():
    Path("house.yaml").write_text(f"constraints: [{RULE}]")
    Path("eidos.toml").write_text('include = ["house.yaml"]\n' + Path("eidos.toml").read_text())


def with_rule(before):
    return {path: text.replace("You are", f"{RULE}\n\nYou are") for path, text in before.items()}


@pytest.fixture
def before(cli, write):
    """One agent, the same in many places. Gives its files."""
    for plugin in "ab":
        write(f"plugins/{plugin}/.claude-plugin/plugin.json", json.dumps({"name": plugin}))
    for place in PLACES:
        write(place, AGENT.format("scout"))
    return files()


@pytest.fixture
def descriptors(before, cli):
    """Imports them, and gives each file's descriptor."""
    return {Path(row["source"]).as_posix(): row["path"] for row in cli("import", "--json").json}


def test_namesakes_that_no_host_loads_together_are_no_finding(before, cli, write):
    def repeats():
        found = cli("check", ".", "--json").json
        return [row["path"] for row in found if row["code"] == "duplicate-id"]

    assert repeats() == []
    write("plugins/a/agents/team/again.md", AGENT.format("scout"))
    assert repeats() == ["plugins/a/agents/team/again.md"]


def test_a_house_rule_reaches_each_file_where_it_lies_and_nothing_else_changes(before, cli):
    assert cli("import").err == "7 written.\n"
    assert (cli("build").err, files()) == ("7 unchanged.\n", before)
    add_house_rule()
    assert [row["status"] for row in cli("build", "--check", "--json").json] == ["stale"] * 7
    assert (cli("build").status, files()) == (0, with_rule(before))
    assert cli("build", "--check").status == 0


def test_an_edit_in_place_is_seen_and_taken_back_beneath_shared_text(descriptors, cli, write):
    write("house.txt", "Be brief.")
    write("eidos.toml", 'include = ["house.txt"]\n' + Path("eidos.toml").read_text())
    cli("build")
    edit(PLACES[1], "the scout", "a pathfinder")
    assert "edited by hand" in cli("build", "--check").err
    assert (cli("import", "--update").status, cli("build", "--check").status) == (0, 0)
    assert Path(descriptors[PLACES[1]]).read_text().endswith("|\n  You are a pathfinder.\n")
    assert "pathfinder" not in Path(descriptors[PLACES[0]]).read_text()


@pytest.mark.parametrize("command", ["build", "import"])
def test_a_deleted_manifest_is_made_again_as_it_was(before, cli, command):
    cli("import", "--out", "sources")
    manifest, settings = MANIFEST.read_text(), Path("eidos.toml").read_text()
    MANIFEST.unlink()
    assert (cli(command).status, files()) == (0, before)
    assert Path("eidos.toml").read_text() == settings
    assert MANIFEST.read_text() == manifest


def test_a_file_is_followed_when_it_moves_and_kept_when_its_agent_is_renamed(cli, write):
    write("categories/core/scout.md", AGENT.format("scout"))
    cli("import")
    shutil.move("categories/core", "categories/basics")
    edit("agents/scout.yaml", "the scout", "a scout")
    assert cli("build").status == 0
    edit("agents/scout.yaml", "name: scout", "name: ranger")
    assert cli("build").status == 0
    expected = AGENT.format("scout").replace("the scout", "a scout")
    assert files() == {"categories/basics/scout.md": expected.replace(": scout", ": ranger")}


def test_a_new_agent_of_a_plugin_joins_its_fellows(descriptors, cli, write):
    write("agents/new.yaml", "name: new\ndescription: New.\nhosts: {claude: {plugin: b}}")
    rows = cli("build", "--target", "claude", "--json").json
    assert [row["path"] for row in rows if row["agent_id"] == "new"] == ["plugins/b/agents/new.md"]


def test_a_file_that_awaits_its_import_among_the_descriptors_is_not_copied(cli, write):
    write("agents/a.agent.md", "---\ndescription: A.\n---\nA.\n")
    cli("import")
    write("agents/b.agent.md", "---\ndescription: B.\n---\nB.\n")
    assert (cli("build").status, Path(".github").exists()) == (0, False)


def test_an_edit_goes_through_a_link_to_the_file_that_it_shares(cli, write):
    real = write("library/scout.md", AGENT.format("scout"))
    Path(".claude/agents").mkdir(parents=True)
    (link := Path(".claude/agents/scout.md")).symlink_to("../../library/scout.md")
    cli("import")
    add_house_rule()
    assert cli("build").status == 0
    assert (link.is_symlink(), RULE in real.read_text()) == (True, True)
    assert cli("import").err == "1 unchanged.\n"


def test_a_nested_project_with_descriptors_of_its_own_is_left_to_itself(cli, write):
    write("sub/.claude/agents/inner.md", AGENT.format("inner"))
    write(".claude/agents/outer.md", AGENT.format("outer"))
    cli("import", "sub", "--out", "sub/agents")
    assert cli("import").status == 0
    assert [path.name for path in Path("agents").iterdir()] == ["outer.yaml"]


def test_importing_again_adopts_the_files_that_the_first_release_only_noted(before, cli):
    """It kept a manifest in each nested project, and built nothing away from a host's folder."""
    cli("import")
    data = json.loads(MANIFEST.read_text())
    nested = next(entry for entry in data["files"] if entry["path"] == PLACES[4])
    data["files"].remove(nested)
    nested |= {"path": PLACES[5], "source": f"../../{nested['source']}"}
    Path("apps/web", MANIFEST).write_text(json.dumps(data | {"files": [nested]}))
    away = [entry for entry in data["files"] if entry["path"] != PLACES[5]]
    for entry in away:
        entry["built"] = False
    MANIFEST.write_text(json.dumps(data))
    unbuilt = {entry["agent_id"] for entry in (*away, nested)} - {"scout"}
    only = "".join(f"{key} = []\n" for key in unbuilt)
    Path("eidos.toml").write_text(f'targets = ["claude"]\n[only]\n{only}')
    add_house_rule()
    assert cli("import").status == 0
    assert (cli("build").status, files()) == (0, with_rule(before))
    assert not Path("apps/web", MANIFEST).exists()


def test_settings_that_name_no_host_yet_get_them(before, cli, write):
    write("eidos.toml", '# Ours.\nexclude = ["docs/"]\n')
    assert cli("import").status == 0
    assert cli("build").err == "6 unchanged.\n"
    assert Path("eidos.toml").read_text().startswith('# Ours.\nexclude = ["docs/"]\ntargets = [')


@pytest.mark.parametrize("victim", ["notes/plan.md", "skills/x/SKILL.md", ".git/x.agent.md"])
def test_a_manifest_cannot_make_another_kind_of_file_an_agents(cli, write, victim):
    write("plugins/a/agents/scout.md", AGENT.format("scout"))
    cli("import")
    text = write(victim, "Ours.\n" if "plan" in victim else AGENT.format("x")).read_text()
    edit(MANIFEST, "plugins/a/agents/scout.md", victim)
    cli("build", "--force")
    Path("agents/scout.yaml").unlink()
    cli("build", "--prune")
    assert Path(victim).read_text() == text


def test_a_copy_that_the_first_release_built_gives_way_to_the_original(cli, write):
    original = write("categories/core/scout.md", AGENT.format("scout"))
    cli("import")
    edit(MANIFEST, '"built": true', '"built": false')
    edit("agents/scout.yaml", "the scout", "a scout")
    copying = cli("build")
    assert "written   .claude/agents/scout.md" in copying.out
    assert "No build reaches categories/core/scout.md yet" in copying.err
    assert cli("import").status == 0
    assert "now built to categories/core/scout.md" in cli("build").err
    assert (cli("build", "--prune").status, "a scout" in original.read_text()) == (0, True)
    assert list(files()) == ["categories/core/scout.md"]


def test_two_plugins_namesakes_both_run_on_a_host_without_plugins(cli, write):
    for plugin in "ab":
        write(f"plugins/{plugin}/.claude-plugin/plugin.json", json.dumps({"name": plugin}))
        write(f"plugins/{plugin}/agents/scout.md", AGENT.format("scout"))
    cli("import")
    assert cli("build", "--target", "copilot").err == "2 written.\n"
    assert {agent["name"] for agent in cli("show", ".github").json} == {"scout", "scout-b"}


def test_importing_again_repeats_no_warning(cli, write):
    write("team/scout.md", AGENT.format("scout").replace("tools: Read", "tools: Read\nodd: 1"))
    assert "unknown-key" in cli("import").err
    assert cli("import").err == "1 unchanged.\n"


def test_importing_again_finds_descriptors_that_no_settings_name(cli, write):
    write("team/scout.md", AGENT.format("scout"))
    cli("import", "--out", "descriptors")
    edit(MANIFEST, '"built": true', '"built": false')
    Path("eidos.toml").unlink()
    assert (cli("import").err, cli("build").err) == ("1 unchanged.\n", "1 unchanged.\n")


@pytest.mark.parametrize("prompt", ["You are the planner.", "{file:./plan.txt}"])
def test_a_file_that_no_build_writes_does_not_go_stale_in_silence(cli, write, prompt):
    write("plan.txt", "You are the planner.\n")
    write("opencode.json", json.dumps({"agent": {"p": {"description": "D", "prompt": prompt}}}))
    write(".claude/agents/scout.md", AGENT.format("scout"))
    cli("import")
    assert cli("build").err == "1 unchanged.\n"
    add_house_rule()
    for flags, status, severity in (((), 0, "warning"), (("--check",), 1, "error")):
        result = cli("build", *flags)
        assert result.status == status
        assert f"opencode.json:1:1: {severity}[untended-host]" in result.err
        assert "the descriptor of p." in result.err
    edit("eidos.toml", "p = []", 'p = ["opencode"]')
    edit("eidos.toml", 'targets = ["claude"]', 'targets = ["claude", "opencode"]')
    Path("opencode.json").write_text("{}")
    assert "untended-host" not in cli("build").err
    assert RULE in Path(".opencode/agents/p.md").read_text()
