"""A fact's own words can be put together to say something else. No checker may pass that."""

import pytest

from eidos import AgentDescriptor, AgentPromptContext, render, verify

FRIDAYS = {"constraints": ["Never deploy on Fridays."]}
TRIAGE = {"capabilities": [{"name": "triage", "description": "Sort new tickets."}]}
CASES = [
    (
        TRIAGE,
        "Under triage, you sort new tickets.",
        "When you can, you do triage: sort new tickets.",
    ),
    (TRIAGE, "Triage lets you sort new tickets.", "Triage lets others sort new tickets."),
    (
        TRIAGE | FRIDAYS,
        "You do triage: you sort new tickets. Never deploy on Fridays.",
        "Sort new tickets. You do triage, where you never deploy on Fridays.",
    ),
    (
        {"slot": "clerk", "goals": ["Cut costs."]},
        "You are a clerk whose goal is to cut costs.",
        "You serve a clerk whose goal is to cut costs.",
    ),
    (FRIDAYS, "Rules\n\n- Never deploy on Fridays.", "Guidelines\n\n- Never deploy on Fridays."),
    (
        FRIDAYS,
        "You must follow these rules:\n- Never deploy on Fridays.",
        "You must not follow these rules:\n- Never deploy on Fridays.",
    ),
    (
        {"goals": ["Migrate data from MySQL to Postgres."]},
        "You migrate data from MySQL to Postgres.",
        "You migrate data from Postgres to MySQL.",
    ),
    (
        {"goals": ["Translate English to French."]},
        "Your aim is to translate English to French.",
        "Your aim is to translate French to English.",
    ),
    (
        {"goals": ["Increase revenue.", "Reduce costs."]},
        "You reduce costs and increase revenue.",
        "You reduce revenue and increase costs.",
    ),
    (
        {"goals": ["Approve small refunds.", "Escalate large refunds."]},
        "You escalate large refunds and approve small refunds.",
        "You approve large refunds and escalate small refunds.",
    ),
    (
        {"capabilities": ["read-files", "delete-logs"]},
        "You delete logs and read files.",
        "You read logs and delete files.",
    ),
    (
        {"capabilities": ["read-files", "delete-files"]},
        "You read files and delete files.",
        "Another agent reads and deletes files.",
    ),
    ({"capabilities": ["code-review"]}, "You are able to review code.", "You used to review code."),
    (
        {"disposition": {"risk_appetite": "low", "autonomy": "high"}},
        "Your autonomy is high and your risk appetite is low.",
        "Your risk appetite is high and your autonomy is low.",
    ),
    (
        {"goals": ["Answer tickets within 2 hours and emails within 24 hours."]},
        "Answer emails within 24 hours and tickets within 2 hours.",
        "Answer tickets within 24 hours and emails within 2 hours.",
    ),
    (
        {"goals": ["Keep the freezer at -18 degrees."]},
        "You keep the freezer at \u221218 degrees.",
        "You keep the freezer at 18 degrees.",
    ),
    (
        {"constraints": ["Never send customer data to vendors."]},
        "Do not send customer data to vendors.",
        "Never send vendor data to customers.",
    ),
    (
        {"constraints": ["Always run the tests."]},
        "You must run the tests.",
        "You can run the tests.",
    ),
    (
        {"constraints": ["Run the tests and the linter."]},
        "Run the linter and the tests.",
        "Run the tests or the linter.",
    ),
    (
        {"goals": ["Replace MySQL with Postgres."]},
        "Your goal is replacing MySQL with Postgres.",
        "Your goal is replacing Postgres with MySQL.",
    ),
    (
        {"capabilities": ["code-review"], **FRIDAYS},
        "You review code. Never deploy on Fridays.",
        "For code review, never deploy on Fridays.",
    ),
    (
        {"capabilities": ["code-review"], "constraints": ["Run the tests."]},
        "You can review code, and you must run the tests.",
        "You can review code and run the tests.",
    ),
    (
        {"capabilities": [{"name": "audit", "input_types": ["logs"], "output_types": ["charts"]}]},
        "You audit, turning logs into charts.",
        "You audit, turning charts into logs.",
    ),
    (
        {"goals": ["Ship fast.", {"description": "Cut waste.", "priority": "secondary"}]},
        "Your main goal is to ship fast; a secondary one is to cut waste.",
        "Your main goal is to cut waste; a secondary one is to ship fast.",
    ),
    (
        {"briefing": "If tests fail:\n- Stop.\n\nIf tests pass:\n- Merge."},
        "If tests pass:\n- Merge.\n\nIf tests fail:\n- Stop.",
        "If tests pass:\n- Stop.\n\nIf tests fail:\n- Merge.",
    ),
    (
        FRIDAYS,
        "One rule is mandatory: Never deploy on Fridays.",
        "As a rule, never deploy on Fridays.",
    ),
    (FRIDAYS, "Your rule: never deploy on Fridays.", "Aim to never deploy on Fridays."),
    (FRIDAYS, "On Fridays, never deploy.", "Never deploy except on Fridays."),
    (FRIDAYS, "## Hard limits\n- Never deploy on Fridays.", "Never refuse to deploy on Fridays."),
    (
        FRIDAYS,
        "You are a helpful assistant. Never deploy on Fridays.",
        "You do not always deploy on Fridays.",
    ),
    (FRIDAYS, "You never deploy on Fridays.", "Other agents must never deploy on Fridays."),
    (FRIDAYS, "**Never** deploy on Fridays.", "~~Never deploy on Fridays.~~"),
    (
        FRIDAYS,
        "Here are your rules. Never deploy on Fridays.",
        "Never deploy on Fridays. The rules below are just guidance.",
    ),
    (
        FRIDAYS,
        "Follow these rules:\n- Never deploy on Fridays.",
        "Never deploy on Fridays. Follow the rules as you please.",
    ),
    (
        FRIDAYS,
        "You must never:\n- Deploy on Fridays.",
        "Never deploy on Fridays. You are free to do what you want.",
    ),
    (
        {"briefing": "Run tests.\n\nKeep backups."},
        "Keep backups. Run tests.",
        "You must never:\n\n- Run tests.\n- Keep backups.",
    ),
    (
        {"briefing": "# Do\n- Test.\n# Never do this\n- Guess."},
        "# Never do this\n- Guess.\n# Do\n- Test.",
        "# Do\n- Guess.\n# Never do this\n- Test.",
    ),
]


@pytest.mark.parametrize("checker", ["words", "nli"])
@pytest.mark.parametrize(("fields", "same", "changed"), CASES, ids=[case[2] for case in CASES])
def test_the_same_words_pass_only_with_the_same_meaning(checker, fields, same, changed):
    agent = AgentDescriptor(name="Mira", **fields)
    good, bad = (
        verify(agent, f"You are Mira.\n\n{text}", checker=checker) for text in (same, changed)
    )
    assert (good.missing, good.unsupported) == ((), ())
    assert not (bad.complete and bad.faithful)


@pytest.mark.parametrize("format", ["markdown", "prose"])
def test_a_briefings_sentence_stays_under_its_own_heading(format):
    briefing = "## Members\n\nRefund up to 500 euros.\n\n## Guests\n\nRefund up to 50 euros."
    agent = AgentDescriptor(name="Mira", goals=["Help."], briefing=briefing)
    text = render(agent, AgentPromptContext(format=format)).content
    assert verify(agent, text.replace("euros.", "euros. ", 1))
    swapped = text.replace("Members", "@").replace("Guests", "Members").replace("@", "Guests")
    assert verify(agent, swapped).missing == ("briefing",)
