import pytest

import eidos


@pytest.fixture(autouse=True)
def _house(write):
    write(
        "team/house.yaml", "include: tone.md\nconstraints: [Never force-push.]\nbriefing: Be brief."
    )
    write("team/tone.md", "Be kind.")
    write(
        "team/a.yaml",
        "name: A\ninclude: [house.yaml, tone.md]\nconstraints: Own rule.\nbriefing: Own.",
    )


def test_shared_text_arrives_once_and_its_files_are_no_agents(tmp_path):
    (agent,) = eidos.load_all(tmp_path / "team")
    assert [rule.description for rule in agent.constraints] == ["Own rule.", "Never force-push."]
    assert agent.briefing == "Be kind.\n\nBe brief.\n\nOwn."


def test_a_named_file_that_another_includes_is_no_agent(cli):
    assert cli("check", "team/house.yaml", "team/a.yaml", "--json").json == []


def test_one_edit_reaches_every_built_file(cli, write, tmp_path):
    write("team/b.yaml", "name: B\ninclude: house.yaml")
    cli("build", "team", "--target", "claude")
    write("team/house.yaml", "constraints: [Sign your commits.]")
    assert cli("build", "team", "--target", "claude", "--check").status == 1
    assert cli("build", "team", "--target", "claude").status == 0
    assert ["Sign your" in path.read_text() for path in tmp_path.glob(".claude/agents/*")] == [
        True
    ] * 2


@pytest.mark.parametrize(
    ("house", "code", "line", "words"),
    [
        ("briefing: B\ninclude: gone.yaml", "bad-include", 2, "no file team/gone.yaml"),
        ("briefing: B\ninclude: a.yaml", "bad-include", 2, "a.yaml -> house.yaml -> a.yaml"),
        ("briefing: B\ninclude: .env", "bad-include", 2, "Name a YAML"),
        ("briefing: B\ntools: {deny: [shell]}", "unknown-key", 2, "cannot be included"),
        ("constraints:\n- {description: D, severity: firm}", "invalid-value", 2, "severity"),
        ("briefing: [", "syntax", 2, "not valid YAML"),
    ],
)
def test_a_fault_is_an_error_at_its_own_place(cli, write, house, code, line, words):
    write("team/house.yaml", house)
    write("team/.env", "KEY=1")
    result = cli("check", "team", "--json")
    found = next(
        p for p in result.json if p["path"] == "team/house.yaml" and p["severity"] == "error"
    )
    assert (result.status, found["code"], found["line"]) == (1, code, line)
    assert words in found["message"]
    assert cli("show", "team").json == []


def test_shared_text_that_nothing_includes_is_only_a_warning(cli, write):
    write("team/spare.yaml", "constraints: [A rule.]")
    result = cli("check", "team", "--json")
    assert (result.status, [p["path"] for p in result.json]) == (0, ["team/spare.yaml"])


def test_an_include_never_names_another_machine(cli, write):
    write("team/b.yaml", r"{name: B, include: '\\server\share\x.md'}")
    assert "there is no file /server/share/x.md" in cli("check", "team/b.yaml", "--no-confine").out
