"""Every error that Eidos raises on purpose."""

from collections.abc import Iterable

from eidos.problems import Problem


class EidosError(Exception):
    """The base of all Eidos errors. Its text names the place and the fix."""


class AgentValidationError(EidosError, ValueError):
    """A record or a file is not valid. `problems` lists everything that is wrong with it."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(problems)
        super().__init__(self.problems)  # What it is made from again when it is unpickled.

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class EidosWarning(UserWarning):
    """A file was loaded, but something in it deserves a look."""


class UnfilledWarning(EidosWarning):
    """A render has a placeholder in it, since its variable was given no value."""
