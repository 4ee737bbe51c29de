import getpass
import io
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from eidos import AgentDescriptor, AgentValidationError
from eidos.fleet import ConflictError, Fleet, NotFoundError, Outcome

TEXTS = ["Bakes bread.", "Steers ships.", "Keeps bees."]


def three_revisions(fleet):
    for text in TEXTS:
        fleet.register(AgentDescriptor(name="a", description=text, briefing=text))
    return fleet


@pytest.fixture
def memory():
    return three_revisions(Fleet(":memory:", embedder=None))


def test_a_label_stays_where_it_was_put_and_get_render_and_route_go_by_it(fleet):
    three_revisions(fleet).register(AgentDescriptor(name="b", description="Bakes cakes."))
    fleet.label("a", "staging", 1)
    move = fleet.label("a", "production", "staging")
    fleet.label("a", "staging")
    assert (move.revision, move.previous) == (1, None)
    assert fleet.labels("a") == {"production": 1, "staging": 3}
    assert fleet.get("a", label="production") == fleet.get("a", "production") == fleet.get("a", 1)
    assert TEXTS[0] in fleet.render("a", label="production").content

    def routed(label):
        return [(m.agent_id, m.revision) for m in fleet.route("Bake", label=label).matches]

    assert (routed("production"), routed("staging"), routed(None)) == ([("a", 1)], [], [("b", 1)])
    fleet.label("b", "production")
    fleet.remove_label("a", "production")
    assert routed("production") == [("b", 1)]


def test_each_undo_goes_one_move_further_back_but_never_to_nothing(fleet):
    three_revisions(fleet)
    for revision in (1, 2, 2, 3):
        fleet.label("a", "production", revision)
    fleet.remove_label("a", "production")
    assert [fleet.undo_label("a", "production").revision for _ in range(3)] == [3, 2, 1]
    with pytest.raises(ConflictError, match="no earlier revision"):
        fleet.undo_label("a", "production")
    history = [(move.revision, move.undo) for move in fleet.label_history("a", "production")]
    assert history == [(n, False) for n in (1, 2, 3, None)] + [(n, True) for n in (3, 2, 1)]


def test_of_writers_who_expect_the_same_place_one_wins(fleet):
    three_revisions(fleet).label("a", "production", 1, expect=0)

    def promote(revision):
        try:
            return fleet.label("a", "production", revision, expect=1).revision
        except ConflictError:
            return None

    with ThreadPoolExecutor(8) as threads:
        (winner,) = set(threads.map(promote, [2, 3] * 4)) - {None}
    assert [move.revision for move in fleet.label_history("a")] == [1, winner]


def test_a_move_can_be_repeated_but_a_wrong_expectation_is_never_passed(fleet):
    three_revisions(fleet).label("a", "production", 1)
    move = fleet.label("a", "production", 2, expect=1)
    assert [fleet.label("a", "production", 2, expect=at) for at in (1, 2)] == [move, move]
    for wrong in (0, 3):
        with pytest.raises(ConflictError, match="is on revision 2"):
            fleet.label("a", "production", 2, expect=wrong)
    assert len(fleet.label_history("a")) == 2


@pytest.mark.parametrize("name", ["", "12", "deadbeef", "a b", "a@b", "x" * 64, "é"])
def test_a_label_cannot_be_taken_for_a_number_or_a_fingerprint(memory, name):
    with pytest.raises(AgentValidationError, match="label"):
        memory.label("a", name)


def test_a_slip_is_named_and_never_answered_with_another_revision(memory):
    memory.label("a", "production")
    for call in (memory.get, memory.route, memory.probe, memory.undo_label):
        with pytest.raises(NotFoundError, match=r"Did you mean .production"):
            call("a", label="prodution")
    with pytest.raises(NotFoundError, match="does not exist"):
        memory.label("a", "production", 4)
    with pytest.raises(AgentValidationError, match="Give one of them"):
        memory.get("a", 1, label="production")
    with pytest.raises(NotFoundError):
        memory.get("a", label="production", tenant="other")


def test_a_removed_agent_is_not_served_through_its_label(memory):
    memory.label("a", "production", 1)
    memory.remove("a")
    with pytest.raises(NotFoundError, match="was removed"):
        memory.get("a", label="production")
    assert memory.route("Bake", label="production").matches == ()
    memory.register(AgentDescriptor(name="a"))
    assert memory.revision("a", label="production").number == 1


def test_an_export_whose_moves_do_not_follow_each_other_is_refused(memory, tmp_path):
    memory.label("a", "production", 1)
    memory.label("a", "production", 2)
    memory.export(stream := io.StringIO())
    lines = [json.loads(line) for line in stream.getvalue().splitlines()]
    lines[-2]["previous"] = 3
    (tmp_path / "export").write_text("\n".join(map(json.dumps, lines)))
    with pytest.raises(AgentValidationError, match="move before this one is missing"):
        Fleet(":memory:").load(tmp_path / "export")


def test_who_moved_a_label_and_an_outcomes_trace_outlast_an_export(fleet, tmp_path):
    trace = "4bf92f3577b34da6a3ce929d0e0e4736"
    fleet.register(AgentDescriptor(name="Pilot"))
    fleet.label("pilot", "production")
    fleet.remove_label("pilot", "production", by="deploy")
    fleet.undo_label("pilot", "production", by="on call")
    fleet.record(Outcome(agent_id="pilot", task="Sound", result="success", trace_id=trace))
    fleet.export(tmp_path / "export")
    assert (tmp_path / "export").read_text().startswith('{"eidos_store":3}')
    copy = Fleet(":memory:")
    copy.load(tmp_path / "export")
    movers = [move.by for move in copy.label_history("pilot")]
    assert movers == [getpass.getuser(), "deploy", "on call"]
    assert copy.outcomes("pilot")[0].trace_id == trace
