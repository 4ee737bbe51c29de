"""Whether a host's file already says what a build would write, so that it can stay as it is."""

import json
from collections.abc import Mapping
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.header import names_in
from eidos.hosts.job import body_of
from eidos.hosts.permissions.declared import declared_rights
from eidos.hosts.permissions.fitting import Fitting
from eidos.hosts.registry import HOSTS
from eidos.hosts.source import known_as
from eidos.rendering.facts import facts
from eidos.workspace.sync.writing.host_file import own_keys, uncommented


def is_original(
    agent: AgentDescriptor, target: str, found: AgentDescriptor, vocabularies: Vocabularies = None
) -> bool:
    """Whether a host's file says just what the descriptor says, however the host takes it."""
    bare = uncommented(agent, "")
    if bare is not agent and uncommented(found, "") == found:  # It was built without them.
        agent = bare
    host = HOSTS[target]
    if _ordered(own_keys(agent, target)) != _ordered(own_keys(found, target)):
        return False
    if not host.tool_keys:  # The file holds fields, and no prompt or tools.
        aside = {"id", "hosts", "accept_widening"}
        return agent.model_dump(exclude=aside) == found.model_dump(exclude=aside)
    body, fitting = found.briefing or "", Fitting(agent, host)
    return (
        (known_as(agent, target), agent.description) == (found.id, found.description)
        and (agent.name == found.name or not host.shows_name)
        and fitting.is_plain
        and fitting.rights.names_the_same(declared_rights(found))
        and body_of(facts(agent, vocabularies=vocabularies), body) == body
    )


def mean_the_same(first: AgentDescriptor, other: AgentDescriptor, target: str) -> bool:
    """Whether two files of one host differ in nothing but their layout."""
    aside = {"hosts", "tools"}
    return (
        first.model_dump(exclude=aside) == other.model_dump(exclude=aside)
        and declared_rights(first).names_the_same(declared_rights(other))
        and _spelling(first, target) == _spelling(other, target)
    )


def _spelling(agent: AgentDescriptor, target: str) -> dict[str, str]:
    """The host's keys, with a list of tools the same in any order, as text or as a list."""
    own = dict(own_keys(agent, target))
    for key in ("tools", "disallowedTools"):
        if isinstance(own.get(key), str | tuple):
            own[key] = sorted(names_in(own, key))
    return _ordered(own)


def _ordered(own: Mapping[str, Any]) -> dict[str, str]:
    """Keys to compare. Within a value the order counts, since the last rule may win."""
    return {key: json.dumps(value) for key, value in own.items()}
