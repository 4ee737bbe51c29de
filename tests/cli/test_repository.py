"""The commands in a repository whose settings and manifest stand in for their flags."""

import json

import pytest

from eidos import EidosError
from eidos.workspace import build

CLAUDE = "---\nname: {0}\ndescription: Does {0} work.\n{1}\n---\nDo the {0} work.\n"
TERMS = """
uri: urn:test:terms
name: Terms
terms:
  - {value: review, label: Review, description: You review.}
  - {value: sql-review, label: SQL review, description: You review queries., parents: [review]}
"""
GATE = "name: gate\ncapabilities: [{name: sql-review, vocabulary: 'urn:test:terms'}]\n"


def codes(done):
    return [(one["path"], one["code"]) for one in json.loads(done.out)]


@pytest.fixture
def two_hosts(cli, write):
    write(".claude/agents/scout.md", CLAUDE.format("scout", "tools: Read, Grep"))
    write(".github/agents/poet.agent.md", CLAUDE.format("poet", "tools: [read]"))
    assert cli("import").status == 0


@pytest.mark.parametrize("paths", [(), (".",), ("agents", ".claude/agents/loose.md")])
def test_a_fault_that_is_still_live_is_reported_after_an_import(cli, write, paths):
    write(".claude/agents/loose.md", CLAUDE.format("loose", "allowedTools: Read"))
    assert codes(cli("check", ".", "--json")) == [(".claude/agents/loose.md", "unknown-key")]
    assert cli("import").status == 0
    assert codes(cli("check", *paths, "--json")) == [("agents/loose.yaml", "unknown-key")]


def test_a_host_file_with_no_descriptor_is_reported(cli, write, two_hosts):
    assert cli("check", "--strict").status == 0
    write(".claude/agents/new.md", CLAUDE.format("new", "tools: Read, Grep"))
    assert codes(cli("check", "--json")) == [(".claude/agents/new.md", "no-descriptor")]


def test_a_later_import_takes_no_agent_to_a_new_host(cli, write, two_hosts, tmp_path):
    write(".claude/agents/new.md", CLAUDE.format("new", "tools: Read, Grep"))
    assert "eidos.toml" in cli("import").out
    assert cli("build", "--check").status == 0
    assert 'new = ["claude"]' in (tmp_path / "eidos.toml").read_text()


@pytest.mark.parametrize("name", ["scout.yaml", "finder.yaml"])
def test_a_renamed_agent_reaches_no_new_host(cli, write, two_hosts, tmp_path, name):
    path = tmp_path / "agents/scout.yaml"
    text = path.read_text().replace("name: scout", "name: finder")
    path.unlink()
    write(f"agents/{name}", text)
    assert codes(cli("check", "--json")) == [(".claude/agents/scout.md", "no-descriptor")]
    for _ in range(2):
        done = cli("build", "--prune")
        assert done.status == 1
        assert "If it is now 'finder', rename the key" in done.err

    write("eidos.toml", (tmp_path / "eidos.toml").read_text().replace("scout", "finder"))
    assert cli("build", "--prune").status == 0
    assert sorted(one.name for one in tmp_path.glob(".*/agents/*")) == [
        "finder.md",
        "poet.agent.md",
    ]


def test_an_agent_is_not_held_to_the_hosts_of_one_with_a_like_name(cli, write, two_hosts, tmp_path):
    write("agents/scouts.yaml", "name: scouts\ndescription: Lead the way.\n")
    assert cli("build").status == 0
    assert cli("build", "agents/scouts.yaml", "--check").err == "2 unchanged.\n"
    (tmp_path / "agents/scout.yaml").unlink()
    assert "Delete the key" in cli("build", "--prune").err
    assert (tmp_path / ".github/agents/scouts.agent.md").exists()


@pytest.mark.parametrize("paths", [(), (".",)])
def test_a_moved_descriptor_and_a_fresh_build_are_no_faults(cli, two_hosts, tmp_path, paths):
    cli("build", "--target", "a2a")
    (tmp_path / "agents/team").mkdir()
    (tmp_path / "agents/scout.yaml").rename(tmp_path / "agents/team/scout.yaml")
    assert cli("check", *paths, "--json").json == []


