"""Lazy re-exports, so that importing a package costs only what is then used."""

import ast
import importlib
import sys
from collections.abc import Callable
from functools import cache


def lazy_exports(package: str) -> Callable[[str], object]:
    """Make a package's `__getattr__`, which runs its `if TYPE_CHECKING` imports on demand."""

    def export(name: str) -> object:
        if name not in sys.modules[package].__all__:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(importlib.import_module(_homes(package)[name]), name)
        setattr(sys.modules[package], name, value)
        return value

    return export


@cache
def _homes(package: str) -> dict[str, str]:
    tree = ast.parse(sys.modules[package].__loader__.get_source(package))  # type: ignore[union-attr]
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    return {alias.name: str(node.module) for node in imports for alias in node.names}
