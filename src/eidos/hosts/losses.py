"""The ways in which a host's file can differ from its descriptor."""

from enum import Enum, auto
from typing import NamedTuple


class LossKind(Enum):
    """What a difference means for the agent."""

    LEFT_OUT = auto()
    """The file has no place for part of the descriptor."""
    CHANGED = auto()
    """The host gets a name or a text in another form, or treats it in its own way."""
    NARROWED = auto()
    """The agent has fewer tools than it declares."""
    EMPTIED = auto()
    """The agent declares tools, and gets none of them."""
    SHADOWED = auto()
    """The host runs another agent in its place."""
    WIDENED = auto()
    """The agent may do more than it declares."""
    UNENFORCED = auto()
    """The file states a restriction that the host does not apply."""


class Loss(NamedTuple):
    """One difference, with the sentence that reports it."""

    kind: LossKind
    text: str


class Losses(list[Loss]):
    """The differences found so far."""

    def add(self, kind: LossKind, *texts: str) -> None:
        """Note differences of one kind."""
        self.extend(Loss(kind, text) for text in texts)
