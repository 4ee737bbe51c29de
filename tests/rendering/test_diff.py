import json

from hypothesis import given
from samples import FULL, descriptors

from eidos import AgentDescriptor
from eidos.fleet import diff

A = AgentDescriptor(
    name="A",
    capabilities=[{"name": "bake", "quality_hint": 0.5}, "steer"],
    constraints=[{"name": "heat", "description": "Stay cool."}],
    hosts={"opencode": {"bash": {"*": "deny", "ls": "allow"}, "steps": 1}},
)


def changes(**fields):
    return [(c.id, c.kind, c.before, c.after) for c in diff(A, A.replace(**fields))]


def test_facts_are_added_changed_and_removed_by_their_ids():
    assert changes(capabilities=[{"name": "bake", "quality_hint": 0}], jurisdiction="EU") == [
        ("capability:bake/quality_hint", "changed", 0.5, 0),
        ("jurisdiction", "added", None, "EU"),
        ("capability:steer", "removed", "steer", None),
    ]


def test_a_rule_made_soft_or_public_is_a_change_and_says_who_sees_it():
    rule = A.constraints[0].replace(severity="soft", visibility="public")
    (change,) = diff(A, A.replace(constraints=[rule]))
    assert (change.id, change.audience) == ("constraint:heat", ("prompt", "card"))
    assert (change.before["severity"], change.after["severity"]) == ("hard", "soft")


def test_what_yields_no_fact_is_compared_as_data_and_so_is_order():
    hosts = {"opencode": {"bash": {"ls": "allow", "*": "deny"}, "steps": True}}
    assert [change[0] for change in changes(capabilities=A.capabilities[::-1], hosts=hosts)] == [
        "capabilities/order",
        "hosts.opencode.bash/order",
        "hosts.opencode.steps",
    ]
    assert changes(tools=[]) == [("tools.allow", "added", None, [])]


def paths_in(data, path=()):
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        yield (*path, key)
        if isinstance(value, dict | list):
            yield from paths_in(value, (*path, key))


def test_no_value_of_a_descriptor_can_go_unnoticed():
    tried = 0
    for *path, last in paths_in(FULL.to_dict()):
        data = inner = FULL.to_dict()
        for key in path:
            inner = inner[key]
        del inner[last]
        if last not in ("name", "description"):
            other, tried = AgentDescriptor.model_validate(data), tried + 1
            assert bool(diff(FULL, other)) == (other != FULL), (*path, last)
    assert tried > 50


@given(descriptors, descriptors)
def test_a_diff_is_json_and_mirrors_its_reverse(one, other):
    assert diff(one, one) == ()
    forth = {c.id: (c.before, c.after) for c in diff(one, other)}
    assert forth == {c.id: (c.after, c.before) for c in diff(other, one)}
    data = [change.to_dict() for change in diff(one, other)]
    assert json.loads(json.dumps(data)) == data
