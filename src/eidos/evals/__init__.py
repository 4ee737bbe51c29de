"""Are these prompts good, does a model obey them, and did a change make them worse?"""

from typing import TYPE_CHECKING

from eidos.exports import lazy_exports

if TYPE_CHECKING:
    from eidos.evals.behaviour.agent_test import AgentTest
    from eidos.evals.behaviour.reading import read_tests
    from eidos.evals.behaviour.run import AgentTestRun
    from eidos.evals.behaviour.tester import arun_tests, run_tests
    from eidos.evals.calibration import Calibration, calibrate
    from eidos.evals.case import Case
    from eidos.evals.comparing import RunComparison, compare
    from eidos.evals.coverage import rule_coverage
    from eidos.evals.evaluating import aevaluate, evaluate, rejudge
    from eidos.evals.judging import Judge, Subject
    from eidos.evals.results import Finding, Result, Verdict
    from eidos.evals.rubric import Floors, dimensions_for
    from eidos.evals.run import Run, read_run
    from eidos.evals.suite import load_cases
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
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
]
