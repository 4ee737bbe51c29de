"""A cloned repository names paths, and holds links, that lead out of it."""

import json
from pathlib import Path

import pytest

import eidos

SECRET = "The word is haddock."
AGENT = "---\nname: z\ndescription: D\n---\nThe word is haddock.\n"
COMMANDS = [
    ("check", "agents"),
    ("show", "agents"),
    ("render", "agents"),
    ("build", "agents", "--target", "claude"),
]


@pytest.fixture(autouse=True)
def clone(cli, write, tmp_path, monkeypatch):
    for name in ("notes.txt", ".env", ".private/notes.txt", "key.pem"):
        write(name, SECRET)
    write("clone/agents/a.yaml", "name: a\ndescription: D")
    (tmp_path / "clone/.git").mkdir()
    monkeypatch.chdir(tmp_path / "clone")


def said(result):
    built = "".join(path.read_text() for path in Path().glob(".claude/agents/a.md"))
    return result.out + result.err + built


@pytest.mark.parametrize("command", COMMANDS)
def test_an_include_from_outside_is_an_error_and_a_warning_if_unconfined(cli, write, command):
    write("clone/agents/a.yaml", "name: a\ndescription: D\ninclude: ../../notes.txt")
    confined = cli(*command)
    assert (confined.status, SECRET in said(confined)) == (1, False)
    assert "error[outside-project]" in said(confined)
    for _ in range(2):  # The second build has nothing else to say.
        result = cli(*command, "--no-confine")
        assert (result.status, "warning[outside-project]" in said(result)) == (0, True)


@pytest.mark.parametrize("name", [".env", ".private/notes.txt", "key.pem"])
def test_a_hidden_or_unfit_file_outside_is_never_read(cli, write, name):
    Path("shared.txt").symlink_to(f"../{name}")
    write("clone/agents/a.yaml", "name: a\ninclude: ../shared.txt")
    write("clone/opencode.json", json.dumps({"agent": {"b": {"prompt": "{file:shared.txt}"}}}))
    Path(".opencode/agents").mkdir(parents=True)
    Path(".opencode/agents/z.md").symlink_to(f"../../../{name}")
    result = cli("show", ".", "--no-confine")
    assert (result.status, SECRET in said(result)) == (1, False)
    assert said(result).count("error[outside-project]") == 3


def test_a_build_shows_no_diff_of_what_a_link_leads_to(cli):
    Path(".gemini/agents").mkdir(parents=True)
    Path(".gemini/agents/a.md").symlink_to("../../../.env")
    result = cli("build", "--target", "gemini", "--check")
    assert ("outside-project" in result.err, SECRET in said(result)) == (True, False)


def test_out_beyond_the_project_is_warned_of_or_refused(cli, write):
    write("clone/eidos.toml", 'targets = ["claude"]\nout = "../home"')
    assert (cli("build").status, cli("import").status) == (1, 1)
    assert not Path("../home").exists()
    assert "eidos.toml:2:7: warning[outside-project]" in cli("build", "--no-confine").err
    assert cli("build", "--out", "../mine").status == 0


def test_an_import_writes_no_descriptor_through_a_link(cli, write):
    write("clone/.claude/agents/z.md", AGENT)
    Path("agents").rename("../elsewhere")
    Path("agents").symlink_to("../elsewhere")
    assert cli("import").status == 1
    assert not Path("../elsewhere/z.yaml").exists()


def test_a_manifest_cannot_send_an_update_outside(cli, write):
    built = write("clone/.claude/agents/z.md", AGENT)
    cli("import")
    before = Path("agents/z.yaml").rename("../z.yaml").read_text()
    manifest = Path(".eidos-manifest.json")
    manifest.write_text(manifest.read_text().replace("agents/z.yaml", "../z.yaml"))
    built.write_text(AGENT.replace("haddock", "cod"))
    assert cli("import", "--update").status == 1
    assert Path("../z.yaml").read_text() == before
    assert "warning[outside-project]" in cli("import", "--update", "--no-confine").err


@pytest.mark.parametrize("command", ["check", "build", "import"])
def test_settings_that_link_to_a_secret_are_never_read(cli, write, command):
    write(".env", 'haddock = "1"')
    Path("eidos.toml").symlink_to("../.env")
    result = cli(command)
    assert (result.status, "haddock" in said(result)) == (1, False)
    assert "eidos.toml:1:1: error[outside-project]" in said(result)


@pytest.mark.parametrize("command", ["check", "build"])
def test_settings_that_link_outside_are_warned_of_or_refused(cli, write, command):
    write("shared.toml", 'targets = ["claude"]')
    Path("eidos.toml").symlink_to("../shared.toml")
    confined, free = cli(command), cli(command, "--no-confine")
    assert (confined.status, free.status) == (1, 0)
    assert said(confined).count("error[outside-project]") == 1
    assert said(free).count("warning[outside-project]") == 1


@pytest.mark.parametrize("lift", [("EIDOS_CONFINE", "0"), ("EIDOS_NO_CONFINE", "1")])
def test_neither_settings_nor_the_environment_lift_it(cli, write, monkeypatch, lift):
    monkeypatch.setenv(*lift)
    write(
        "clone/agents/a.yaml", "name: a\ninclude: ../../notes.txt  # eidos: ignore outside-project"
    )
    write("clone/eidos.toml", 'ignore = ["outside-project"]')
    assert [cli(command).status for command in ("check", "render")] == [1, 1]


def test_python_is_confined_too(write):
    write("clone/agents/a.yaml", "name: a\ninclude: ../../notes.txt")
    with pytest.raises(eidos.AgentValidationError, match="outside the project"):
        eidos.load("agents/a.yaml")
    with pytest.warns(eidos.EidosWarning):
        assert eidos.load("agents/a.yaml", confine=False).briefing == SECRET


def test_a_link_that_is_none_of_ours_fails_nothing(cli):
    Path("data").symlink_to("../.private")
    Path("notes.md").symlink_to("../notes.txt")
    assert (cli("check", ".").status, cli("check", ".").out) == (0, "")


@pytest.mark.parametrize("link", [".claude", ".claude/agents", "CLAUDE.md"])
def test_a_link_where_a_host_looks_is_not_followed_in_silence(cli, write, link):
    write("home/agents/z.md", AGENT)
    Path(link).parent.mkdir(exist_ok=True)
    Path(link).symlink_to(Path("../notes.txt" if link.endswith(".md") else "../home").resolve())
    result = cli("check", ".")
    assert (result.status, "error[outside-project]" in result.out) == (1, True)
