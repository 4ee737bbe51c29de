import importlib
import subprocess
import sys

import pytest
from inline_snapshot import snapshot


@pytest.mark.parametrize("name", ["eidos", "eidos.evals", "eidos.fleet", "eidos.verification"])
def test_every_listed_name_can_be_imported(name):
    package = importlib.import_module(name)
    assert all(getattr(package, export) is not None for export in package.__all__)
    assert not hasattr(package, "absent")


def test_the_public_names():
    names = ("eidos", "eidos.evals", "eidos.fleet", "eidos.verification")
    assert {name: importlib.import_module(name).__all__ for name in names} == snapshot(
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
                "Floors",
                "Result",
                "Run",
                "RunComparison",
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
