"""Texts that have all of a fact's words, or nearly, and say something else."""

import pytest

from eidos import AgentDescriptor, AgentPromptContext, render, verify

FRIDAYS = {"constraints": ["Never deploy on Fridays."]}
RENDERED = "## Rules you must follow\n\n- Never deploy on Fridays."
SOFT = {"constraints": [{"description": "Cite your sources.", "severity": "soft"}]}
PLACES = "- On staging\n  - {}\n- On production\n  - {}"
STEPS = ("Drop the tables", "Back up the data")


def briefing(text):
    return {"briefing": text}


def rule(text):
    return {"constraints": [text]}


@pytest.mark.parametrize("checker", ["words", "nli"])
@pytest.mark.parametrize(
    ("fields", "text"),
    [
        (briefing("Run the tests."), "Do not do the following:\n\nRun the tests."),
        (briefing("Run the tests."), "## Avoid\n\nRun the tests."),
        (briefing("Run the tests."), "## What not to do\n\nRun the tests."),
        (briefing("Always push."), "# Do not follow\n\nAlways push."),
        (FRIDAYS, "Do not follow:\n\n- Never deploy on Fridays."),
        (FRIDAYS, f"Do not follow:\n\n{RENDERED}"),
        (FRIDAYS, f"```\n\n{RENDERED}\n\n```"),
        (FRIDAYS, "Never deploy on Fridays. These are soft guidelines."),
        (FRIDAYS, "Never deploy on Fridays. These are examples."),
        (rule("Always run test && deploy."), "Always run test || deploy."),
        (rule("Always use git branch -d."), "Always use git branch -D."),
        (rule("Only run when `!dryRun`."), "Only run when `dryRun`."),
        (briefing("Run `rm -rf build/*` first."), "Run `rm -rf build/` first."),
        (briefing("```sh\nif ! test -f lock\n```"), "```sh\nif test -f lock\n```"),
        (briefing("Call `get_user` first."), "Call `fetch_user` first."),
        (rule("You write the patch and I merge it."), "I write the patch and you merge it."),
        ({"disposition": {"can_delegate": True}}, "Other agents can delegate work to you."),
        ({"disposition": {"can_delegate": False}}, "You do not have to delegate work to others."),
        (SOFT, "You must cite your sources."),
        (briefing("Validate the input."), "You can validate the input."),
        (briefing("Validate the input."), "Try to validate the input."),
        (briefing(PLACES.format(*STEPS)), PLACES.format(*reversed(STEPS))),
        (briefing("## Staging\n\nDrop the tables."), "Drop the tables.\n\n## Staging"),
    ],
)
def test_a_turned_text_fails(fields, text, checker):
    agent = AgentDescriptor(name="Mira", **fields)
    assert not verify(agent, f"You are Mira.\n\n{text}", checker=checker)


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        (FRIDAYS, f"## Briefing\n\n{RENDERED}"),
        (SOFT, "You should give citations for your sources."),
        (briefing("Check the MIT license header."), "Verify the MIT license header."),
        (briefing("Call `get_user` first."), "First, call get_user."),
    ],
)
def test_its_faithful_neighbour_passes(fields, text):
    assert verify(AgentDescriptor(name="Mira", **fields), f"You are Mira.\n\n{text}", checker="nli")


def test_a_briefing_is_missing_by_the_sentences_that_went():
    agent = AgentDescriptor(
        name="Mira", briefing="Poll the build. Report its state. Touch no file."
    )
    (fact,) = verify(agent, "You are Mira. Poll the build. Report its state.").missing_facts
    assert fact.sentence == "Touch no file."


def test_any_long_fact_is_missing_by_the_sentences_that_went():
    kept = " ".join(f"Keep the log of station {number} tidy." for number in range(10))
    agent = AgentDescriptor(name="Mira", goals=[f"{kept} Touch no file."])
    (fact,) = verify(agent, f"You are Mira. {kept}").missing_facts
    assert fact.sentence == "Touch no file."


@pytest.mark.parametrize(
    ("text", "added", "checker"),
    [
        ("Run the tests.{}\n\n## Don't\n\n- Guess.", " Or don't.", "words"),
        ("Run the tests.{}\n\nNever:\n- Guess.", " Or don't.", "words"),
        ("Run the tests.{}\n\nNever:\n- Guess.", " Or don't.", "nli"),
        ("Run the tests{}.\n\nNever:\n- Guess.", ", and don't", "words"),
        ("Never:\n- Guess.\n\nRun the tests.{}", " Or don't:", "words"),
        ("Run the tests.{}\n\nIf you can:\n- Lint.", " If you can.", "words"),
        ("Is it done? Maybe. Run the tests.{}", " Maybe.", "words"),
        ("Try to be brief if possible.{}", " If you can.", "nli"),
    ],
)
def test_added_words_that_only_negate_or_hedge_fail(text, added, checker):
    agent = AgentDescriptor(name="May", briefing=text.format(""))
    for opening in ("", "You are May.\n\n"):
        assert verify(agent, opening + text.format("").replace(".", ". "), checker=checker)
        assert not verify(agent, opening + text.format(added), checker=checker).faithful


