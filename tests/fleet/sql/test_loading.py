import io
from pathlib import Path

import pytest

from eidos import AgentDescriptor, AgentValidationError, EidosError
from eidos.fleet import Fleet, Outcome

EXPORT = Path(__file__).parents[2] / "release/0.1.0/export.jsonl"
LINES = EXPORT.read_text("utf-8").splitlines(keepends=True)


def exported(fleet, **options):
    stream = io.StringIO()
    fleet.export(stream, **options)
    return stream.getvalue()


def test_a_store_goes_to_postgresql_and_back_unchanged(postgres, tmp_path):
    with Fleet(tmp_path / "first.db") as fleet:
        fleet.load(EXPORT)
        fleet.register(AgentDescriptor(name=f"Bäcker {number}") for number in range(600))
        fleet.record(
            Outcome(agent_id="tide-reader", task=f"{n}", result="partial") for n in range(600)
        )
        counts = fleet.export(tmp_path / "first.jsonl")
    assert counts == {"revision": 605, "degradation": 1, "outcome": 604, "vector": 3}
    with Fleet(postgres.new_database()) as fleet:
        assert fleet.load(tmp_path / "first.jsonl") == counts
        fleet.export(tmp_path / "second.jsonl")
    with Fleet(tmp_path / "second.db") as fleet:
        fleet.load(tmp_path / "second.jsonl")
        assert exported(fleet) == (tmp_path / "first.jsonl").read_text()


def test_one_tenant_can_be_moved_alone(fleet):
    fleet.load(EXPORT, tenant="acme")
    assert fleet.find().agents == ()
    with pytest.raises(EidosError, match="no tenant 'acne'"):
        fleet.load(EXPORT, tenant="acne")
    fleet.load(EXPORT, tenant="default")
    assert "acme" not in exported(fleet, tenant="default")


def test_a_tenant_that_has_agents_is_not_loaded_over(fleet):
    fleet.register(AgentDescriptor(name="Here"))
    before = exported(fleet)
    with pytest.raises(EidosError, match="already has agents"):
        fleet.load(EXPORT)
    assert exported(fleet) == before


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "ends before"),
        (LINES[:-1], "ends before"),
        ([*LINES[:5], LINES[5][:30]], ":6:.*not valid JSON"),
        (LINES[:-2] + LINES[-1:], "lost or added"),
        (LINES[:2] + LINES[1:], ":3:.*not revision 2"),
        (LINES + LINES, "no such line"),
        (LINES[1:], "no export"),
        (['{"eidos_store": 4}\n', *LINES[1:]], "newer release"),
        ([line.replace('"Other"', '" "') for line in LINES], ":2:.*descriptor.name is blank"),
    ],
)
def test_a_damaged_export_is_refused_whole(lines, message, write):
    fleet = Fleet.from_agents([])
    with pytest.raises(AgentValidationError, match=message):
        fleet.load(write("damaged.jsonl", "".join(lines).encode()))
    assert len(exported(fleet).splitlines()) == 2


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_an_export_that_a_windows_shell_saved_loads_the_same(encoding, write):
    fleet = Fleet.from_agents([])
    fleet.load(write("saved.jsonl", "".join(LINES).replace("\n", "\r\n").encode(encoding)))
    clean = Fleet.from_agents([])
    clean.load(EXPORT)
    assert exported(fleet) == exported(clean)
    assert len(exported(fleet).splitlines()) == len(LINES)


def test_an_export_never_replaces_a_database(tmp_path):
    with Fleet(tmp_path / "fleet.db") as fleet, pytest.raises(EidosError, match="is kept"):
        fleet.export(tmp_path / "fleet.db")
