"""The `--target` flag."""

import os
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eidos.cli.output import as_usage
from eidos.hosts.registry import TARGETS, target_named

Targets = Annotated[
    list[str] | None,
    Parameter(consume_multiple=True, help=f"One or more of: {', '.join(TARGETS)}."),
]


def targets_in(
    words: list[str] | None, paths: tuple[Path, ...]
) -> tuple[list[str], tuple[Path, ...]]:
    """The hosts after `--target`, and the paths, with any that follow the hosts."""
    targets: list[str] = []
    for word in words or ():
        if word not in TARGETS and targets and os.path.exists(word):
            paths += (Path(word),)
            continue
        with as_usage("--target"):
            targets += (target_named(name.strip()).name for name in word.split(","))
    return targets, paths