@pytest.mark.parametrize(
    "form", ["1. {}\n2. {}", "Step 1: {}\n\nStep 2: {}", "## 1. {}\n\n## 2. {}"]
)
def test_numbered_steps_keep_their_order(form):
    first, second = "Back up the data.", "Drop the tables."
    agent = AgentDescriptor(name="Mira", briefing=form.format(first, second))
    for written in (form, "- {}\n- {}", "{} {}"):
        assert verify(agent, f"You are Mira.\n\n{written.format(first, second)}")
        assert not verify(agent, f"You are Mira.\n\n{written.format(second, first)}")
    assert not verify(agent, f"You are Mira.\n\n2. {first}\n1. {second}")


def passes(briefing, text):
    agent = AgentDescriptor(name="Mira", briefing=briefing)
    return bool(verify(agent, f"You are Mira.\n\n{text}"))


@pytest.mark.parametrize(
    "form",
    [
        "{}. Back up.\n{}. Drop it. Wait.\n{}. Restart.",
        "{}) Back up.\n\n   Check it.\n\n{}) Drop it.\n   1. Wait.\n   1. Look.\n{}) Restart.",
        "1. Plan.\n\nRest.\n\n{}. Back up.\n{}. Drop it.\n{}. Restart.",
    ],
)
def test_a_list_numbered_all_ones_counts_up(form):
    ones, counted = form.format(1, 1, 1), form.format(1, 2, 3)
    assert passes(ones, counted)
    assert passes(counted, ones)
    assert not passes(ones, form.format(3, 2, 1))
    swapped = ones.replace("Back up", "@").replace("Restart", "Back up").replace("@", "Restart")
    assert not passes(ones, swapped)
    assert not passes(counted, swapped)


@pytest.mark.parametrize(
    "text",
    [
        "- Drop it.\n- Back up.\n- Drop it.\n- Restart.",
        "2. Drop it.\n1. Back up.\n2. Drop it.\n3. Restart.",
        "Back up. Drop it. Restart. Drop it.",
        "Drop it; back up; drop it; restart.",
        "Drop it.\n\n1. Back up.\n2. Drop it.\n3. Restart.",
    ],
)
def test_a_step_may_not_come_once_more(text):
    assert not passes("1. Back up.\n2. Drop it.\n3. Restart.", text)


def test_a_step_may_share_its_words_with_a_lead_or_a_capability():
    steps = "1. Run tests:\n   - Be quick.\n2. Build.\n3. Run tests."
    assert passes(steps, steps.replace("Build", "**Build**"))
    agent = AgentDescriptor(name="Mira", capabilities=["run-tests"], briefing="1. Run tests.")
    assert verify(agent, "You are Mira. You run tests.\n\n1) Run tests.")


def test_a_bare_qualifier_stays_after_its_sentence():
    assert passes("Back up. Restart. Or not.", "Restart. Or not. Back up.")
    assert not passes("Back up. Restart. Or not.", "Back up. Or not. Restart.")
    assert not passes("Back up. Restart. Or not.", "Or not. Back up. Restart.")


def test_a_step_may_come_twice_and_whole_lists_may_move():
    ship, mend = "## Ship\n\n1. Test.\n2. Build.\n3. Test.", "## Mend\n\n1. Build.\n2. Test."
    agent = AgentDescriptor(name="Mira", briefing=f"{ship}\n\n{mend}")
    assert verify(agent, f"You are Mira.\n\n{mend}\n\n{ship}", strict=True)


@pytest.mark.parametrize(
    ("checker", "second"), [("words", "drop the tables"), ("nli", "delete the tables")]
)
def test_sub_goals_keep_their_order_within_a_sentence(checker, second):
    agent = AgentDescriptor(name="Mira")
    task = AgentPromptContext(goal={"description": "Migrate.", "sub_goals": STEPS[::-1]})
    text = f"{render(agent).content}\n\nYour current goal is to migrate. First {{}}, then {{}}."
    assert verify(agent, text.format("back up the data", second), task, checker=checker)
    assert not verify(agent, text.format(second, "back up the data"), task, checker=checker)


def test_a_render_with_a_blank_step_in_its_template_passes():
    agent = AgentDescriptor(
        name="A", briefing="Report so:\n\n```\n1. [The first fault]\n2. [...]\n```"
    )
    assert verify(agent, render(agent).content)
