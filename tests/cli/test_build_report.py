"""What is decided once for a project, and said once by a build."""

from pathlib import Path

import pytest

import eidos


@pytest.fixture
def team(write):
    for name in "abcdefgh":
        keys = "tools: [read]\nhosts: {claude: {model: sonnet, color: red}}"
        write(f"agents/{name}.yaml", f"name: {name}\ndescription: D\nbriefing: Look.\n{keys}")


def test_a_shared_refusal_is_one_message_whose_setting_lifts_it(team, cli, write):
    result = cli("build", "--target", "codex")
    message, summary = result.err.splitlines()
    assert (result.status, result.out, summary) == (1, "", "8 refused.")
    assert message.startswith("error: 8 agents are refused for codex (a, b, c, d, e and 3 more).")
    assert cli("build", "--target", "codex", "--verbose").err.count("error:") == 8
    write("eidos.toml", message.partition("eidos.toml: ")[2])
    assert cli("build", "--target", "codex").status == 0
    assert cli("build", "--target", "copilot", "--json").json[0]["error"] is None


def test_a_shared_loss_is_one_line_and_an_idle_build_is_one_in_all(team, cli):
    assert cli("build", "--target", "copilot").err.splitlines() == [
        ".github/agents/a.agent.md and 7 more: warning: Only claude gets hosts.claude.model and "
        "hosts.claude.color.",
        "8 written.",
    ]
    for path in Path("agents").iterdir():
        path.write_text(path.read_text().replace("[read]", "[read, claude:Skill]"))
    idle = cli("build", "--target", "copilot")
    assert idle.out + idle.err == "8 unchanged. 16 warnings not shown: pass --verbose.\n"
    assert cli("build", "--target", "copilot", "--verbose").err.count("warning:") == 16


def test_the_settings_give_each_model_its_counterpart(team, cli, write):
    write("eidos.toml", 'models.copilot = {sonnet = "Claude Sonnet 4.5"}')
    write("agents/b.yaml", "name: b\nhosts: {claude: {model: sonnet}, copilot: {model: GPT}}")
    assert "hosts.claude.model" not in cli("build", "--target", "copilot").err
    models = [agent.hosts["copilot"]["model"] for agent in eidos.load_all(".github/agents")]
    assert models[:2] == ["Claude Sonnet 4.5", "GPT"]
    built = Path(".github/agents/a.agent.md")
    built.write_text(built.read_text().replace("Claude Sonnet 4.5", "Other"))
    assert cli("import", "--update").status == 0
    assert eidos.load("agents/a.yaml").hosts["copilot"]["model"] == "Other"
