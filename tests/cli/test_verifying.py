import pytest


@pytest.fixture(autouse=True)
def agent(write):
    write("a.yaml", "name: Mira\ncapabilities: [sprint-planning]")


def test_findings_are_named_and_fail(cli, write):
    write("p.md", "You are Mira. You can deploy.")
    result = cli("verify", "a.yaml", "--prompt", "p.md")
    assert (result.status, result.out.splitlines()) == (
        1,
        [
            "missing capability:sprint-planning: You can do sprint-planning.",
            "unsupported: You can deploy.",
            "1 fact missing and 1 sentence unsupported, by the words checker.",
        ],
    )


def test_a_prompt_saved_on_windows_passes_with_its_context(cli, write):
    write("p.md", "You are Mira.\r\nYou plan sprints.\r\nShip today.".encode("utf-16"))
    result = cli("verify", "a.yaml", "--prompt", "p.md", "--goal", "Ship today", "--json")
    assert (result.status, result.json["complete"], result.json["faithful"]) == (0, True, True)


def test_an_empty_prompt_lacks_every_fact(cli, write):
    write("p.md", "")
    assert len(cli("verify", "a.yaml", "--prompt", "p.md", "--json").json["missing"]) == 2


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["verify", "a.yaml", "--prompt", "absent.md"], 1, "absent.md:1:1"),
        (["verify", "a.yaml", "--prompt", "a.yaml", "--checker", "nil"], 2, "--checker"),
        (["render", "a.yaml", "--model", "qwen3"], 2, "ollama:NAME"),
        (["render", "a.yaml", "--require-enriched"], 2, "Add --model"),
        (["render", "a.yaml", "--model", "ollama:x", "--timeout", "0"], 2, "--timeout"),
    ],
)
def test_a_mistake_gets_a_message_and_its_status(cli, arguments, status, message):
    result = cli(*arguments)
    assert (result.status, result.out) == (status, "")
    assert message in result.err
