"""The failures of a fleet that a caller may want to tell apart."""

from eidos.errors import EidosError


class NotFoundError(EidosError, LookupError):
    """The tenant has no such agent, or the agent no such revision."""


class StoreError(EidosError):
    """The store is down, full, locked, damaged or from a later release. The input may be fine."""
