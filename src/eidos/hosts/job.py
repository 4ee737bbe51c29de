"""What a host's writer works from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.access import Access
from eidos.hosts.tables import without
from eidos.rendering.escaping import escaped
from eidos.rendering.facts import Audience, Fact, Section
from eidos.rendering.markdown import write_markdown
from eidos.syntax.yaml_writing import write_yaml

_RULES = (Section.CONSTRAINTS, Section.SOFT_CONSTRAINTS)
_INTRODUCTION = re.compile(r"(?m)(?:^|[.!] )[#>*_ ]{0,8}(?:You(?: a|.)re|Act as|Your role)\b")
_BRIEFING_HEADING = re.compile(r"(?m)^## Briefing$")


class LossKind(Enum):
    """What a difference between a descriptor and its file means for the agent."""

    FORM = auto()
    """A part is left out, or the host gets it in another form."""
    RIGHTS = auto()
    """The agent may do more or less than it declares, or another runs in its place."""
    EMPTIED = auto()
    """The agent declares tools, and gets none of them."""
    UNENFORCED = auto()
    """The file states a restriction that the host does not apply."""


Losses = dict[str, LossKind]
"""The sentences that report such differences."""


@dataclass
class WriteJob:
    """What a host's writer is given."""

    agent: AgentDescriptor
    known_as: str
    name: str
    """What the host will know the agent by: `known_as`, made legal."""
    path: Path
    facts: tuple[Fact, ...]
    own: dict[str, Any]
    """The host's own keys, for the writer to change."""
    grant: Access | None
    """The tools to spell, or None where the host's own keys already say them."""
    losses: Losses
    former: str | None = None
    """The prompt in the file that this one replaces, if there is such a file."""
    rejections: list[str] = field(default_factory=list)
    """Why one of the host's programs would not load the file, though its reader takes it."""

    @property
    def is_new(self) -> bool:
        """Whether there is no file yet. An old one keeps what only some of its programs take."""
        return self.former is None

    @cached_property
    def body(self) -> str:
        """The prompt. It is the same for every host, so it is written once."""
        key = ("body", self.former, tuple(fact.text for fact in self.facts))
        return self.agent.derived(key, lambda: body_of(self.facts, self.former))

    @property
    def denied(self) -> Sequence[str]:
        """The tools that the descriptor denies by name."""
        return self.agent.tools.deny if self.agent.tools else ()

    def note(self, text: str, kind: LossKind = LossKind.FORM) -> None:
        """Report a difference."""
        self.losses[text] = kind

    def set(self, key: str, value: object) -> None:
        """Replace one of the host's keys. None removes it."""
        if value is None:
            self.own.pop(key, None)
        else:
            self.own[key] = value

    def description(self) -> str:
        """The description, for a host that needs one."""
        if self.agent.description is None:
            self.note("A description is required, so the name stands in for it.")
        return self.agent.description or self.agent.name

    def page(self, **fields: object) -> str:
        """Markdown whose header has these fields, and then the host's own keys."""
        header = {key: value for key, value in fields.items() if value is not None}
        header |= without(self.own, *fields)
        body = f"\n{self.body}\n" if self.body else ""
        return f"---\n{write_yaml(header, quote_all=True)}---\n{body}"


def body_of(stated: tuple[Fact, ...], former: str | None = None) -> str:
    """The prompt in a host's file, in the form of the `former` one if there was one."""
    told = [fact for fact in stated if Audience.PROMPT in fact.audience]
    if len(told) == 1:
        # Nothing follows a lone briefing, so even a fence that it leaves open can stay.
        return told[0].text if told[0].field == "briefing" else ""
    identity, *rules, briefing = told
    is_prose = (identity.field, briefing.field) == ("name", "briefing")
    is_prose = is_prose and all(rule.section in _RULES for rule in rules)
    if is_prose and _is_whole_prompt(briefing.text, identity.text, former):
        # Above the briefing, where none of its headings or fences can govern them.
        return "\n\n".join([*map(_paragraph, rules), briefing.text])
    return write_markdown(told)


def _is_whole_prompt(briefing: str, identity: str, former: str | None) -> bool:
    """Whether a briefing needs no introduction: it has its own, or has done without one."""
    if former is None:
        return _INTRODUCTION.search(briefing) is not None
    opening = f"{identity}\n\n## "
    if former.startswith(opening) and not briefing.startswith(opening):
        return False
    return len(_BRIEFING_HEADING.findall(former)) <= len(_BRIEFING_HEADING.findall(briefing))


def _paragraph(rule: Fact) -> str:
    is_hard = rule.section is Section.CONSTRAINTS
    return escaped(rule.text if is_hard else rule.sentence).strip("\n")
