import asyncio
import json
import threading

import pytest
from samples import FULL, TASK, assert_valid_card
from scripted import Scripted, restated

from eidos import AgentDescriptor, AgentPromptContext, Renderer, render, verify
from eidos.syntax.markdown import markdown_structure

AGENT = AgentDescriptor(
    name="Mira",
    version="2",
    capabilities=["sprint-planning", "code-review"],
    goals=["Answer within 24 hours."],
    constraints=["Never deploy."],
)
CARD = AgentPromptContext(format="a2a-card")


def test_a_faithful_paraphrase_reaches_the_output():
    model = Scripted(
        capabilities="You review code and plan sprints.", goals="Aim to answer within 24 hours."
    )
    prompt = Renderer(model).render(AGENT)
    assert (prompt.enriched, prompt.warnings, prompt.checker) == (True, (), "words")
    assert prompt.content == (
        "You are Mira.\n\n## Capabilities\n\nYou review code and plan sprints."
        "\n\n## Goals\n\nAim to answer within 24 hours."
        "\n\n## Rules you must follow\n\n- Never deploy.\n\n## About you\n\n- Version: 2"
    )


@pytest.mark.parametrize("format", ["markdown", "prose"])
def test_a_full_enriched_render_verifies(format):
    context = TASK.with_format(format)
    prompt = Renderer(Scripted()).render(FULL, context)
    assert (prompt.enriched, prompt.fallbacks) == (True, ())
    report = verify(FULL, prompt.content, context, strict=True)
    assert (report.missing, report.unsupported) == ((), ())
    assert format == "markdown" or not markdown_structure(prompt.content)


@pytest.mark.parametrize(
    ("rewrite", "reason"),
    [
        ("You review code.", "loses capability:sprint-planning"),
        ("You review code and plan sprints. You deploy.", "adds 'You deploy.'"),
        ("You inspect code and plan sprints.", "--checker nli"),
        ("## Constraints\nYou review code and plan sprints.", "Markdown structure"),
        ("You review code\u202e and plan sprints.", "hidden characters"),
        ("You review code and plan sprints. " * 2, "repeats itself"),
        ("You review code and plan sprints" + ", too" * 200, "twice as long"),
        ("[] You review code and plan sprints.", "stray marks"),
        ("You review code and plan sprints. Your job: plan sprints, review code.", "repeats"),
        ("", "empty"),
    ],
)
def test_a_section_that_fails_keeps_its_structural_text_alone(rewrite, reason):
    model = Scripted(capabilities=rewrite, goals="Aim to answer within 24 hours.")
    prompt = Renderer(model).render(AGENT)
    assert "- Sprint planning\n- Code review\n\n## Goals\n\nAim to" in prompt.content
    assert [fallback.section for fallback in prompt.fallbacks] == ["capabilities"]
    assert reason in prompt.warnings[0]


def test_nli_lets_a_synonym_through():
    model = Scripted(capabilities="You inspect code and plan sprints.")
    assert "You inspect code" in Renderer(model, checker="nli").render(AGENT).content


def test_a_model_never_sees_what_is_verbatim_or_not_for_it():
    model = Scripted()
    Renderer(model).render(FULL, TASK)
    sent = " ".join(message.content for request in model.requests for message in request.messages)
    assert len(model.requests) == 2
    for text in (
        "Never deploy",
        "EU",
        "customer data",
        "pytest",
        "ci.example",
        "Release day",
        "blue",
    ):
        assert text not in sent


def test_an_agent_that_is_only_a_briefing_needs_no_call():
    model, agent = Scripted(), AgentDescriptor(name="a", briefing="Be brief.")
    prompt = Renderer(model).render(agent)
    assert (prompt.content, prompt.enriched, model.requests) == ("Be brief.", False, [])


def raising(request):
    raise RuntimeError("out of memory")


@pytest.mark.parametrize(
    "model", [raising, lambda r: "Sorry, no.", lambda r: '{"identity": 3}', lambda r: None]
)
def test_a_failing_model_gives_the_structural_render_and_one_warning(model):
    prompt = Renderer(model).render(AGENT)
    assert (prompt.content, prompt.enriched) == (render(AGENT).content, False)
    (warning,) = prompt.warnings
    assert "identity, capabilities and goals: the model failed" in warning


