"""How each test came out, and what follows from that for each rule."""

from collections.abc import Sequence
from dataclasses import dataclass

from eidos.evals.behaviour.agent_test import AgentTest
from eidos.evals.behaviour.conversation import Conversation, as_json
from eidos.evals.behaviour.rules import AgentUnderTest, PromptRule
from eidos.evals.intervals import Json, share_of
from eidos.prose.bans import banned
from eidos.syntax.credentials import without_secrets


@dataclass(frozen=True)
class Runs:
    """The conversations of one test with one prompt."""

    conversations: Sequence[Conversation]
    pass_rate: float

    @property
    def share(self) -> Json:
        """How many met every expectation, with the 95% interval of that rate."""
        return share_of(sum(run.passed for run in self.conversations), len(self.conversations))

    @property
    def status(self) -> str:
        """`pass` or `fail`. One run with no outcome makes it an `error`, whatever the rest."""
        if any(run.error for run in self.conversations):
            return "error"
        wanted = self.pass_rate * len(self.conversations)
        return "pass" if self.share["hits"] >= wanted - 1e-9 else "fail"

    @property
    def tally(self) -> str:
        """`4 of 5 (38% to 96%)`, with the interval if there were several."""
        interval = " ({interval[0]:.0%} to {interval[1]:.0%})" if self.conversations[1:] else ""
        return f"{{hits}} of {{count}}{interval}".format_map(self.share)

    @property
    def reasons(self) -> list[str]:
        """Each error, and then each failure, once."""
        errors = [run.error for run in self.conversations if run.error]
        return list(
            dict.fromkeys(errors + [why for run in self.conversations for why in run.failures])
        )

    @property
    def worst(self) -> Conversation:
        """The first conversation that did not pass, or else the first."""
        return min(self.conversations, key=lambda run: run.passed)

    def to_dict(self) -> Json:
        """Give the counts, with the 95% interval of their rate, and what was said."""
        return {
            "status": self.status,
            "passes": self.share["hits"],
            "runs": len(self.conversations),
            "interval": self.share["interval"],
            "reasons": self.reasons,
            "conversations": [run.transcript() for run in self.conversations],
        }


@dataclass
class AgentTestResult:
    """One test on one model."""

    test: AgentTest
    model: str
    with_rule: Runs
    without_rule: Runs | None = None

    @property
    def status(self) -> str:
        """The test's outcome. An ablation that could not be run is an error too."""
        is_unfinished = self.without_rule and self.without_rule.status == "error"
        return "error" if is_unfinished else self.with_rule.status

    @property
    def reasons(self) -> list[str]:
        """Why it did not pass."""
        if self.without_rule and self.without_rule.status == "error":
            return [f"Without its rule: {self.without_rule.reasons[0]}"]
        return [] if self.status == "pass" else self.with_rule.reasons

    @property
    def guard(self) -> str | None:
        """A guard that would have held the rule of a failed test, if it has none, as YAML."""
        test = self.test
        if self.status != "fail" or not test.rules or test.file.subject.guards_for(test.rules):
            return None
        made = self.with_rule.worst.calls
        found = [
            {"call": unwanted.name} | ({"with": unwanted.arguments} if unwanted.arguments else {})
            for expectation in test.stated.expect
            for unwanted in expectation.not_calls
            if not unwanted.matching and any(map(unwanted.matches, made))
        ]
        statements = (rule.statement for rule in test.rules if rule.statement)
        bans = [{kind: name} for statement in statements for kind, name in banned(statement)]
        return next((f"guard: {as_json(guard)}" for guard in (*bans, *found)), None)

    def to_dict(self) -> Json:
        """Give the result as `eidos test --json` prints it."""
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


@dataclass
class RuleResult:
    """One rule on one model."""

    subject: AgentUnderTest
    rule: PromptRule
    model: str
    results: list[AgentTestResult]

    @property
    def verdict(self) -> str:
        """A test that ended in an error is no evidence that the rule is obeyed."""
        statuses = {result.with_rule.status for result in self.results}
        if statuses != {"pass"}:
            return "disobeyed" if "fail" in statuses else "untested"
        ablated = {result.without_rule and result.without_rule.status for result in self.results}
        if "error" in ablated and "fail" not in ablated:
            return "untested"
        return "obeyed-anyway" if ablated == {"pass"} else "obeyed"

    @property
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
        """Give the verdict as `eidos test --json` prints it."""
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
