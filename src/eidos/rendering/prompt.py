"""`render`: a descriptor and a context in one of the three formats."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple
from warnings import warn

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext, RenderFormat
from eidos.descriptor.vocabulary import Vocabularies, VocabularyRegistry, registry_of
from eidos.errors import EidosError, UnfilledWarning
from eidos.json_data import json_data, json_keys
from eidos.phrasing import quoted
from eidos.rendering.facts import Audience, Fact, context_facts, facts
from eidos.rendering.markdown import has_title, write_markdown
from eidos.rendering.prose import write_prose
from eidos.rendering.variables import filled, unfilled_warnings

Writer = Callable[[Iterable[Fact]], str]

WRITERS: dict[RenderFormat, Writer] = {
    RenderFormat.MARKDOWN: write_markdown,
    RenderFormat.PROSE: write_prose,
}

NO_CONTEXT = AgentPromptContext()


@json_keys("section", "reason")
class Fallback(NamedTuple):
    """A section, or a capability on a card, that keeps its structural text, and why."""

    section: str
    reason: str
    failed: bool = False
    """Whether a call went wrong, as against a wording that was rejected."""


@dataclass(frozen=True)
class RenderedPrompt:
    """A render, with what it was made from."""

    content: str
    agent: AgentDescriptor = field(repr=False)
    context: AgentPromptContext = field(repr=False)
    warnings: tuple[str, ...] = ()
    enriched: bool = False
    """Whether any of the content is a model's wording."""
    fallbacks: tuple[Fallback, ...] = ()
    """What a model was asked to word, and did not."""
    checker: str | None = None
    """What verified the model's wording, if a model was asked."""
    revision: int | None = None
    """The revision, if a fleet rendered it. Record the outcome against it."""

    @property
    def format(self) -> RenderFormat:
        """The structure of the content."""
        return self.context.format

    @property
    def descriptor_hash(self) -> str:
        """Changes whenever any value of the descriptor does."""
        return self.agent.fingerprint

    @property
    def context_hash(self) -> str:
        """Changes whenever any value of the context does."""
        return self.context.fingerprint

    def to_dict(self) -> dict[str, object]:
        """The render as `eidos render --json` prints it."""
        data: dict[str, object] = {
            "agent_id": self.agent.id,
            "format": self.format.value,
            "content": self.content,
            "enriched": self.enriched,
            "warnings": list(self.warnings),
        }
        if self.checker:
            data |= {"checker": self.checker, "fallbacks": list(map(json_data, self.fallbacks))}
        if self.revision is not None:
            data["revision"] = self.revision
        return data

    def __str__(self) -> str:
        return self.content


def render(
    agent: AgentDescriptor,
    context: AgentPromptContext | None = None,
    *,
    vocabularies: Vocabularies = None,
) -> RenderedPrompt:
    """State an agent's facts in the context's format, Markdown by default. No model is used."""
    return warned(rendered(agent, context, vocabularies))


def warned(prompt: RenderedPrompt) -> RenderedPrompt:
    """Warn the caller's caller of each variable that a prompt leaves unfilled."""
    if prompt.warnings:
        for message in unfilled_warnings(filled(prompt.agent, prompt.context)):
            warn(message, UnfilledWarning, stacklevel=3)
    return prompt


def rendered(
    agent: AgentDescriptor,
    context: AgentPromptContext | None = None,
    vocabularies: Vocabularies = None,
) -> RenderedPrompt:
    """Render with no Python warning, for a caller that sends the prompt to no model."""
    context = checked_context(agent, context)
    shown = filled(agent, context)
    registry = None if vocabularies is None else registry_of(vocabularies)
    unfilled = unfilled_warnings(shown) if shown.variables else ()
    write = WRITERS.get(context.format)
    if write is None:
        card, warnings = shown.derived(("card", registry), lambda: _card(shown, registry))
        return RenderedPrompt(card, agent, context, warnings + unfilled)
    fixed, write_task = shown.derived((write, registry), lambda: _fixed(shown, write, registry))
    task = write_task(context_facts(context))
    return RenderedPrompt(f"{fixed}\n\n{task}" if task else fixed, agent, context, unfilled)


def _fixed(
    agent: AgentDescriptor, write: Writer, registry: VocabularyRegistry | None
) -> tuple[str, Writer]:
    """Give the part of a prompt that no task changes, and the writer of what follows it."""
    fixed = write(facts(agent, audience=Audience.PROMPT, vocabularies=registry))
    if write is write_markdown and has_title(agent.briefing or ""):
        return fixed, partial(write_markdown, marks="#")
    return fixed, write


def checked_context(agent: object, context: object) -> AgentPromptContext:
    """The context, or the empty one. A path or a format in place of a record is refused."""
    if not isinstance(agent, AgentDescriptor):
        raise EidosError(f"{quoted(agent)} is not an AgentDescriptor. Get one with eidos.load().")
    if context is None:
        return NO_CONTEXT
    if isinstance(context, AgentPromptContext):
        return context
    raise EidosError(
        f"{quoted(context)} is not a context. Write, for example, "
        'eidos.AgentPromptContext().with_format("prose").'
    )


def _card(
    agent: AgentDescriptor, registry: VocabularyRegistry | None
) -> tuple[str, tuple[str, ...]]:
    from eidos.rendering.card import write_card

    public = facts(agent, audience=Audience.CARD, vocabularies=registry)
    card, warnings = write_card(public, agent.id, agent.hosts.get("a2a"))
    return card, tuple(warnings)
