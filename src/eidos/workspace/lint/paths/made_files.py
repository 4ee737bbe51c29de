"""The files that a prompt has made, or allows to be absent. None of them is missing."""

import functools
import re

from eidos.project.documents import Document
from eidos.project.references.inventory import Inventory
from eidos.prose.statements import Statement
from eidos.syntax.credentials import secrets_in

_IS_MADE = re.compile(
    r"(?i)(?:\b(?:creat|writ|wrote|sav|stor|generat|output|produc|append|updat|add(?:s|ed|ing)?\b"
    r"|scaffold|cop[yi]|download)|>)(?!.*\b(?:see|consult|refer to)\b)"
    r"|\b(?:exist|present|missing|absent|(?:if|not) found|optional|if any|e\.g|such as|for example"
    r"|like\b)"
)
_MADE_BY = re.compile(r"(?i)[^.\n]{0,60}\b(?:creat|produce|generate|writes|written|etc\b)")
ANY_PATH = re.compile(r"(?<![\w./-])[\w-]*+[./][\w./-]*+")


def _made_in(text: str) -> set[str]:
    """The last step of each path that follows such a word on its line."""
    made = set()
    for path in ANY_PATH.finditer(text):
        before = text[max(path.start() - 120, 0) : path.start()].rpartition("\n")[2]
        if _IS_MADE.search(re.sub(r"\[[^]]*\]?|^\s*>", "", before)):
            made.add(path[0].rstrip("./").rpartition("/")[2])
    return made


def is_to_be_made(statement: Statement, end: int, *, is_listed: bool) -> bool:
    """Tell whether the words above a listed path, or after a path's `end`, have it made."""
    is_announced = is_listed and _IS_MADE.search(statement.section[:200])
    return bool(is_announced or _MADE_BY.match(statement.text, end - statement.start))


def made_by(document: Document) -> set[str]:
    """Name the files that a document has made, or allows to be absent."""
    if "made" not in document.results:
        document.results["made"] = {n for n in _made_in(document.text) if not secrets_in(n)}
    made: set[str] = document.results["made"]
    return made


@functools.lru_cache(maxsize=1)
def made_anywhere(around: Inventory) -> set[str]:
    """Name the files that one of the repository's prompts has made, for another to read."""
    return {name for document in around.whole.documents for name in made_by(document)}
