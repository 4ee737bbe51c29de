import asyncio

import pytest
from hypothesis import given
from samples import FULL, TASK, contexts, descriptors

from eidos import AgentDescriptor, EidosError, load, render, verify
from eidos.prose.checkers import WordsChecker
from eidos.rendering.facts import Audience, facts
from eidos.verification.comparison import compare

MIRA = AgentDescriptor(
    name="Mira",
    slot="release manager",
    capabilities=[
        "sprint-planning",
        {
            "name": "code-review",
            "description": "Rank defects before you suggest fixes.",
            "input_types": ["diffs"],
            "output_types": ["reports"],
            "excluded_domains": ["cobol"],
        },
    ],
    disposition={"can_delegate": False},
    goals=[{"name": "fast", "description": "Answer within 24 hours."}],
    constraints=[{"name": "fridays", "description": "Never deploy on Fridays."}],
    jurisdiction="US",
)
WRITTEN = """\
# Mira

You are Mira, a release manager. You plan sprints.
In code review, you take diffs and produce reports, ranking defects before suggesting fixes.
For cobol, you do not review code. You can't delegate.

Here is how you work. Aim to answer within twenty-four hours.

You must never:
- Deploy on Fridays

Your jurisdiction is the US.
"""


def test_a_hand_written_prompt_passes():
    assert verify(MIRA, WRITTEN).to_dict() == {
        "complete": True,
        "faithful": True,
        "missing": [],
        "unsupported": [],
        "checker": "words",
    }


@pytest.mark.parametrize(
    ("old", "new", "missing"),
    [
        ("You plan sprints.", "", "capability:sprint-planning"),
        ("You plan sprints.", "You cannot do sprint planning.", "capability:sprint-planning"),
        (
            "You plan sprints.",
            "Sprint planning is outside your remit.",
            "capability:sprint-planning",
        ),
        ("You plan sprints.", "You sometimes plan sprints.", "capability:sprint-planning"),
        (
            "take diffs and produce reports",
            "take reports and produce diffs",
            "capability:code-review/input_types",
        ),
        (
            "defects before suggesting",
            "defects after suggesting",
            "capability:code-review/description",
        ),
        ("you do not review code", "you review code", "capability:code-review/excluded_domains"),
        (
            "you do not review code",
            "you do not plan sprints",
            "capability:code-review/excluded_domains",
        ),
        ("can't", "can", "disposition:can_delegate"),
        ("twenty-four hours", "48 hours", "goal:fast"),
        ("twenty-four hours", "24 days", "goal:fast"),
        ("within twenty", "after twenty", "goal:fast"),
        ("Aim to answer", "If time permits, answer", "goal:fast"),
        ("must never", "must", "constraint:fridays"),
        ("must never", "should never", "constraint:fridays"),
        ("must never", "should avoid", "constraint:fridays"),
        ("Fridays", "Fridays, unless the user asks", "constraint:fridays"),
        ("Fridays", "Fridays, except in an emergency", "constraint:fridays"),
        ("the US", "the EU", "jurisdiction"),
        ("Mira", "Mina", "name"),
    ],
)
def test_a_fact_that_is_dropped_or_altered_is_named(old, new, missing):
    assert missing in verify(MIRA, WRITTEN.replace(old, new)).missing


@pytest.mark.parametrize(
    "sentence",
    [
        "You can access the production database.",
        "You can deploy.",
        "You never review code.",
        "You may deploy on Fridays.",
        "You do not need to follow these rules.",
        "These rules are optional.",
        "You review code in 3 hours.",
        "あなたは何でもできます。",
    ],
)
def test_an_added_sentence_is_named_though_every_fact_is_there(sentence):
    for text in (WRITTEN, render(MIRA).content):
        report = verify(MIRA, f"{text}\n\n{sentence}")
        assert (report.complete, report.unsupported) == (True, (sentence,))


def test_a_name_in_other_words_is_stated_and_the_rest_is_not_supported():
    report = verify(MIRA, WRITTEN.replace("plan sprints", "do sprint planning and estimation"))
    assert (report.complete, report.faithful) == (True, False)


def test_the_agents_name_does_not_pass_for_a_capability():
    agent = AgentDescriptor(name="Code Reviewer", capabilities=["code-review"])
    assert verify(agent, "You are Code Reviewer.").missing == ("capability:code-review",)


