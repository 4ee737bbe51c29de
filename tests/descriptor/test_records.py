import copy
import pickle

import pytest
from hypothesis import given
from samples import FULL, TASK, descriptors

from eidos import (
    AgentCapability,
    AgentDescriptor,
    AgentPromptContext,
    AgentValidationError,
    EidosError,
    GoalContext,
    Resource,
    render,
)


def problems_of(make, *arguments, **fields):
    with pytest.raises(AgentValidationError) as caught:
        make(*arguments, **fields)
    return [(problem.field, problem.code) for problem in caught.value.problems]


def test_one_error_lists_every_problem_with_its_path():
    assert problems_of(
        AgentDescriptor,
        name=" ",
        slott="x",
        capabilities=["ok", {"name": "b", "quality_hint": 90, "tags": ["a\u202e"]}],
        constraints=[{"severity": "firm"}],
        tools={"allow": ["Bash"]},
    ) == [
        ("name", "blank"),
        ("capabilities[1].quality_hint", "out-of-range"),
        ("capabilities[1].tags[0]", "hidden-character"),
        ("constraints[0].description", "missing-field"),
        ("constraints[0].severity", "invalid-value"),
        ("tools.allow[0]", "unknown-tool"),
        ("slott", "unknown-key"),
    ]


def test_an_error_says_what_to_do_and_can_cross_processes():
    with pytest.raises(EidosError) as caught:
        AgentCapability(name="a", quality_hint=90)
    text = "error[out-of-range] quality_hint is 90; it must be between 0 and 1. Did you mean 0.9?"
    assert str(caught.value) == str(pickle.loads(pickle.dumps(caught.value))) == text


@pytest.mark.parametrize(
    "make",
    [
        lambda: FULL.replace(name=""),
        lambda: FULL.model_copy(update={"name": ""}),
        lambda: AgentDescriptor.model_construct(name=""),
        lambda: AgentDescriptor.model_validate({"name": ""}),
        lambda: AgentDescriptor.model_validate_json('{"name": ""}'),
    ],
)
def test_no_way_of_making_a_record_skips_validation(make):
    assert problems_of(make) == [("name", "blank")]


def test_a_copy_does_not_keep_the_originals_render():
    render(FULL)
    assert render(FULL.model_copy(update={"name": "Other"})).content.startswith("You are Other.")


def test_a_record_is_immutable_all_the_way_down():
    source = {"claude": {"skills": ["a"], "hooks": {"x": 1}}}
    agent = FULL.replace(hosts=source)
    source["claude"]["skills"].append("b")
    assert agent.hosts["claude"]["skills"] == ("a",)
    for mapping in (agent.hosts["claude"]["hooks"], agent.capabilities[0].epistemic_domains):
        with pytest.raises(TypeError):
            mapping["x"] = 2
    with pytest.raises(ValueError, match="frozen"):
        agent.name = "Other"


@given(descriptors)
def test_a_record_survives_pickle_copy_and_json(agent):
    as_json = AgentDescriptor.model_validate_json(agent.model_dump_json())
    for twin in (pickle.loads(pickle.dumps(agent)), copy.deepcopy(agent), as_json):
        assert (twin, hash(twin), twin.fingerprint) == (agent, hash(agent), agent.fingerprint)


@pytest.mark.parametrize(
    ("name", "id"),
    [("Release Reviewer!", "release-reviewer"), ("Café 2", "cafe-2"), ("हिन्दी", "हिन्दी")],
)
def test_the_id_defaults_to_the_names_slug(name, id):
    assert AgentDescriptor(name=name).id == id


def test_names_with_no_letters_still_get_ids_of_their_own():
    assert AgentDescriptor(name="🤖").id != AgentDescriptor(name="🦊").id


@pytest.mark.parametrize(
    ("field", "limit"),
    [("name", 200), ("id", 255), ("endpoint", 500), ("jurisdiction", 1000), ("briefing", 200_000)],
)
def test_limits_count_characters(field, limit):
    assert getattr(FULL.replace(**{field: "😀" * limit}), field) == "😀" * limit
    assert problems_of(FULL.replace, **{field: "x" * (limit + 1)}) == [(field, "too-long")]


@pytest.mark.parametrize("char", "\0\r\x1b\x85\u200b\u200d\u200e\u202e\u2066\u2028\ufeff\U000e0041")
def test_hidden_characters_are_refused(char):
    assert problems_of(FULL.replace, briefing=f"a{char}b") == [("briefing", "hidden-character")]


def test_a_lone_surrogate_is_refused():
    assert problems_of(AgentDescriptor, name="a\ud800") == [("name", "hidden-character")]


@pytest.mark.parametrize(
    "text",
    [
        "👩\u200d💻 🏳\ufe0f\u200d🌈 🧑🏽\u200d⚕\ufe0f",
        "می\u200cخواهم",
        "क्\u200dष",
        "שלום\u200f (v2)",
        "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
        "```\n\u200b```\n```",
    ],
)
def test_invisible_characters_that_writing_needs_are_kept(text):
    assert FULL.replace(briefing=text).briefing == text


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"quality_hint": float("nan")}, ("quality_hint", "out-of-range")),
        ({"quality_hint": True}, ("quality_hint", "wrong-type")),
        ({"latency_hint_ms": -1}, ("latency_hint_ms", "out-of-range")),
        ({"epistemic_domains": {"go": 2}}, ("epistemic_domains.go", "out-of-range")),
        ({"cost_hint": "a\nb"}, ("cost_hint", "invalid-value")),
        ({"tags": ["t"] * 501}, ("tags", "too-long")),
        (
            {"epistemic_domains": {"go": 1}, "excluded_domains": ["Go"]},
            ("excluded_domains[0]", "contradiction"),
        ),
    ],
)
def test_capability_rules(fields, problem):
    assert problems_of(AgentCapability, name="a", **fields) == [problem]


def test_names_are_unique_within_a_list():
    assert problems_of(AgentDescriptor, name="A", capabilities=["a", "b", "a"]) == [
        ("capabilities[2].name", "duplicate-name")
    ]


def test_none_means_empty_and_no_tools_differs_from_all():
    agent = AgentDescriptor(name="A", capabilities=None, goals=None, tools={"allow": []})
    assert agent.to_dict() == {"id": "a", "name": "A", "tools": {"allow": []}}
    assert GoalContext(description="g", sub_goals=None).sub_goals == ()


def test_withers_append_or_replace_and_leave_the_original():
    later = TASK.with_sub_goal("Sign off").with_resource(Resource(uri="urn:x"))
    assert later.goal.sub_goals == (*TASK.goal.sub_goals, "Sign off")
    assert later.goal.case_ref == "REL-7"
    assert [len(context.resources) for context in (TASK, later)] == [2, 3]
    assert later.with_goal("Other").goal == GoalContext(description="Other")
    assert later.with_situation(None).situational_context is None


def test_withers_validate():
    assert problems_of(TASK.with_format, "html") == [("format", "invalid-value")]
    assert problems_of(TASK.with_resource, "") == [("resources[2].uri", "blank")]
    assert problems_of(AgentPromptContext().with_sub_goal, "a") == [("goal", "missing-field")]


def test_a_context_holds_no_more_variables_than_a_list_does_items():
    many = {f"v{number}": "x" for number in range(501)}
    assert problems_of(TASK.with_variables, many) == [("variables", "too-long")]
