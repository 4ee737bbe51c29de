"""Describe an AI agent once; validate it, render it, and ask whether it can take a task."""

from typing import TYPE_CHECKING

from eidos.exports import lazy_exports

if TYPE_CHECKING:
    from eidos.descriptor.agent import (
        AgentCapability,
        AgentConstraint,
        AgentDescriptor,
        AgentDisposition,
        AgentGoal,
    )
    from eidos.descriptor.checking_calls import check_call
    from eidos.descriptor.context import AgentPromptContext, GoalContext, RenderFormat, Resource
    from eidos.descriptor.guards import Guard
    from eidos.descriptor.interface import AgentExample, AgentFunction
    from eidos.descriptor.tools import ToolPolicy
    from eidos.descriptor.vocabulary import Term, Vocabulary, VocabularyRegistry, load_vocabularies
    from eidos.enrichment.renderer import Renderer
    from eidos.errors import AgentValidationError, EidosError, EidosWarning
    from eidos.fleet.health import Thresholds, probe
    from eidos.fleet.state import AgentStateStore, InMemoryAgentStateStore, NoOpAgentStateStore
    from eidos.models.chat import ChatModel, ChatReply, ChatRequest, ModelError, ToolCall
    from eidos.project.loading import load, load_all
    from eidos.rendering.prompt import RenderedPrompt, render
    from eidos.verification.verifying import verify
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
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
]

__version__ = "0.3.0"


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