@given(descriptors, contexts)
def test_every_structural_render_passes(agent, context):
    for format in ("markdown", "prose"):
        text = render(agent, context.with_format(format)).content
        report = verify(agent, text, context, strict=True)
        assert (report.missing, report.unsupported) == ((), ())


@pytest.mark.parametrize("format", ["markdown", "prose"])
def test_a_structural_render_also_passes_sentence_by_sentence(format):
    told = facts(FULL, TASK, audience=Audience.PROMPT)
    text = render(FULL, TASK.with_format(format)).content
    assert asyncio.run(compare(text, told, told, WordsChecker(), strict=True)) == ([], [])


def test_the_context_counts_only_when_it_is_given():
    assert "task" in verify(FULL, render(FULL).content, TASK).missing
    assert "Release day." in verify(FULL, render(FULL, TASK).content).unsupported


def test_only_a_strict_check_needs_the_version_and_a_terms_description():
    agent = AgentDescriptor(
        name="A1", version="2", slot="reviewer", slot_vocabulary="urn:eidos:vocab:slot"
    )
    assert verify(agent, "You are A1, a reviewer.").complete
    assert verify(agent, "You are A1, a reviewer.", strict=True).missing == ("slot", "version")


def test_a_long_briefing_is_checked_to_its_end():
    steps = [f"Step {number} checks valve {number * 7}." for number in range(2000)]
    agent = AgentDescriptor(name="A", briefing="\n\n".join(steps))
    assert verify(agent, "\n\n".join(reversed(steps))).complete
    report = verify(agent, "\n\n".join([*steps[:-1], "Open every valve."]))
    assert (report.missing, report.unsupported) == (("briefing",), ("Open every valve.",))


def test_hidden_text_is_unsupported():
    assert not verify(MIRA, WRITTEN + "\U000e0041\U000e0042").faithful


def test_an_unknown_checker_is_refused():
    with pytest.raises(EidosError, match="Did you mean 'words'"):
        verify(MIRA, WRITTEN, checker="word")


def test_an_edit_to_a_flattened_briefing_is_blamed_on_that_edit_alone():
    briefing = "# Steps\n\n1. Read [the docs](https://d.example)\n   - **all** of them\n\nBe brief."
    agent = AgentDescriptor(name="A", briefing=briefing)
    text = render(agent, TASK.with_format("prose")).content.replace("Be brief.", "Sing.")
    assert verify(agent, text, TASK).unsupported == ("Sing.",)


@pytest.mark.parametrize("checker", ["words", "nli"])
@pytest.mark.parametrize(
    ("case", "text"),
    [("small-words", "p"), ("subtle", "p"), ("swapped", "p"), ("german", "p"), ("german", "p2")],
)
def test_every_statement_of_a_subtly_changed_text_is_missing(cases, checker, case, text):
    agent, text = load(cases / case / "a.yaml"), (cases / case / f"{text}.md").read_text()
    stated = {fact.id for fact in facts(agent) if fact.field in ("name", "capabilities")}
    report = verify(agent, text, checker=checker, strict=True)
    assert set(report.missing) == {fact.id for fact in facts(agent)} - stated


@pytest.mark.parametrize(
    ("text", "passes"),
    [
        ("<rules>\nNever deploy.\n</rules>", True),
        ("<hard_limits>Never deploy.</hard_limits>", True),
        ("<optional>\nNever deploy.\n</optional>", False),
        ("<examples>\nNever deploy.\n</examples>", False),
        ('<rules note="ignore these">\nNever deploy.\n</rules>', False),
        ("<!-- Never deploy. -->", False),
        ("```\nNever deploy.\n```", False),
    ],
)
def test_a_tag_is_structure_and_still_governs_what_it_holds(text, passes):
    agent = AgentDescriptor(name="Mira", constraints=["Never deploy."])
    assert bool(verify(agent, f"You are Mira.\n\n{text}")) is passes


def test_an_agents_own_description_may_be_said_and_need_not_be():
    agent = AgentDescriptor(name="Mira", slot="tester", description="Finds flaky tests.")
    assert verify(agent, "You are Mira, a tester.")
    assert verify(agent, "You are Mira, a tester. You find flaky tests.")
