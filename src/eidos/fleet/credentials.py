"""Keeps literal secrets out of a store, which never forgets a revision, and out of sight."""

from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.problems import Code, Problem
from eidos.syntax.credentials import descriptor_secrets, secrets_in, without_secrets

_DETAIL = (
    "holds what looks like a literal secret, and a store keeps every revision. "
    "Refer to an environment variable in its place, such as ${API_KEY}."
)


def literal_secrets(data: dict[str, Any], *within: str) -> list[Problem]:
    """Report each secret in a record's data, by its place and never its value."""
    return [Problem(Code.INVALID_VALUE, _DETAIL, (*within, *at)) for at in descriptor_secrets(data)]


def masked_agent(agent: AgentDescriptor) -> AgentDescriptor:
    """Put stars in the place of each of an agent's secrets."""
    data = agent.to_dict()
    places = descriptor_secrets(data)
    for place in places:
        *way, last = place
        holder: Any = data
        for step in way:
            holder = holder[step]
        holder[last] = "***" if way[:1] == ["hosts"] else without_secrets(holder[last])
    return AgentDescriptor.model_validate(data) if places else agent


def masked_text(text: str) -> str:
    """Put stars in the place of a text's secrets. A text with only made-up ones stays as it is."""
    return without_secrets(text) if secrets_in(text) else text
