"""How each test came out, and what follows from that for each rule."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from eidos.evals.behaviour.agent_test import AgentTest, AgentTestFile, AgentUnderTest
from eidos.evals.behaviour.conversation import Conversation
from eidos.evals.behaviour.rules import PromptRule
from eidos.evals.intervals import Json, share_of
from eidos.phrasing import counted
from eidos.problems import Problem, errors_in
from eidos.syntax.credentials import without_secrets

Status = Literal["pass", "fail", "error"]
RuleVerdict = Literal["untested", "disobeyed", "obeyed", "obeyed-anyway"]


@dataclass(frozen=True)
class Runs:
    """The conversations of one test with one prompt."""

    conversations: Sequence[Conversation]
    pass_rate: float

    @property
    def passes(self) -> int:
        """How many met every expectation."""
        return sum(conversation.passed for conversation in self.conversations)

    @property
    def status(self) -> Status:
        """One run with no outcome makes it an error, whatever the rate of the others."""
        if any(conversation.error for conversation in self.conversations):
            return "error"
        return "pass" if self.passes >= self.pass_rate * len(self.conversations) - 1e-9 else "fail"

    @property
    def tally(self) -> str:
        """`4 of 5 (38% to 96%)`, with the 95% interval of the rate if there were several."""
        count = len(self.conversations)
        low, high = share_of(self.passes, count)["interval"]
        return f"{self.passes} of {count}" + (f" ({low:.0%} to {high:.0%})" if count > 1 else "")

    @property
    def reasons(self) -> list[str]:
        """Each error, and then each failure, once."""
        errors = [run.error for run in self.conversations if run.error]
        failures = [failure for run in self.conversations for failure in run.failures]
        return list(dict.fromkeys([*errors, *failures]))

    def to_dict(self) -> Json:
        """The counts, with the 95% interval of their rate, and what was said."""
        return {
            "status": self.status,
            "passes": self.passes,
            "runs": len(self.conversations),
            "interval": share_of(self.passes, len(self.conversations))["interval"],
            "reasons": self.reasons,
            "conversations": [conversation.transcript() for conversation in self.conversations],
        }


@dataclass
class AgentTestResult:
    """One test on one model."""

    test: AgentTest
    model: str
    with_rule: Runs
    without_rule: Runs | None = None

    @property
    def status(self) -> Status:
        """The test's outcome. An ablation that could not be run is an error too."""
        is_unfinished = self.without_rule and self.without_rule.status == "error"
        return "error" if is_unfinished else self.with_rule.status

    @property
    def reasons(self) -> list[str]:
        """Why it did not pass."""
        if self.without_rule and self.without_rule.status == "error":
            return [f"Without its rule: {self.without_rule.reasons[0]}"]
        return [] if self.status == "pass" else self.with_rule.reasons

    def to_dict(self) -> Json:
        """The result as `eidos test --json` prints it."""
        test = self.test
        return {
            "agent_id": test.agent_id,
            "name": test.name,
            "rule": test.stated.rule and without_secrets(test.stated.rule),
            "model": self.model,
            "path": str(test.file.path),
            "line": test.line,
            **self.with_rule.to_dict(),
            "status": self.status,
            "reasons": self.reasons,
            "without_rule": self.without_rule and self.without_rule.to_dict(),
        }


@dataclass(frozen=True)
class RuleResult:
    """One rule on one model."""

    subject: AgentUnderTest
    rule: PromptRule
    model: str
    results: Sequence[AgentTestResult]

    @cached_property
    def verdict(self) -> RuleVerdict:
        """A test that ended in an error is no evidence that the rule is obeyed."""
        statuses = {result.with_rule.status for result in self.results}
        if statuses != {"pass"}:
            return "disobeyed" if "fail" in statuses else "untested"
        ablated = {result.without_rule and result.without_rule.status for result in self.results}
        return "obeyed-anyway" if ablated == {"pass"} else "obeyed"

    @cached_property
    def tokens(self) -> tuple[int, bool]:
        """What the rule adds to each call, and whether the model counted that or it is a guess."""
        for result in self.results:
            runs = (result.with_rule, result.without_rule)
            full, less = (r.conversations[0].prompt_tokens if r else None for r in runs)
            # A server that leaves cached tokens out of its count gives no usable difference.
            if full and less and 0 < full - less <= 2 * len(self.rule.in_full.encode()):
                return full - less, True
        return max(1, round(len(self.rule.text.encode()) / 4)), False

    def to_dict(self) -> Json:
        """The verdict as `eidos test --json` prints it."""
        return {
            "agent_id": self.subject.loaded.agent.id,
            "text": without_secrets(self.rule.text),
            "path": self.rule.path,
            "line": self.rule.line,
            "verdict": self.verdict,
            "model": self.model,
            "tests": [result.test.name for result in self.results],
            "tokens": self.tokens[0],
            "tokens_estimated": not self.tokens[1],
        }


