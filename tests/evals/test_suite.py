from collections import Counter
from pathlib import Path

import pytest
from judges import AGENT, case

from eidos import AgentValidationError, EidosError
from eidos.evals import evaluate, load_cases


def test_the_shipped_suite_has_nine_synthetic_cases_and_eight_profiles_in_two_formats():
    shapes = Counter((str(one.format), bool(one.original)) for one in load_cases("builtin"))
    assert shapes == {
        ("markdown", False): 5,
        ("prose", False): 2,
        ("a2a-card", False): 2,
        ("markdown", True): 8,
        ("prose", True): 8,
    }


def test_a_case_takes_files_beside_its_suite_and_floors_from_above(write):
    write("evals/team/two.yaml", "agents: [{name: Ann}, {name: Bo}]")
    write("evals/was.md", "\ufeffYou are Bo.\r\n".encode())
    suite = write(
        "evals/suite.yaml",
        """
        name: Ours
        floors: {proximity: 4, tone: 1}
        cases:
          - {agent: team/two.yaml, agent_id: bo, original_file: was.md, floors: {tone: 2}}
          - {agent: team, name: all, format: [prose, a2a-card]}
          - agent: {name: Cy, version: 1.10, jurisdiction: "Isle\\nof Man"}
            context: {goal: Sail, format: prose}
        """,
    )
    first, *team, last = load_cases(suite)
    assert (first.id, first.original) == ("bo/markdown", "You are Bo.")
    assert (first.floors.proximity, first.floors.tone, first.floors.conciseness) == (4, 2, 3)
    assert [one.id for one in team] == [
        "all/ann/prose",
        "all/ann/a2a-card",
        "all/bo/prose",
        "all/bo/a2a-card",
    ]
    assert (last.id, last.agent.version) == ("cy/prose", "1.10")
    assert last.agent.jurisdiction == "Isle of Man"


def test_agents_give_a_case_for_each_format_and_twins_get_ids_of_their_own(write):
    write("team/a.yaml", "name: Twin")
    folder = write("team/b.yaml", "name: Twin\nslot: other").parent
    assert len(load_cases(folder)) == 6
    ids = [one.id for one in load_cases([folder, folder], formats=["prose"])]
    assert ids == ["twin/prose", "twin~2/prose", "twin~3/prose", "twin~4/prose"]


def test_records_are_sources_too():
    assert [one.id for one in load_cases([AGENT, case(name="x")], formats=["markdown"])] == [
        "tide-reader/markdown",
        "x/markdown",
    ]
    with pytest.raises(EidosError, match="cannot be evaluated"):
        load_cases(3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cases: []", "1:8: error[wrong-type] cases must be a list"),
        ("floors: {tone: 3}", "cases is required"),
        ("floors: {tone: 7}\ncases: [{agent: {name: A}}]", "1:16: error[out-of-range] floors.tone"),
        ("floors: {tone: .nan}\ncases: [{agent: {name: A}}]", "floors.tone"),
        ("floors: 3\ncases: [{agent: {name: A}}]", "floors is '3'; it must be a mapping"),
        ("floors: {proximty: 3}\ncases: [{agent: {name: A}}]", "Did you mean 'proximity'?"),
        ("cases:\n- {agent: {name: A}, fromat: prose}", "2:22: error[unknown-key] fromat"),
        ("cases:\n- {agent: {name: A}, format: html}", "format is 'html'"),
        ("cases:\n- agent:\n    name: ' '", "3:11: error[blank] agent.name"),
        ("cases:\n- format: prose", "agent is required"),
        ("cases:\n- agent: gone.yaml", "2:10: error[unreadable] agent is 'gone.yaml'"),
        ("cases:\n- {agent: a.yaml, agent_id: an}", "Did you mean 'ann'?"),
        ("cases:\n- {agent: a.yaml, prompt: x, prompt_file: a.yaml}", "so is prompt_file"),
        ("cases:\n- {agent: a.yaml, name: x}\n- {agent: a.yaml, name: x}", "3:25: error[dupl"),
        ("case:\n- agent: a.yaml", "cases is required"),
        ("- agent: a.yaml", "cases is required"),
        ("cases:\n- {agent: {name: A}, agent_id: b}", "agent_id chooses among the agents at"),
        ("cases: [a.yaml]", "A case is a mapping"),
        ("cases: [", "error[syntax]"),
        ("schema_version: 2\ncases: [{agent: a.yaml}]", "Upgrade Eidos"),
    ],
)
def test_a_fault_in_a_suite_is_named_with_its_place(write, text, message):
    write("a.yaml", "name: Ann")
    with pytest.raises(AgentValidationError) as caught:
        load_cases(write("suite.yaml", text))
    assert message in str(caught.value)
    assert "suite.yaml:" in str(caught.value)


def test_a_faulty_suite_leaves_the_earlier_run_as_it_was(write, tmp_path):
    evaluate(case(), out=tmp_path / "run")
    before = {path.name: path.read_bytes() for path in (tmp_path / "run").iterdir()}
    with pytest.raises(AgentValidationError):
        evaluate([case(name="new"), write("suite.yaml", "cases: [")], out=tmp_path / "run")
    assert {path.name: path.read_bytes() for path in (tmp_path / "run").iterdir()} == before


def test_a_folder_with_no_agent_gives_its_suites(write):
    write("evals/b.yaml", "cases: [{agent: {name: Bo}}]")
    folder = write("evals/a.yml", "cases: [{agent: {name: Ann}}]").parent
    assert [one.id for one in load_cases(folder)] == ["ann/markdown", "bo/markdown"]
    write("evals/cy.yaml", "name: Cy")
    assert {one.agent.id for one in load_cases(folder)} == {"cy"}


def test_a_faulty_document_does_not_hide_the_next(write):
    suite = write("suite.yaml", "cases: [{agent: gone.yaml}]\n---\ncases: [{agent: {name: Bo}}]")
    problems = []
    run = evaluate(suite, on_problem=problems.append)
    assert [result.id for result in run.results()] == ["bo/markdown"]
    assert (run.passed, len(problems)) == (False, 1)


def test_an_agent_in_a_suite_may_not_leave_its_tools_blank(write):
    suite = write("suite.yaml", "cases:\n  - agent:\n      name: Ann\n      tools:\n")
    with pytest.raises(AgentValidationError, match="tools"):
        load_cases(suite)


def test_the_kept_run_of_the_sixteen_profiles_passes_when_it_is_judged_again(cli, tmp_path):
    kept = Path(__file__).parents[2] / "examples/profiles/run"
    done = cli("eval", "rejudge", kept, "--judge", "offline", "--out", tmp_path / "again", "--json")
    counts = {name: (f["cases"], f["incomplete"]) for name, f in done.json["formats"].items()}
    assert (done.status, counts) == (0, {"markdown": (16, 0), "prose": (16, 0)})
