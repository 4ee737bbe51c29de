import importlib
import subprocess
import sys

import pytest
from inline_snapshot import snapshot

import eidos
from eidos.evals import Case, compare, evaluate

PUBLIC = ("eidos", "eidos.evals", "eidos.fleet", "eidos.verification", "eidos.workspace")


@pytest.mark.parametrize("name", PUBLIC)
def test_every_listed_name_can_be_imported(name):
    package = importlib.import_module(name)
    assert all(getattr(package, export) is not None for export in package.__all__)
    assert not hasattr(package, "absent")


def test_the_public_names():
    assert {name: importlib.import_module(name).__all__ for name in PUBLIC} == snapshot(
        {
            "eidos": [
                "AgentCapability",
                "AgentConstraint",
                "AgentDescriptor",
                "AgentDisposition",
                "AgentGoal",
                "AgentPromptContext",
                "AgentStateStore",
                "AgentValidationError",
                "ChatModel",
                "ChatReply",
                "ChatRequest",
                "EidosError",
                "EidosWarning",
                "GoalContext",
                "InMemoryAgentStateStore",
                "ModelError",
                "NoOpAgentStateStore",
                "RenderFormat",
                "RenderedPrompt",
                "Renderer",
                "Resource",
                "Term",
                "Thresholds",
                "ToolPolicy",
                "Vocabulary",
                "VocabularyRegistry",
                "load",
                "load_all",
                "load_vocabularies",
                "probe",
                "render",
                "verify",
            ],
            "eidos.evals": [
                "Calibration",
                "Case",
                "Finding",
                "Floors",
                "Judge",
                "Result",
                "Run",
                "RunComparison",
                "Subject",
                "Verdict",
                "calibrate",
                "compare",
                "dimensions_for",
                "evaluate",
                "load_cases",
                "read_run",
                "rejudge",
            ],
            "eidos.fleet": [
                "AgentStateStore",
                "CapabilityMatch",
                "Change",
                "Decline",
                "Degradation",
                "Embedder",
                "Fleet",
                "Health",
                "HealthStatus",
                "InMemoryAgentStateStore",
                "LeftOut",
                "Match",
                "NoOpAgentStateStore",
                "NotFoundError",
                "Outcome",
                "Page",
                "Registration",
                "Revision",
                "Routing",
                "SqlAgentStateStore",
                "StoreError",
                "Thresholds",
                "diff",
                "match_capability",
                "probe",
            ],
            "eidos.verification": ["Checker", "Statement", "Verification", "averify", "verify"],
            "eidos.workspace": [
                "BuildResult",
                "Built",
                "Code",
                "ImportResult",
                "Imported",
                "Problem",
                "build",
                "check",
                "import_agents",
            ],
        }
    )


def test_a_first_render_loads_nothing_heavy():
    script = (
        "import sys, eidos; eidos.render(eidos.AgentDescriptor(name='A', goals=['g']));"
        "print(*sys.modules)"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    heavy = {"yaml", "markdown_it", "rich", "cyclopts", "httpx2", "sqlalchemy", "numpy"}
    assert not loaded & heavy


def test_a_result_is_true_only_if_its_verdict_is_good():
    agent = eidos.AgentDescriptor(name="A", capabilities=["triage"], constraints=["Never lie."])
    assert eidos.probe(agent, "triage")
    assert not eidos.probe(agent, "juggling")
    assert eidos.verify(agent, eidos.render(agent))
    assert not eidos.verify(agent, "You are a cat.")
    good, bad = (evaluate(Case(name="a", agent=agent, prompt=text)) for text in (None, "Meow."))
    assert good
    assert not bad
    assert compare(good, good)
    assert not compare(good, bad)
