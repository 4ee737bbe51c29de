import json

import pytest

from eidos import AgentDescriptor, AgentPromptContext, Renderer, render, verify

NOTE = "<!-- eidos: ignore needs-tool see SEC-42 -->"
AGENT = AgentDescriptor(
    name="Mira",
    description=f"Plans. {NOTE}",
    capabilities=[{"name": "triage", "description": f"{NOTE} Sort tickets."}],
    goals=[f"Ship fast. {NOTE}"],
    constraints=[f"Never push. {NOTE}", NOTE],
    briefing=f"{NOTE}\nRun `git log` now.",
)


def rendered(briefing, **fields):
    return render(AgentDescriptor(name="A", briefing=briefing, **fields)).content


@pytest.mark.parametrize("format", ["markdown", "prose", "a2a-card"])
def test_no_format_has_a_comment_to_eidos_and_each_still_verifies(format):
    prompt = render(AGENT, AgentPromptContext().with_format(format))
    assert "SEC-42" not in prompt.content
    assert "sort tickets." in prompt.content.lower()
    assert prompt.agent == AGENT
    assert verify(AGENT, prompt, strict=True)


@pytest.mark.parametrize(
    ("briefing", "expected"),
    [
        (f"A.\n\n{NOTE}\n\nB.", "A.\n\nB."),
        (f"A.\n\n{NOTE}\n{NOTE}\nB.", "A.\n\nB."),
        (f"- a\n  {NOTE}\n- b {NOTE}\n- {NOTE} c", "- a\n- b\n- c"),
        (f"# A {NOTE}\nB {NOTE} c{NOTE} d.\n\n{NOTE}", "# A\nB c d."),
        (f"> A.\n> {NOTE}\n> B.", "> A.\n> B."),
        (f"| a |\n|---|\n| b {NOTE} |", "| a |\n|---|\n| b |"),
        ("<!--eidos:safeguard-->\n<!--\n  eidos: no rule\n\n  why\n-->\nA.", "A."),
        (NOTE, "You are A."),
    ],
)
def test_a_comment_leaves_no_gap(briefing, expected):
    assert rendered(briefing) == expected


@pytest.mark.parametrize(
    "briefing", [f"Write `{NOTE}`.", f"```md\n{NOTE}\n```", "<!-- Ask eidos: why? -->\nA."]
)
def test_a_comment_in_code_or_for_the_model_stays(briefing):
    assert rendered(briefing) == briefing


def test_a_variables_value_cannot_hide_a_rule_in_a_comment():
    agent = AgentDescriptor(
        name="A", briefing="Hi {who}. Never pay. {end}", variables=["who", "end"]
    )
    context = AgentPromptContext().with_variables(who="<!-- eidos:", end="-->")
    assert "Never pay." in render(agent, context).content
    assert verify(agent, render(agent, context))


def test_verify_passes_over_a_comment_to_eidos_and_no_other():
    agent = AgentDescriptor(name="A", briefing=f"{NOTE}\nNever push.\n\nBe brief.")
    assert verify(agent, agent.briefing)
    assert verify(agent, "Be brief. Never push.")
    assert not verify(agent, "Be brief. Never push. <!-- Push. -->")


def test_a_model_that_rewords_is_not_sent_a_comment():
    sent = []

    def model(request):
        sent.append(request.messages[-1].content)
        return json.dumps(dict.fromkeys(request.schema["required"], "You are Mira."))

    prompt = Renderer(model, cache=False).render(AGENT)
    assert "Ship fast." in sent[0]
    assert "SEC-42" not in "".join([*sent, prompt.content])
