import pytest
from samples import FULL, TASK

from eidos import AgentDescriptor, AgentPromptContext, render
from eidos.descriptor.record import Record
from eidos.enrichment.requests import DESCRIPTIONS
from eidos.rendering.facts import Audience, facts

NO_FACT = {
    *("id", "tenant", "tools", "hosts", "weights_fingerprint", "format"),
    *("accept_widening", "variables"),
    *("slot_vocabulary", "disposition_vocabulary", "axis_vocabularies", "domain_vocabulary"),
    *("capabilities.0.vocabulary", "constraints.0.guard"),
}
OTHER_CHOICE = {"primary": "secondary", "hard": "soft", "public": "private"}
EQUIPPED = FULL.replace(
    constraints=[FULL.constraints[0].replace(section="Releases")],
    functions=[{"name": "ship", "description": "Ship it.", "parameters": {"type": "object"}}],
    examples=[{"input": "Is 42 safe?", "output": "No."}],
    output_schema={"type": "object"},
    metadata={"owner": "platform"},
)


def field_paths(record, prefix=()):
    for name in type(record).model_fields:
        path, value = (*prefix, name), getattr(record, name)
        if ".".join(map(str, path)) in NO_FACT:
            continue
        if isinstance(value, tuple) and value and isinstance(value[0], Record):
            yield from field_paths(value[0], (*path, 0))
        elif isinstance(value, Record):
            yield from field_paths(value, path)
        else:
            yield path


def changed(record, path):
    data = holder = record.model_dump(mode="json")
    for key in path[:-1]:
        holder = holder[key]
    value = holder[path[-1]]
    assert value not in (None, [], {}), f"The sample must set {path}."
    match value:
        case bool():
            holder[path[-1]] = not value
        case int() | float():
            holder[path[-1]] = type(value)(value / 2)
        case str():
            holder[path[-1]] = OTHER_CHOICE.get(value, "changed")
        case list():
            holder[path[-1]] = ["changed"]
        case dict():
            holder[path[-1]] = {"changed": 0.5} | ({"type": "object"} if "type" in value else {})
    return type(record).model_validate(data)


def renders(agent, context):
    return [
        render(agent, context.with_format(f)).content for f in ("markdown", "prose", "a2a-card")
    ]


@pytest.mark.parametrize("path", list(field_paths(EQUIPPED)), ids=str)
def test_no_field_of_a_descriptor_is_forgotten(path):
    other = changed(EQUIPPED, path)
    assert facts(other) != facts(EQUIPPED)
    is_rendered = path[0] not in ("functions", "metadata")
    assert (renders(other, TASK) != renders(EQUIPPED, TASK)) is is_rendered


@pytest.mark.parametrize("path", list(field_paths(TASK)), ids=str)
def test_no_field_of_a_context_is_forgotten(path):
    before, after = renders(FULL, TASK), renders(FULL, changed(TASK, path))
    assert [old != new for old, new in zip(before, after, strict=True)] == [True, True, False]


def test_tools_hosts_and_identifiers_reach_no_render():
    other = FULL.replace(id="x", tenant="y", tools=[], hosts={}, weights_fingerprint="z")
    assert renders(other, TASK) == renders(FULL, TASK)


def test_ids_are_stable_names():
    ids = {fact.id for fact in facts(FULL, TASK)}
    assert {"capability:code-review", "constraint:no-deploys", "jurisdiction"} <= ids
    assert "goal:teach-as-you-review" in ids


def test_what_a_model_may_not_reword():
    assert {fact.field for fact in facts(FULL, TASK) if fact.section not in DESCRIPTIONS} == {
        *("briefing", "constraints", "jurisdiction", "data_handling_policy"),
        *("resources", "situational_context", "case_ref", "version", "provider", "model"),
    }


def test_what_only_the_card_says():
    assert {fact.field for fact in facts(FULL) if fact.audience is Audience.CARD} == {
        *("description", "endpoint", "title", "quality_hint", "latency_hint_ms", "cost_hint"),
        *("epistemic_domains", "tags", "examples"),
    }


def test_a_hint_of_zero_is_still_a_fact():
    agent = AgentDescriptor(name="A", capabilities=[{"name": "x", "quality_hint": 0}])
    assert '"qualityHint": 0.0' in render(agent, AgentPromptContext(format="a2a-card")).content
