"""Nothing in a clone can make a build or an import write outside it, or into `.git`."""

from pathlib import Path

import pytest

from eidos.workspace import build, import_agents

PAGE = "---\nname: a\ndescription: D\n---\nOld.\n"
MANIFEST = Path(".eidos-manifest.json")


@pytest.fixture(autouse=True)
def clone(cli, write, tmp_path, monkeypatch):
    (tmp_path / "clone/.git/hooks").mkdir(parents=True)
    (tmp_path / "outside").mkdir()
    write("clone/agents/a.yaml", "name: a\ndescription: D\nbriefing: New.")
    monkeypatch.chdir(tmp_path / "clone")


def strays():
    return [path for top in ("../outside", ".git") for path in Path(top).rglob("*.*")]


def edit(path, old, new):
    assert old in Path(path).read_text()
    Path(path).write_text(Path(path).read_text().replace(old, new))


@pytest.mark.parametrize("place", ["../outside", ".git/hooks"])
def test_a_hosts_folder_that_links_away_is_not_written(cli, place):
    Path(".claude").symlink_to(place)
    assert (cli("build", "--target", "claude", "--force").status, strays()) == (1, [])


def test_the_user_can_lift_it_but_not_for_git():
    Path(".claude").symlink_to("../outside")
    Path(".gemini").symlink_to(".git")
    assert not build("agents", "claude", ".")
    result = build("agents", ["claude", "gemini"], ".", confine=False)
    assert [file.status for file in result.files] == ["written", "refused"]
    assert strays() == [Path("../outside/agents/a.md")]


@pytest.mark.parametrize("folder", ["../outside", ".git", "{}/outside"])
def test_a_manifest_cannot_send_a_build_or_a_prune_away(cli, tmp_path, folder):
    cli("build", "--target", "claude")
    victim = Path(folder.format(tmp_path), ".claude/agents/a.md")
    victim.parent.mkdir(parents=True)
    text = Path(".claude/agents/a.md").rename(victim).read_text()
    edit(MANIFEST, ".claude/agents/a.md", victim.as_posix())
    edit("agents/a.yaml", "New.", "Newer.")
    assert cli("build", "--target", "claude", "--force").status == 1
    Path("agents/a.yaml").unlink()
    cli("build", "--target", "claude", "--prune")
    assert victim.read_text() == text


def test_a_path_that_the_user_types_is_their_own_choice(cli):
    assert cli("build", "--target", "claude", "--out", "../outside").status == 0
    assert cli("import", "../outside", "--out", "../mine").status == 0
    assert Path("../mine/a.yaml").exists()


@pytest.mark.parametrize("folder", ["../outside", ".git/hooks"])
def test_a_manifest_cannot_choose_the_folder_of_new_descriptors(cli, write, folder):
    cli("build", "--target", "claude")
    edit(MANIFEST, "agents/a.yaml", f"{folder}/a.yaml")
    write("clone/.claude/agents/b.md", PAGE.replace(": a", ": b"))
    cli("import")
    assert (strays(), Path("agents/b.yaml").exists()) == ([], True)


def test_a_manifest_above_the_repository_is_not_touched(cli, write):
    cli("build", "--target", "claude")
    edit(MANIFEST, ': "agents/', ': "clone/agents/')
    edit(MANIFEST, ': ".claude/', ': "clone/.claude/')
    above = MANIFEST.rename(".." / MANIFEST)
    before = above.read_text()
    edit(".claude/agents/a.md", "New.", "Mine.")
    import_agents(".", "agents", update=True)
    assert above.read_text() == before


def test_init_follows_no_link_out_of_its_folder(cli):
    Path("new").mkdir()
    Path("new/agents").symlink_to("../../outside")
    assert (cli("init", "new").status, strays()) == (1, [])


@pytest.mark.parametrize("place", ["../outside", ".git/hooks"])
def test_an_import_writes_nothing_through_a_link_in_place_of_agents(cli, write, place):
    write("clone/.claude/agents/a.md", PAGE)
    Path("agents").rename("old")
    Path("agents").symlink_to(place)
    assert (cli("import", ".claude").status, strays()) == (1, [])


@pytest.mark.parametrize("place", ["../outside", ".git/hooks", "link"])
def test_the_settings_cannot_send_a_build_away(cli, write, place):
    Path("link").symlink_to("../outside")
    write("clone/eidos.toml", f'targets = ["claude"]\nout = "{place}"')
    assert (cli("build").status, strays()) == (1, [])
    assert cli("build", "--no-confine").status == (1 if ".git" in place else 0)
