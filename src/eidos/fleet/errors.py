"""The failures of a fleet that a caller may want to tell apart."""

from eidos.errors import EidosError


class NotFoundError(EidosError, LookupError):
    """The tenant has no such agent, or the agent no such revision or label."""


class StoreError(EidosError):
    """The store is down, full, locked, damaged or from a later release. The input may be fine."""


class ConflictError(EidosError):
    """A label is not where the caller expected it, or has no earlier revision to go back to."""
