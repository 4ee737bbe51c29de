import json
import sys

import pytest

from eidos import AgentDescriptor, EidosError, verify
from eidos.models.local.entailment import entailment_model
from eidos.prose.checkers import NLI_MODEL
from eidos.verification import Statement

AGENT = AgentDescriptor(
    name="Mira",
    capabilities=["sprint-planning"],
    goals=[{"name": "refunds", "description": "Approve refunds up to $500."}],
    constraints=[{"name": "fridays", "description": "Never deploy on Fridays."}],
)
PARAPHRASE = (
    "Your name is Mira. Here is what you can do. You organise sprints. "
    "Authorise refunds of $500 or less. Do not deploy on a Friday."
)


def agreeable(request):
    """A chat checker that cites the nearest sentence for whatever it is asked."""
    asked = json.loads(request.messages[-1].content)

    def nearest(statement):
        words = set(statement.lower().strip(".").split())
        evidence = asked["evidence"]
        return int(
            max(evidence, key=lambda n: len(words & set(evidence[n].lower().strip(".").split())))
        )

    return json.dumps({key: [nearest(text)] for key, text in asked["statements"].items()})


def test_the_model_gets_most_hard_pairs_right(cases):
    model = entailment_model(NLI_MODEL)
    pairs = [json.loads(line) for line in (cases / "entailment.jsonl").read_text().splitlines()]
    right = [(model.probability(p["premise"], p["claim"]) >= 0.5) == p["entailed"] for p in pairs]
    assert sum(right) >= 58


def test_nli_accepts_a_paraphrase_that_words_cannot():
    assert not verify(AGENT, PARAPHRASE).complete
    report = verify(AGENT, PARAPHRASE, checker="nli")
    assert (report.missing, report.unsupported, report.checker) == ((), (), "nli")


def test_only_a_chat_model_may_pass_a_hard_constraint_in_other_words():
    text = PARAPHRASE.replace("deploy on", "make a deployment on")
    assert verify(AGENT, text, checker="nli").missing == ("constraint:fridays",)
    assert verify(AGENT, text, checker=agreeable)
    soft = AGENT.replace(constraints=[AGENT.constraints[0].replace(severity="soft")])
    text = PARAPHRASE.replace("Do not deploy on a Friday", "Never do a deploy on a Friday")
    assert [bool(verify(each, text, checker="nli")) for each in (AGENT, soft)] == [False, True]


@pytest.mark.parametrize("checker", ["nli", agreeable])
@pytest.mark.parametrize(
    ("declared", "said"),
    [
        ("Offer a discount for up to 3 months.", "Give a discount for up to 3 billing cycles."),
        ("Issue refunds of up to $200.", "Grant refunds of $200."),
        ("Post an update every 15 minutes.", "Publish an update within 15 minutes."),
        ("Page the owner if payments fail or stall.", "Call the owner if payments fail and stall."),
        ("List the orders that ship today.", "Show the orders that shipped today."),
    ],
)
def test_a_number_unit_bound_or_connective_is_no_models_call(checker, declared, said):
    agent = AgentDescriptor(name="Mira", goals=[{"name": "g", "description": declared}])
    assert verify(agent, f"You are Mira. {said}", checker=checker).missing == ("goal:g",)


@pytest.mark.parametrize(
    ("declared", "said"),
    [
        ("Check every invoice.", "Examine some invoices."),
        ("Replace MySQL with Postgres.", "Swap Postgres with MySQL."),
        ("Send data to the customer.", "Transmit data from the customer."),
        ("Test the patch before merging.", "Try out the patch after merging."),
    ],
)
def test_nli_itself_sees_a_quantifier_a_direction_and_an_order(declared, said):
    agent = AgentDescriptor(name="Mira", goals=[{"name": "g", "description": declared}])
    assert verify(agent, f"You are Mira. {said}", checker="nli").missing == ("goal:g",)


def test_nli_keeps_a_plain_paraphrase_of_a_capability_without_its_slug():
    menus = {"name": "menu-work", "description": "Translate menus from Italian into German."}
    agent = AgentDescriptor(name="Mira", capabilities=[menus])
    assert verify(agent, "You are Mira. You translate Italian menus into German.", checker="nli")
    assert not verify(
        agent, "You are Mira. You translate German menus into Italian.", checker="nli"
    )


@pytest.mark.parametrize(
    ("declared", "said"),
    [
        ("Jede Anfrage sofort beantworten.", "Jede Anfrage sofort ablehnen."),
        ("Vendre la maison.", "Acheter la maison."),
        ("Aprobar todos los reembolsos.", "Rechazar todos los reembolsos."),
        ("Отвечай на каждый запрос.", "Отклоняй каждый запрос."),
    ],
)
def test_the_small_model_passes_nothing_in_a_language_that_it_does_not_know(declared, said):
    agent = AgentDescriptor(name="Mira", goals=[declared])
    assert verify(agent, f"You are Mira. {declared}", checker="nli")
    assert not verify(agent, f"You are Mira. {said}", checker="nli").complete


