"""Cursor, which is said to run other hosts' agents. It has no format here, and was not run."""

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.access import Access
from eidos.hosts.permissions.declared import declared_rights

_BORROWS = ("claude", "codex")


def warning(agent: AgentDescriptor, target: str) -> str | None:
    """What Cursor would make of another host's file, if that is more than the agent declares."""
    if target in _BORROWS and Access().beyond(declared_rights(agent, target)):
        return "Cursor is said to run this file too, and to read no list of tools in it."
    return None
