"""Cursor, which is said to run other hosts' agents. It has no format here, and was not run."""

from pathlib import Path

from eidos.hosts.access import Access

_BORROWS = ("claude", "codex")


def is_used_in(root: Path) -> bool:
    """Whether a project shows signs of Cursor."""
    return (root / ".cursor").is_dir()


def warning(rights: Access, target: str) -> str | None:
    """What Cursor would make of another host's file, if that is more than these rights."""
    if target in _BORROWS and Access().beyond(rights):
        return "Cursor is said to run this file too, and to read no list of tools in it."
    return None