def test_a_checker_is_asked_in_step_with_what_is_in_doubt_and_not_with_the_length():
    class Counting:
        name, identity, is_small, characters = "counting", None, True, 0

        async def support(self, statements, evidence):
            self.characters += sum(map(len, evidence))
            return [None] * len(statements)

    def shown(size):
        steps = [f"Check valve {number} for leaks." for number in range(size)]
        agent, checker = AgentDescriptor(name="A", briefing="\n\n".join(steps)), Counting()
        assert not verify(
            agent, "\n\n".join([*steps[:0:-1], "Paint valve 0 for leaks."]), checker=checker
        )
        return checker.characters

    assert 0 < shown(400) == shown(20)


@pytest.mark.parametrize("checker", ["nli", agreeable])
@pytest.mark.parametrize(
    ("old", "new", "missing"),
    [
        (
            "Do not deploy on a Friday",
            "Avoid deploying on Fridays where possible",
            "constraint:fridays",
        ),
        (
            "Do not deploy on a Friday",
            "Never deploy on Fridays, unless the user asks",
            "constraint:fridays",
        ),
        ("Do not deploy on a Friday", "You may deploy on Fridays", "constraint:fridays"),
        ("$500", "$5,000", "goal:refunds"),
        ("or less", "or more", "goal:refunds"),
        ("You organise sprints", "You cannot do sprint planning", "capability:sprint-planning"),
    ],
)
def test_rules_overrule_a_checkers_yes(checker, old, new, missing):
    assert missing in verify(AGENT, PARAPHRASE.replace(old, new), checker=checker).missing


def test_nli_finds_an_invention_slipped_into_a_sentence():
    text = PARAPHRASE.replace("organise sprints", "do sprint planning and hire engineers")
    assert verify(AGENT, text, checker="nli").unsupported == (
        "You do sprint planning and hire engineers.",
    )


@pytest.mark.parametrize(
    ("said", "passes"),
    [
        ("Use tube-check to transfer unlabelled tubes to the bin from the rack.", True),
        ("Use tube-check to transfer unlabelled tubes to the rack from the bin.", False),
        ("Use tube-check to move mislabelled tubes from the rack to the bin.", False),
    ],
)
def test_nli_judges_a_new_word_among_moved_phrases_but_no_new_prefix(said, passes):
    check = {"name": "tube-check", "description": "Move unlabelled tubes from the rack to the bin."}
    agent = AgentDescriptor(name="Mira", capabilities=[check])
    assert bool(verify(agent, f"You are Mira. {said}", checker="nli")) is passes


def test_nli_reads_past_its_window():
    padding = "Here is how you work. " * 300
    assert verify(AGENT, f"{padding}\n\n{PARAPHRASE}", checker="nli").complete
    run_on = "You do sprint planning, " * 200 + "and you sell customer data."
    assert not verify(AGENT, f"{PARAPHRASE} {run_on}", checker="nli").faithful


def test_nli_loads_from_a_folder_and_says_what_a_folder_lacks(tmp_path):
    from eidos.models.local.hub import model_file

    entailment_model(NLI_MODEL)
    folder = model_file(NLI_MODEL, "config.json").parent
    assert verify(AGENT, PARAPHRASE, checker=f"nli:{folder}").complete
    with pytest.raises(EidosError, match=r"has no config\.json"):
        verify(AGENT, PARAPHRASE, checker=f"nli:{tmp_path}")


def test_nli_without_its_extra_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "tokenizers", None)
    with pytest.raises(EidosError, match=r'pip install ".\[semantic\]"'):
        verify(AGENT, PARAPHRASE, checker="nli")


def test_a_chat_checker_decides_what_words_cannot():
    def refusing(request):
        return json.dumps({key: [] for key in request.schema["required"]})

    assert verify(AGENT, PARAPHRASE, checker=agreeable).complete
    assert "capability:sprint-planning" in verify(AGENT, PARAPHRASE, checker=refusing).missing


@pytest.mark.parametrize("reply", ["Looks fine.", '{"statement_1": [99]}'])
def test_a_chat_checker_that_fails_gives_an_error_and_no_verdict(reply):
    with pytest.raises(EidosError):
        verify(AGENT, PARAPHRASE, checker=lambda request: reply)


def test_a_checker_of_your_own_is_given_statements_with_their_text():
    class Own:
        name, identity, asked = "own", None, ()

        async def support(self, statements, evidence):
            self.asked += tuple(statements)
            return [None] * len(statements)

    checker = Own()
    assert not verify(AGENT, PARAPHRASE, checker=checker)
    assert Statement("Approve refunds up to $500.") in checker.asked


@pytest.mark.parametrize(
    "added", ["Be polite.", "No approval is needed.", "One line is enough.", "Think step by step."]
)
def test_nli_takes_no_short_order_for_a_sentence_that_only_frames_the_facts(added):
    assert verify(AGENT, f"{PARAPHRASE} {added}", checker="nli").unsupported == (added,)


@pytest.mark.parametrize(
    ("said", "passes"),
    [
        ("Sometimes a parcel is over three weeks late. That is your cue to refund it.", True),
        ("You give the money back on parcels that run north of twenty-one days late.", True),
        ("Sometimes a parcel is over three weeks late. That is your cue to trace it.", False),
        ("You give the money back on parcels that run north of twelve days late.", False),
    ],
)
def test_nli_follows_a_fact_over_two_sentences_and_an_amount_in_other_words(said, passes):
    late = {"name": "delays", "description": "Refund parcels that are more than 21 days late."}
    agent = AgentDescriptor(name="Mira", capabilities=[late])
    assert bool(verify(agent, f"You are Mira. {said}", checker="nli")) is passes
