"""The prompt is so long that it costs on every call.

The limit is `max_prompt_characters` in the settings, and applies to the Markdown render. Move
reference text to files that the agent reads when it needs them.
"""

from eidos.descriptor.agent import AgentDescriptor
from eidos.project.documents import LoadedAgent
from eidos.project.project import Project
from eidos.workspace.lint.rule import Findings, Rule


def check(loaded: LoadedAgent, project: Project) -> Findings:
    """Report a prompt that is over the limit."""
    agent, limit = loaded.agent, project.settings.max_prompt_characters
    if _rough_size(agent) < limit:
        return
    from eidos.rendering.prompt import rendered

    if (size := len(rendered(agent, None, project.vocabularies).content)) > limit:
        detail = (
            f"makes a prompt of {size:,} characters, about {size // 4:,} tokens on every call. "
            f"Shorten it to {limit:,}, or raise max_prompt_characters."
        )
        yield loaded.place(RULE.problem(detail, "briefing" if agent.briefing else "name"))


def _rough_size(agent: AgentDescriptor) -> int:
    """A generous guess at the prompt's length, which spares most agents a render."""
    items = len(agent.capabilities) + len(agent.goals) + len(agent.constraints)
    return len(str(agent.to_dict())) + 200 * items + 3000


RULE: Rule = Rule(
    id="large-prompt",
    explanation=__doc__,
    bad={
        "eidos.toml": "max_prompt_characters = 40\n",
        "scout.yaml": "name: scout\nbriefing: Find where each thing that is named is defined.\n",
    },
    good={"scout.yaml": "name: scout\nbriefing: Find the definition.\n"},
    check_agent=check,
)
