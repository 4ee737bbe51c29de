"""The paths that a text names, and the files of a repository that they may mean."""

import posixpath
import re
import string
from collections.abc import Iterable
from functools import cached_property

from eidos.grouping import by_key

_IN_A_PATH = f"{string.ascii_letters}{string.digits}_.-/\\@~$%*{{}}<>+:=]"
# These start with a fixed character, which is found many times faster than a class.
_FROM_A_SLASH = re.compile(r"/[\w./@~$%*{}<>+\[\\-]*+")
_FILE_NAME = re.compile(r"`([\w.-]{1,100}\.[A-Za-z]{1,10})`")
_DRAWN = re.compile(r"\u2500 ([\w.-]{1,100}\.[A-Za-z]{1,10})(?!\S)")
_ANY_FILES = re.compile(r"\*\*$|(?<=/)\*[\w.]*$")
_PLAIN = re.compile(r"(?:\.{1,2}/)*+[\w.][\w./-]{1,200}")
# A path under `/home` is far more often a server's or a container's.
_PERSONAL = re.compile(r"/Users/[\w.-]+/[\w./-]{1,200}")


def paths_in_text(text: str) -> list[tuple[str, int]]:
    """List each word with a slash and each file's name in backticks, with its offset.

    Of `docs/*.md`, the folder counts. An address, any other pattern and a path with a variable or
    a blank to fill in are left out.
    """
    names = (*_FILE_NAME.finditer(text), *_DRAWN.finditer(text))
    found = [(name[1], name.start(1)) for name in names]
    for tail in _FROM_A_SLASH.finditer(text):
        before = line_before(text, tail.start())
        head = before[len(before.rstrip(_IN_A_PATH)) :]
        head = head.rpartition("=")[2].removeprefix("@")
        path = head + _ANY_FILES.sub("", tail[0]).removesuffix(".")
        is_plain = _PLAIN.fullmatch(path) and "..." not in path and "//" not in path
        if is_plain or is_personal(path):
            found.append((path, tail.start() - len(head)))
    return found


def line_before(text: str, offset: int) -> str:
    """Give what stands before an offset on its line, up to 200 characters."""
    return text[max(offset - 200, 0) : offset].rpartition("\n")[2]


def is_personal(path: str) -> bool:
    """Tell whether a path lies in one person's home folder."""
    return bool(_PERSONAL.fullmatch(path))


class PathIndex:
    """Files and their folders, to be found by the last steps of their paths."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = list(files)

    def ending_in(self, ending: str) -> list[str]:
        """List the files and folders whose paths end in these steps."""
        ending = posixpath.normpath(ending).replace("../", "")
        named = self.called(posixpath.basename(ending))
        return [path for path in named if f"/{path}".endswith(f"/{ending}")]

    def called(self, name: str) -> list[str]:
        """List the files and folders of a name."""
        return self._by_name.get(name, [])

    def matching(self, pattern: str) -> list[str]:
        """List the files and folders whose names match a regular expression."""
        names = filter(re.compile(pattern).fullmatch, self._by_name)
        return [path for name in names for path in self._by_name[name]]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        folders = {""}
        for path in self.files:
            while (path := path.rpartition("/")[0]) not in folders:
                folders.add(path)
        paths = (*self.files, *sorted(folders - {""}))
        return dict(by_key((path.rpartition("/")[2], path) for path in paths))