def test_a_hosts_folder_is_checked_before_any_import(cli, write):
    cli("init")
    write(".claude/agents/s.md", CLAUDE.format("s", "allowedTools: Read"))
    assert {code for _, code in codes(cli("check", "--json"))} == {"no-descriptor", "unknown-key"}
    write(".eidos-manifest.json", "<<<<<<<")
    assert (".eidos-manifest.json", "syntax") in codes(cli("check", "--json"))


def test_the_import_of_a_second_host_takes_no_agent_to_the_first(cli, write, tmp_path):
    write(".claude/agents/scout.md", CLAUDE.format("scout", "tools: Read, Grep"))
    cli("import")
    write(".github/agents/poet.agent.md", CLAUDE.format("poet", "tools: [read]"))
    cli("import")
    assert cli("build").err == "2 unchanged.\n"
    assert not (tmp_path / ".claude/agents/poet.md").exists()
    assert not (tmp_path / ".github/agents/scout.agent.md").exists()
    write("eidos.toml", 'targets = ["claude"]\nonly.poet = []')
    assert "copilot has 1 built file and is not in `targets`" in cli("build").err


def test_the_default_sources_lie_beside_the_settings(cli, write, tmp_path, monkeypatch):
    write("eidos.toml", 'targets = ["claude"]')
    write("agents/a.yaml", "name: ours")
    write("sub/agents/b.yaml", "name: theirs")
    monkeypatch.chdir(tmp_path / "sub")
    assert [one["name"] for one in cli("show").json] == ["ours"]


def test_a_failed_build_is_false_in_python(write, tmp_path):
    path = write("a.yaml", "name: a\ndescription: Reads.\ntools: [web-fetch]\n")
    assert build(path, "claude", tmp_path)
    assert not build(path, "copilot", tmp_path)
    with pytest.raises(EidosError, match="Did you mean 'claude'"):
        build(path, "claude", tmp_path, only={"a": ["cluade"]})


def test_a_built_file_is_verified_by_its_body(cli, write):
    write("agents/a.yaml", "name: a\ndescription: Reads.\nconstraints: [Never deploy.]\n")
    cli("build", "--target", "claude", "codex")
    for name in (".claude/agents/a.md", ".codex/agents/a.toml"):
        assert cli("verify", "agents", "--prompt", name).status == 0
    write(".claude/agents/a.md", "---\nname: a\ndescription: Never deploy.\n---\nYou are a.\n")
    assert "missing constraint" in cli("verify", "agents", "--prompt", ".claude/agents/a.md").out


def test_every_command_takes_sources_and_vocabularies_from_the_settings(cli, write):
    write("terms.yaml", TERMS)
    write("team/gate.yaml", GATE)
    write("eidos.toml", 'sources = ["team"]\nvocabularies = ["terms.yaml"]\n')
    for words in (["show"], ["render"], ["register", "--store", "s.db"]):
        done = cli(*words)
        assert (done.status, done.err) == (0, "")
        assert "gate" in done.out
    assert cli("eval", "run", "--out", "run", "--format", "markdown").status == 0
    assert cli("probe", "gate", "review", "--store", "s.db").status == 0

    write("eidos.toml", "")
    assert cli("probe", "gate", "review", "--store", "s.db").status == 0  # The store has them.
    cli("register", "team", "--store", "bare.db")
    done = cli("probe", "gate", "review", "--store", "bare.db")
    assert done.status == 1
    assert "unknown-vocabulary" in done.err


def test_after_init_no_path_is_needed(cli):
    assert cli("check").status == 2
    cli("init")
    assert cli("check", "--strict").status == 0


def test_find_shows_who_is_degraded(cli):
    cli("init")
    cli("register", "--store", "s.db")
    cli("degrade", "release-reviewer", "--reason", "tired", "--for", "1h", "--store", "s.db")
    assert "; degraded: tired" in cli("find", "--store", "s.db").out


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("route fix the bug", "'the bug' is left over. Put a text of several words in quotes."),
        ("degrade a --for 1m", "--reason is needed, with a value."),
    ],
)
def test_wrong_usage_says_the_fix(cli, words, said):
    done = cli(*words.split())
    assert done.status == 2
    assert said in done.err


def test_permissions_reads_a_path_after_the_targets_as_one_before_them(cli, write):
    write(".claude/settings.json", '{"permissions": {"allow": ["Bash"]}}')
    path = write(".claude/agents/a.md", "---\nname: a\ndescription: D\n---\nLook.")
    before = cli("permissions", path, "--target", "claude")
    assert cli("permissions", "--target", "claude", path).out == before.out
