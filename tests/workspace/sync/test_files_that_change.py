import json
from pathlib import Path

import pytest
from samples import assert_valid_card

import eidos

SCOUT = Path(".claude/agents/scout.md")
DESCRIPTOR = Path("agents/scout.yaml")


@pytest.fixture
def adopted(cli, write):
    """A repository with one Claude agent, imported."""
    write(SCOUT, "---\nname: scout\ndescription: Finds.\ntools: Read, Bash\n---\nLook.\n")
    assert cli("import", ".").status == 0


def narrow():
    DESCRIPTOR.write_text(DESCRIPTOR.read_text().replace("read, shell", "read"))


@pytest.mark.parametrize(
    ("host", "name", "text"),
    [
        ("codex", ".codex/agents/a.toml", "developer_instructions = 'A.'"),
        ("claude", ".claude/agents/a.md", "---\ndescription: A\n---\nA."),
        ("claude", ".claude/agents/a.md", "---\nname: a\n---\nA."),
        ("gemini", ".gemini/agents/_a.md", "---\nname: a\ndescription: A\n---\nA."),
    ],
)
def test_a_dead_agent_comes_to_life_only_when_asked(cli, write, host, name, text):
    write(name, text)
    cli("import", ".")

    def built(out, *flags):
        (row,) = cli("build", "--out", out, "--json", *flags).json
        return row

    assert built(".")["status"] == "unchanged"
    assert built("empty")["status"] == "skipped"
    assert not Path("empty").exists()
    assert f"for {host} does not load" in built("other", "--target", "copilot")["losses"][-1]
    assert "rejected" not in Path(built("forced", "--force")["path"]).read_text()
    descriptor = Path("agents/a.yaml")
    descriptor.write_text(descriptor.read_text().replace("    rejected: true\n", "    {}\n"))
    assert built("empty")["status"] == "written"


def test_a_renamed_file_is_narrowed_where_it_lies(cli, adopted):
    moved = SCOUT.rename(SCOUT.with_name("finder.md"))
    narrow()
    assert cli("build").status == 0
    assert list(moved.parent.iterdir()) == [moved]
    assert "Bash" not in moved.read_text()
    assert cli("build", "--check").status == 0


def test_a_renamed_file_that_was_also_edited_is_neither_overwritten_nor_doubled(cli, adopted):
    moved = SCOUT.rename(SCOUT.with_name("finder.md"))
    moved.write_text(moved.read_text() + "Mine.\n")
    assert cli("build").status == 1
    assert list(moved.parent.iterdir()) == [moved]
    assert "Mine." in moved.read_text()


def test_a_descriptor_that_lost_its_name_does_not_lose_its_files(cli, adopted):
    DESCRIPTOR.write_text("briefing: Look.\n")
    assert "has no name" in cli("build", "--prune").err
    assert SCOUT.exists()


def test_built_files_that_the_settings_leave_out_are_reported(cli, adopted):
    assert "untended-host" not in cli("build", "--target", "copilot").err
    narrow()
    assert "copilot has 1 built file and is not in `targets`" in cli("build").err


def test_a_misspelt_id_in_only_is_reported(cli, adopted):
    with Path("eidos.toml").open("a") as settings:
        settings.write("[only]\nscuot = []\nelsewhere = []\n")
    err = cli("build").err
    assert "Did you mean 'scout'?" in err
    assert "elsewhere" not in err


def test_a_link_that_is_replaced_is_reported_and_not_written_through(cli, adopted):
    real = SCOUT.rename("real.txt").absolute()
    SCOUT.symlink_to(real)
    narrow()
    assert "It was a link" in cli("build").err
    assert "Bash" in real.read_text()


def test_an_edit_reaches_a_descriptor_through_its_link(cli, adopted):
    real = DESCRIPTOR.rename("real.txt").absolute()
    DESCRIPTOR.symlink_to(real)
    SCOUT.write_text(SCOUT.read_text() + "Mine.\n")
    assert cli("import", ".claude", "--update").status == 0
    assert DESCRIPTOR.is_symlink()
    assert "Mine." in real.read_text()


CARD = {
    "name": "Ferry",
    "description": "Gives times.",
    "version": "1",
    "protocolVersion": "0.3.0",
    "supportedInterfaces": [{"url": "https://ferry.example", "protocolBinding": "JSONRPC"}],
    "capabilities": {"streaming": True, "stateTransitionHistory": False},
    "provider": {"organization": "Port", "url": "https://port.example", "phone": "1"},
    "defaultInputModes": ["text/plain"],
    "defaultOutputModes": ["text/plain"],
    "skills": [{"id": "a", "name": "A", "description": "Times.", "tags": ["t"], "price": 2}],
    "pricing": {"model": "free"},
}


def built_card(cli, write, card):
    source = write("agent-card.json", json.dumps(card))
    (row,) = cli("build", source, "--target", "a2a", "--out", "empty", "--json").json
    assert_valid_card(json.loads(Path(row["path"]).read_text()))
    return source, Path(row["path"]), " ".join(row["losses"])


def test_an_older_card_with_keys_of_its_own_reads_back_equal(cli, write):
    source, built, losses = built_card(cli, write, CARD)
    assert eidos.load(built) == eidos.load(source)
    assert json.loads(built.read_text())["supportedInterfaces"][0]["protocolVersion"] == "0.3"
    assert "hosts.a2a.skills.a.price" in losses


@pytest.mark.parametrize(
    "keys",
    [
        {"signatures": [{"signature": "gone"}]},
        {"authentication": {"schemes": ["key"], "credentials": "gone"}},
        {"contact": {"name": "gone", "phone": ""}},
        {"capabilities": ["gone"]},
    ],
)
def test_what_a_card_cannot_carry_is_left_off_and_listed(cli, write, keys):
    _, built, losses = built_card(cli, write, CARD | keys)
    assert "gone" not in built.read_text()
    assert f"hosts.a2a.{next(iter(keys))}" in losses.partition("Left off")[2]
