"""A lint rule: what is said about it, and its check."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.problems import Code, Problem, Severity
from eidos.project.documents import Document, LoadedAgent
from eidos.project.project import Project

if TYPE_CHECKING:  # Every command loads this file, and only `check` needs this.
    from eidos.project.references.inventory import Inventory

Findings = Iterable[Problem]
"""What every check gives."""


def _no_findings(*_: object) -> Findings:
    return ()


@dataclass(frozen=True, kw_only=True)
class Rule:
    """A rule of `check`. The help, the docs and SARIF are made from its words and examples.

    One with no check of its own is found as the files are read.
    """

    id: str
    explanation: str
    """One line that says what is wrong, then a blank line, and why that matters."""
    severity: Severity = "warning"
    bad: Mapping[str, str] = field(default_factory=dict, hash=False)
    """By path, the files of a project that breaks the rule."""
    good: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The files that mend that project, in place of those of the same path."""
    check_descriptor: Callable[[AgentDescriptor, Vocabularies], Findings] = _no_findings
    """Looks at a descriptor's values. Its findings are placed by their keys."""
    check_agent: Callable[[LoadedAgent, Project], Findings] = _no_findings
    """Looks at an agent in its file, and places its own findings."""
    check_document: Callable[[Document], Findings] = _no_findings
    """Looks at one document and nothing else, so that its findings can be cached."""
    check_references: Callable[[Document, "Inventory"], Findings] = _no_findings
    """Sets what a document names against its repository, on every run."""
    check_project: Callable[[Project], Findings] = _no_findings
    """Compares agents with each other, and places its own findings."""

    @property
    def summary(self) -> str:
        """The first line of the explanation."""
        return self.explanation.partition("\n")[0]

    def problem(self, detail: str, *keys: str | int) -> Problem:
        """Make a finding about the value at `keys`, not yet placed in a file."""
        return Problem(Code(self.id), detail, keys, self.severity)

    def to_dict(self) -> dict[str, object]:
        """Give the rule as `eidos rule --json` prints it."""
        return {
            "rule": self.id,
            "code": self.id,
            "severity": self.severity,
            "summary": self.summary,
            "explanation": self.explanation.strip(),
            "bad": dict(self.bad),
            "good": dict(self.good),
        }

    @property
    def spans_files(self) -> bool:
        """Whether its findings in one file depend on which others were read."""
        return {self.check_references, self.check_project} != {_no_findings}


def claude_agent(body: str, *keys: str) -> dict[str, str]:
    """The file of an agent with this prompt and these further keys, for a rule's example."""
    header = "\n".join(("name: scout", "description: Finds definitions.", *keys))
    return {".claude/agents/scout.md": f"---\n{header}\n---\n{body}\n"}
