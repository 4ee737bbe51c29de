"""Optional dependencies: a missing one is an error that says how to install it."""

from collections.abc import Iterator
from contextlib import contextmanager

from eidos.errors import EidosError


class MissingExtraError(EidosError, ImportError):
    """A feature needs one of the package's extras."""


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Wraps the imports that only an extra provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{feature} needs the `{extra}` extra ({error.name} is not installed). "
            f'In a clone of Eidos, run: pip install ".[{extra}]"'
        ) from None