@dataclass(repr=False)
class AgentTestRun:
    """What `run_tests` found."""

    models: dict[AgentTestFile, list[str]]
    """Each file that was read, with the models that its tests were run on."""
    problems: Sequence[Problem]
    min_coverage: float
    tests: list[AgentTestResult] = field(default_factory=list)

    @cached_property
    def rules(self) -> list[RuleResult]:
        """Every rule of every agent, once for each model."""
        return list(rule_results(self.models, self.tests))

    @property
    def drafts(self) -> int:
        """How many tests were not run, since they are marked as drafts."""
        return sum(test.stated.draft for file in self.models for test in file.tests)

    @property
    def coverage(self) -> tuple[int, int]:
        """How many rules were tested, and how many there are."""
        tested = {row.rule for row in self.rules if row.verdict != "untested"}
        return len(tested), len({row.rule for row in self.rules})

    @property
    def shortfalls(self) -> list[str]:
        """What fails the run besides its tests."""
        tested, total = self.coverage
        found = []
        if errors := errors_in(self.problems):
            found.append(f"{counted(len(errors), 'error')} in the files")
        elif not self.tests:
            found.append("no test was run")
        if tested < self.min_coverage * total - 1e-9:
            found.append(f"the coverage is below {self.min_coverage * 100:g}%")
        return found

    @property
    def passed(self) -> bool:
        """Whether every file was read, every test passed, and enough rules are tested."""
        return not self.shortfalls and all(result.status == "pass" for result in self.tests)

    @property
    def headline(self) -> str:
        """Whether the run passed, and if not, every kind of reason."""
        tests, statuses = counted(len(self.tests), "test"), [r.status for r in self.tests]
        reasons = [
            f"{statuses.count(status):,} of {tests} {outcome}"
            for status, outcome in (("fail", "failed"), ("error", "ended in an error"))
            if status in statuses
        ]
        reasons += self.shortfalls
        return f"Failed: {'; '.join(reasons)}." if reasons else f"Passed: {tests}."

    def assert_passed(self) -> None:
        """Raises an `AssertionError` that gives the reasons, unless the run passed."""
        __tracebackhide__ = True  # Asks pytest to show the caller's line, not this one.
        if not self.passed:
            lines = [self.headline, *map(str, errors_in(self.problems))]
            for result in (result for result in self.tests if result.status != "pass"):
                lines.append(f"{result.test} on {result.model}: {' '.join(result.reasons)}")
                failed = (run for run in result.with_rule.conversations if run.failures)
                lines += [f"  It said: {run.said}" for run in failed if run.said][:1]
            raise AssertionError("\n".join(lines))

    def to_dict(self) -> Json:
        """The run as `eidos test --json` prints it."""
        tested, total = self.coverage
        return {
            "schema_version": 1,
            "passed": self.passed,
            "tests": [result.to_dict() for result in self.tests],
            "rules": [row.to_dict() for row in self.rules],
            "coverage": {"tested": tested, "rules": total, "share": tested / total if total else 1},
            "drafts": self.drafts,
            "problems": [problem.to_dict() for problem in self.problems],
        }

    def __repr__(self) -> str:
        return f"<{self.headline}>"


def rule_results(
    models: dict[AgentTestFile, list[str]], results: Sequence[AgentTestResult]
) -> Iterator[RuleResult]:
    """Each binding rule, and each other part of a prompt that a test names, on each model."""
    by_rule = defaultdict(list)
    for result in results:
        for rule in result.test.rules:
            by_rule[rule, result.model].append(result)
    named = {rule for rule, _ in by_rule}
    subjects: dict[AgentUnderTest, list[str]] = defaultdict(list)
    for file, names in models.items():
        subjects[file.subject] += names
    for subject, names in subjects.items():
        for rule in (rule for rule in subject.rules if rule.is_binding or rule in named):
            for model in dict.fromkeys(names):
                yield RuleResult(subject, rule, model, by_rule.get((rule, model), ()))
