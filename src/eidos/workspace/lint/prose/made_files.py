"""The files that a prompt has made, or allows to be absent. None of them is missing."""

import re

_IS_MADE = re.compile(
    r"(?i)(?:\b(?:creat|writ|wrote|sav|stor|generat|output|produc|append|updat|add(?:s|ed|ing)?\b"
    r"|scaffold|cop[yi]|download)|>)(?!.*\b(?:see|consult|refer to)\b)"
    r"|\b(?:exist|present|missing|absent|(?:if|not) found|optional|if any|e\.g|such as|for example"
    r"|like\b)"
)
ANY_PATH = re.compile(r"(?<![\w./-])[\w-]*+[./][\w./-]*+")


def made_files(text: str) -> set[str]:
    """The last step of each path that follows such a word on its line."""
    made = set()
    for path in ANY_PATH.finditer(text):
        before = text[max(path.start() - 120, 0) : path.start()].rpartition("\n")[2]
        if _IS_MADE.search(re.sub(r"\[[^]]*\]?|^\s*>", "", before)):
            made.add(path[0].rstrip("./").rpartition("/")[2])
    return made