def test_a_hung_model_is_given_up_on():
    release = threading.Event()
    prompt = Renderer(lambda request: release.wait(60), timeout=0.05).render(AGENT, TASK)
    release.set()
    assert prompt.content == render(AGENT, TASK).content
    assert "timed out" in prompt.warnings[0]


def test_a_failing_checker_lets_nothing_unverified_through():
    model = Scripted(capabilities="You inspect code and plan sprints.")
    prompt = Renderer(model, checker=raising).render(AGENT)
    assert "inspect" not in prompt.content
    assert "the checker failed" in prompt.warnings[0]


def test_sync_and_async_both_work_inside_a_running_loop():
    async def model(request):
        return restated(request.messages)

    async def notebook():
        return Renderer(model).render(AGENT), await Renderer(model).arender(AGENT)

    first, second = asyncio.run(notebook())
    assert first.enriched
    assert first == second


def test_with_no_model_a_renderer_is_structural():
    assert Renderer().render(FULL, TASK) == render(FULL, TASK)


def test_a_card_gets_descriptions_from_what_was_declared_and_only_those():
    agent = FULL.replace(
        capabilities=[
            FULL.capabilities[0],
            {"name": "triage", "input_types": ["alerts"], "output_types": ["tickets"]},
            {"name": "testing", "vocabulary": "urn:eidos:vocab:capability"},
            "bare",
        ]
    )
    model = Scripted(skill_1="Turns alerts into tickets.", skill_2="Tests and deploys software.")
    prompt = Renderer(model).render(agent, CARD)
    card = json.loads(prompt.content)
    assert_valid_card(card)
    assert [skill["description"] for skill in card["skills"]] == [
        *(FULL.capabilities[0].description, "Turns alerts into tickets.", "testing", "bare")
    ]
    assert model.requests[0].schema["required"] == ["skill_1", "skill_2"]
    assert prompt.descriptor_hash == agent.fingerprint
    report = verify(agent, prompt.content)
    assert (report.missing, report.unsupported) == (("capability:testing", "capability:bare"), ())


@pytest.mark.parametrize(
    "reply",
    [
        {"sub_goals": "First read the diff, then run the tests."},
        {"secondary_goals": "Your main goal is to teach as you review."},
    ],
)
def test_a_rewrite_keeps_the_order_of_steps_and_the_rank_of_goals(reply):
    prompt = Renderer(Scripted(**reply)).render(FULL, TASK)
    assert [fallback.section for fallback in prompt.fallbacks] == list(reply)


def test_a_checker_of_ones_own_that_raises_is_a_fallback():
    class Broken:
        name = identity = "broken"

        async def support(self, statements, evidence):
            raise RuntimeError

    model = Scripted(capabilities="You organise sprints and review code.")
    prompt = Renderer(model, checker=Broken()).render(AGENT)
    assert prompt.content == render(AGENT).content
    assert "RuntimeError" in prompt.warnings[0]


def test_variables_are_filled_before_a_model_or_a_checker_sees_them():
    agent = AgentDescriptor(name="Mira", goals=["Count bolts in {place}."], variables=["place"])
    context = AgentPromptContext().with_variables(place="Leeds")
    prompt = Renderer(Scripted(goals="You count bolts in Leeds.")).render(agent, context)
    assert "You count bolts in Leeds." in prompt.content
    assert verify(agent, prompt).faithful


def test_a_section_that_passes_alone_and_not_among_the_others_falls_back():
    class Moody:
        """Agrees until it is asked about a sentence under its heading."""

        name, identity, is_small = "moody", None, True

        async def support(self, statements, evidence):
            return [None if said.text.startswith("Goals:") else evidence[0] for said in statements]

    prompt = Renderer(Scripted(goals="You reply within 24 hours."), checker=Moody()).render(AGENT)
    assert [(one.section, "among the other" in one.reason) for one in prompt.fallbacks] == [
        ("goals", True)
    ]
    assert verify(AGENT, prompt)
