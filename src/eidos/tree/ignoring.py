"""Patterns as in `.gitignore`."""

import functools
import re
import warnings
from contextlib import suppress
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Matching takes time exponential in a pattern's stars, and no real pattern has more.
_MOST_STARS = 8


def verdict(lines: str, path: str) -> bool | None:
    """Give True if the patterns match the path, False if they take it back with `!`, else None.

    The path starts at the patterns' folder. A folder's path ends in a slash.
    """
    return _spec(lines).check_file(path).include if lines else None


@functools.lru_cache(maxsize=256)
def _spec(lines: str) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for line in lines.split("\n"):
        # As in Git, a malformed pattern matches nothing.
        with suppress(ValueError, re.error), warnings.catch_warnings(action="ignore"):
            if line.replace("**", "*").count("*") <= _MOST_STARS:
                patterns += GitIgnoreSpec.from_lines([line]).patterns
    return GitIgnoreSpec(patterns)
