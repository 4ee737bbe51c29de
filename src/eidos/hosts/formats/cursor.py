"""Cursor, which is said to run other hosts' agents. It has no format here, and was not run."""

from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.permissions.declared import declared_rights
from eidos.hosts.rights import Rights

_BORROWS = ("claude", "codex")


def is_used_in(root: Path) -> bool:
    """Whether a project shows signs of Cursor."""
    return (root / ".cursor").is_dir()


def warning(agent: AgentDescriptor, target: str) -> str | None:
    """What Cursor would make of the agent's file for another host, if it allows more."""
    if target in _BORROWS and Rights().beyond(declared_rights(agent, target)):
        return "Cursor is said to run this file too, and to read no list of tools in it."
    return None
