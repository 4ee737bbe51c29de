"""The former home of `Access`. To be removed once nothing imports it."""

from eidos.hosts.access import ANY_SERVER, covers
from eidos.hosts.access import Access as Rights

__all__ = ["ANY_SERVER", "Rights", "covers"]
