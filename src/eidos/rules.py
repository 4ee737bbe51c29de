"""A rule of `eidos check`, as its users read about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from eidos.problems import Code, Problem, Severity


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A rule's id, explanation and examples. The help, the docs and SARIF are made from these."""

    id: str
    explanation: str
    """One line that says what is wrong, then a blank line, and why that matters."""
    severity: Severity = "warning"
    bad: Mapping[str, str] = field(default_factory=dict, hash=False)
    """By path, the files of a project that breaks the rule."""
    good: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The files that mend that project, in place of those of the same path."""
    shared_code: Code | None = None
    """The code of its findings, where that covers several rules."""

    @property
    def code(self) -> Code:
        """The code of its findings."""
        return self.shared_code or Code.of_rule(self.id)

    @property
    def summary(self) -> str:
        """The first line of the explanation."""
        return self.explanation.partition("\n")[0]

    def problem(self, detail: str, *keys: str | int) -> Problem:
        """A finding of this rule about the value at `keys`, not yet placed in a file."""
        return Problem(self.code, detail, keys, self.severity, rule=self.id)

    def to_dict(self) -> dict[str, object]:
        """The rule as `eidos rule --json` prints it."""
        return {
            "rule": self.id,
            "code": self.code.value,
            "severity": self.severity,
            "summary": self.summary,
            "explanation": self.explanation.strip(),
            "bad": dict(self.bad),
            "good": dict(self.good),
        }
