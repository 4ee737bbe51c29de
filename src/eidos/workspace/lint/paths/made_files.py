"""The files that a prompt has made, or allows to be absent. None of them is missing."""

import functools
import re
from collections.abc import Callable

from eidos.grouping import by_key
from eidos.project.documents import Document
from eidos.project.references.inventory import Inventory
from eidos.project.references.paths import line_before
from eidos.prose.statements import Statement

_IS_MADE = re.compile(
    r"(?i)(?:\b(?:creat|writ|wrote|sav|stor|generat|output|produc|append|updat|add(?:s|ed|ing)?\b"
    r"|scaffold|cop[yi]|download)|>)(?!.*\b(?:see|consult|refer to)\b)"
    r"|\b(?:exist(?!ing)|present|missing|absent|(?:if|not) found|optional|if any|e\.g|such as"
    r"|for example|like\b)"
)
_MADE_BY = re.compile(r"(?i)[^.\n]{0,60}\b(?:creat|produce|generate|writes|written|etc\b)")
ANY_PATH = re.compile(r"(?<![\w./-])[\w-]*+[./][\w./-]*+")


def _made_in(*documents: Document) -> Callable[[str], bool]:
    """Make a test of a path's last step. Few are ever asked about, so only those are judged."""
    paths = (path for document in documents for path in document.search(ANY_PATH))
    by_last = by_key((path[0].rstrip("./").rpartition("/")[2], path) for path in paths)
    return functools.cache(lambda last: any(map(_is_made, by_last[last])))


def _is_made(path: re.Match[str]) -> bool:
    before = line_before(path.string, path.start())[-120:]
    return bool(_IS_MADE.search(re.sub(r"\[[^]]*\]?|^\s*>", "", before)))


def is_to_be_made(statement: Statement, end: int, *, is_listed: bool) -> bool:
    """Tell whether the words above a listed path, or after a path's `end`, have it made."""
    is_announced = is_listed and _IS_MADE.search(statement.section[:200])
    return bool(is_announced or _MADE_BY.match(statement.text, end - statement.start))


made_by = functools.lru_cache(maxsize=1)(_made_in)
"""Tests for the files that a document has made, or allows to be absent."""


@functools.lru_cache(maxsize=1)
def made_anywhere(around: Inventory) -> Callable[[str], bool]:
    """Test for the files that one of the repository's prompts has made, for another to read."""
    return _made_in(*around.whole.documents)
