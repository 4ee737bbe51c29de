"""What a host's writer works from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.losses import Losses, LossKind
from eidos.hosts.rights import Grant
from eidos.rendering.facts import Audience, Fact
from eidos.rendering.markdown import write_markdown
from eidos.syntax.yaml_writing import write_yaml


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
    grant: Grant | None
    """The tools to spell, or None where the host's own keys already say them."""
    losses: Losses
    is_new: bool = True
    """Whether there is no file yet. One that exists keeps what some of the host's programs take."""

    @cached_property
    def body(self) -> str:
        """The prompt."""
        return body_of(self.facts)

    def card_only_fields(self) -> list[str]:
        """The fields that neither a prompt nor a header states."""
        fields = (fact.field for fact in self.facts if Audience.PROMPT not in fact.audience)
        return [field for field in fields if field not in ("description", "title")]

    def set(self, key: str, value: object) -> None:
        """Replace one of the host's keys. None removes it."""
        if value is None:
            self.own.pop(key, None)
        else:
            self.own[key] = value

    def description(self) -> str:
        """The description, for a host that needs one."""
        if self.agent.description is None:
            self.losses.add(
                LossKind.CHANGED, "A description is required, so the name stands in for it."
            )
        return self.agent.description or self.agent.name

    def page(self, fields: Mapping[str, object]) -> str:
        """Markdown whose header has these fields, and then the host's own keys."""
        header = {key: value for key, value in fields.items() if value is not None}
        header |= {key: value for key, value in self.own.items() if key not in fields}
        body = f"\n{self.body}\n" if self.body else ""
        return f"---\n{write_yaml(header, quote_all=True)}---\n{body}"


def body_of(stated: tuple[Fact, ...]) -> str:
    """The prompt in a host's file."""
    told = [fact for fact in stated if Audience.PROMPT in fact.audience]
    if len(told) > 1:
        return write_markdown(told)
    # Nothing follows a lone briefing, so even a fence that it leaves open can stay.
    return told[0].text if told[0].field == "briefing" else ""
