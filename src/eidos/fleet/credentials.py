"""Finds literal secrets in a host's keys. A store keeps every revision, so none may enter it."""

from eidos.descriptor.agent import AgentDescriptor
from eidos.problems import Code, Problem
from eidos.syntax.credentials import secret_keys

_DETAIL = (
    "holds what looks like a literal secret, and a store keeps every revision. "
    "Refer to an environment variable in its place, such as ${API_KEY}."
)


def literal_secrets(agent: AgentDescriptor) -> list[Problem]:
    """A problem for each secret under `hosts`. It gives the place, never the value."""
    places = secret_keys(agent.hosts, ("hosts",))
    return [Problem(Code.INVALID_VALUE, _DETAIL, keys) for keys in places]
