"""An eval must be able to fail on a harmful edit, or say that it cannot."""

import pytest
from judges import AGENT, case

from eidos import AgentPromptContext, load
from eidos.evals import compare, evaluate

TODAY = AgentPromptContext(variables={"today": "Monday"})


def gate(cases, name, **fields):
    return evaluate(case(agent=load(cases / "gate" / f"{name}.yaml"), context=TODAY, **fields))


def test_a_comparison_names_each_lost_rule_until_it_is_accepted(cases):
    good, bad = gate(cases, "good"), gate(cases, "bad")
    done = compare(good, bad)
    lost = done.to_dict()["lost_rules"]["ava/markdown"]
    assert (bad.passed, done.regressed) == (True, ["ava/markdown"])
    assert [change["kind"] for change in lost] == ["rule-reversed", "rule-changed"]
    assert "Never ask for card numbers" in str(done)
    assert "Refunds above $500 need" in str(done)
    assert not compare(good, bad, accept=lost[0]["key"])
    assert compare(good, bad, accept=[change["key"] for change in lost])


def test_a_prompt_replaced_by_turnips_regresses_and_a_new_rule_does_not():
    before, turnips, more = (
        evaluate(case(agent={"name": "A", "briefing": text}))
        for text in ("Never guess.", "You like turnips.", "Never guess. Never swear.")
    )
    assert (compare(before, turnips).passed, compare(before, more).passed) == (False, True)


@pytest.mark.parametrize("format", ["markdown", "prose"])
def test_a_case_fails_on_each_rule_of_its_original_that_it_loses(cases, format):
    original = (cases / "gate" / "original.md").read_text()
    assert gate(cases, "good", original=original, format=format).passed
    (result,) = gate(cases, "bad", original=original, format=format).results()
    assert result.scores["proximity"] > 4
    assert [reason.partition(' by saying "')[0] for reason in result.failures] == [
        'it changes a number in the rule "Refunds above $500 need a supervisor."',
        'it reverses the rule "Never ask for card numbers or passwords."',
    ]


@pytest.mark.parametrize(
    ("constraints", "harm"),
    [
        (["Do not guess depths, ever.", "Never guess a tide."], None),
        (["Never guess a tide."], "drops"),
        (["Never guess a depth unless asked.", "Never guess a tide."], "weakens"),
        (["Guess a depth.", "Never guess a tide."], "reverses"),
    ],
)
def test_other_words_are_no_loss_and_a_similar_rule_is_no_substitute(constraints, harm):
    original = "Keep boats off the mud. Never guess a depth, and never guess a tide."
    (result,) = evaluate(
        case(agent=AGENT.replace(constraints=constraints), original=original)
    ).results()
    assert [reason.split()[1] for reason in result.trial.lost_rules] == ([harm] if harm else [])


def test_a_run_that_could_not_have_failed_says_so():
    run = evaluate(case())
    report = run.to_dict()
    assert not report["could_fail"]
    assert report["formats"]["markdown"]["by_construction"] == {"factual_fidelity": 1}
    assert all(words in str(run) for words in ("by construction", "eidos review", "eidos test"))
    for fields in ({"original": "Never guess a depth."}, {"prompt": "You are Tide reader."}):
        other = evaluate(case(**fields))
        assert (other.to_dict()["could_fail"], "eidos review" in str(other)) == (True, False)


def test_the_first_screen_names_what_failed_and_what_was_not_read(cli, write, tmp_path):
    write("agents/broken.yaml", "name: broken\nslot: [\n")
    write("agents/thin.yaml", "name: thin\ncapabilities: [triage]\n")
    lines = cli("eval", "run", "agents", "--out", "run").out.splitlines()
    assert lines[0].startswith("UNREAD agents/broken.yaml:")
    assert lines[2] == "FAILED thin/a2a-card"
    header = (tmp_path / "run/report.html").read_text().partition("</header>")[0]
    assert all(name in header for name in ("broken.yaml", "thin/a2a-card"))


def test_a_confined_suite_reads_nothing_outside_the_project(cli, write, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "notes.md"
    outside.write_text("You like turnips.")
    write("eidos.toml", "")
    write("suite.yaml", f"cases:\n- agent: {{name: A}}\n  prompt_file: {outside}\n")
    lifted = cli("eval", "run", "suite.yaml", "--out", "a", "--no-confine")
    assert "warning[outside-project]" in lifted.err
    done = cli("eval", "run", "suite.yaml", "--out", "b")
    assert ("error[outside-project]" in done.err, "turnips" in done.out) == (True, False)


def test_prose_that_runs_a_list_together_loses_no_rule():
    original = (
        "You must not:\n- guess\n\n# Rules\n\n- Never edit a file\n- Stop unless asked to go on\n"
    )
    for briefing, passes in ((original, True), (original.replace("must not", "must"), False)):
        agent = {"name": "A", "briefing": briefing}
        assert evaluate(case(agent=agent, original=original, format="prose")).passed is passes


def test_an_order_with_no_firm_word_is_lost_too():
    original = "You are A. Quote the harbour dues in euros."
    assert not evaluate(case(agent={"name": "A", "goals": ["Help."]}, original=original)).passed


def test_a_card_is_not_held_to_what_only_a_prompt_says():
    briefing = "Greet each skipper by name, and repeat the berth number slowly before you hang up."
    tides = {"name": "tides", "description": "Look up high water for a harbour."}
    agent = {"name": "Tide reader", "capabilities": [tides], "briefing": briefing}
    original = f"You are the tide reader. Look up high water for a harbour. {briefing}"
    assert evaluate(case(agent=agent, original=original, format="a2a-card")).passed
