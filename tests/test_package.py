import graphlib
import importlib
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import grimp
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
                "AgentExample",
                "AgentFunction",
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
                "Guard",
                "InMemoryAgentStateStore",
                "ModelError",
                "NoOpAgentStateStore",
                "RenderFormat",
                "RenderedPrompt",
                "Renderer",
                "Resource",
                "Term",
                "Thresholds",
                "ToolCall",
                "ToolPolicy",
                "Vocabulary",
                "VocabularyRegistry",
                "check_call",
                "load",
                "load_all",
                "load_vocabularies",
                "probe",
                "render",
                "verify",
            ],
            "eidos.evals": [
                "AgentTest",
                "AgentTestRun",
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
                "aevaluate",
                "arun_tests",
                "calibrate",
                "compare",
                "dimensions_for",
                "evaluate",
                "load_cases",
                "read_run",
                "read_tests",
                "rejudge",
                "rule_coverage",
                "run_tests",
            ],
            "eidos.fleet": [
                "AgentStateStore",
                "AsyncFleet",
                "CapabilityMatch",
                "Change",
                "ConflictError",
                "Decline",
                "Degradation",
                "Embedder",
                "Estimate",
                "FailureRun",
                "Fleet",
                "Health",
                "HealthStatus",
                "InMemoryAgentStateStore",
                "LabelMove",
                "LeftOut",
                "Match",
                "NoOpAgentStateStore",
                "NotFoundError",
                "Outcome",
                "Page",
                "Registration",
                "Revision",
                "RevisionOutcomes",
                "Routing",
                "RoutingAccuracy",
                "SqlAgentStateStore",
                "StoreError",
                "Thresholds",
                "diff",
                "match_capability",
                "probe",
                "routing_accuracy",
            ],
            "eidos.verification": ["Checker", "Statement", "Verification", "averify", "verify"],
            "eidos.workspace": [
                "BuildResult",
                "Built",
                "Code",
                "ImportResult",
                "Imported",
                "Problem",
                "Review",
                "ReviewChange",
                "build",
                "check",
                "import_agents",
                "review_agents",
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


def test_no_files_import_each_other_even_late_or_for_types():
    graph = grimp.build_graph("eidos", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(graph.modules)


def test_no_name_stands_for_two_classes():
    sources = (path.read_text("utf-8") for path in Path(eidos.__file__).parent.rglob("*.py"))
    names = Counter(name for text in sources for name in re.findall(r"(?m)^class ([A-Z]\w*)", text))
    assert [name for name, count in names.items() if count > 1] == []
