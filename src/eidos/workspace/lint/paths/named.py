"""The paths that a project's own prompts name in passing: in prose, lists, tables and commands.

Most of those that lead nowhere are examples, or files that the agent is to make. So one is reported
only on evidence: it was deleted, it is a slip, it lies in one person's home, or it is a program, a
page or a folder within one of the project's folders.
"""

import posixpath
import re
from functools import cached_property

from eidos.grouping import by_key
from eidos.project.references.paths import is_personal, line_before, paths_in_text
from eidos.workspace.lint.paths.made_files import is_to_be_made, made_anywhere, made_by
from eidos.workspace.lint.paths.origin import STAND_IN, Origin
from eidos.workspace.lint.prose.mentions import is_taken_for_granted

_FILE_OR_FOLDER = re.compile(r"[A-Za-z].*(?:/|\.[a-z]\w{0,5}|/.+/[a-z_-]+)$")
_PROGRAM = re.compile(
    r"\.(?:py|[cm]?[jt]sx?|vue|svelte|astro|sh|ps1|go|rs|java|kt|swift|e?rb|php|cs|c|cpp|h|dart"
    r"|s?css|exs?|proto)$"
)
_SENT_TO = re.compile(
    r"(?i:\b(?:read|see|follow|consult|refer to|load|apply|obey|against|run|execute"
    r"|(?:according|adhere|conform) to|comply with|(?:\w+ed|is|are|lives?) in)"
    r"(?: the(?:(?: [\w-]+){1,3} (?:in|at|from))?)?):? \W*(?:(?:bash|sh|python3?|node) )?$"
)
# A host runs this before the model reads a word, and with no `||` its failure ends the command.
_INLINE_SHELL = re.compile(r"!`(?:ls|cat|head|tail|bash|sh|node|python3?) [^`|>\n]*`")
_ANYONES_HOME = re.compile(r"/(?:user|username|you|me)/")
_MOST_MENTIONS = 5


def dead_paths(origin: Origin) -> tuple[dict[str, int], int]:
    """Give the offset of each path that should exist and does not, and count those that do."""
    starts = by_key(paths_in_text(origin.document.text))
    paths = [name for name in starts if _FILE_OR_FOLDER.search(name) or is_personal(name)]
    absent = [name for name in paths if not _is_there(name, origin)]
    live = len(paths) - len(absent)
    dead: dict[str, int] = {}
    for name in absent:
        path = _Absent(name, origin, is_among_live=live > len(absent) + 1)
        for start in filter(path.is_expected_at, starts[name][:_MOST_MENTIONS]):
            if path.could_be_ours():
                dead.setdefault(name, start)
    return dead, live


def _is_there(name: str, origin: Origin) -> bool:
    """Tell whether a path exists. Another package's file is not one that this package has lost."""
    around = origin.around
    package = "" if origin.is_resident else f"{around.tree.within(origin.here)}/"
    if around.has_path(name, origin.homes, package):
        return True
    is_lost = package and "/" in name[:-1] and around.history.gone.ending_in(package + name)
    return not is_lost and around.has_path(name, origin.homes)


class _Absent:
    """A word that looks like a path, and leads nowhere."""

    def __init__(self, name: str, origin: Origin, *, is_among_live: bool) -> None:
        self.name, self.origin, self.around = name, origin, origin.around
        self.path = posixpath.normpath(name)
        self.folder, self.last = posixpath.split(self.path)
        self.is_program = bool(_PROGRAM.search(name))
        self.is_in_memory = origin.document.is_memory
        self.is_in_a_map = self.is_in_memory or is_among_live
        self.places = origin.places_of(name)

    def could_be_ours(self) -> bool:
        """Rule out stand-ins, and what lies outside the repository or is made on each machine."""
        if STAND_IN.search(self.name):
            return False
        if is_personal(self.name):
            return not _ANYONES_HOME.search(self.name)
        ends = self.places[0], self.places[-1]
        return self.around.holds(ends[0]) and not any(map(self.around.is_ignored, ends))

    def is_expected_at(self, start: int) -> bool:
        """Tell whether the text there takes the path to exist, and it is this project's."""
        document = self.origin.document
        if any(run.start() < start < run.end() for run in document.search(_INLINE_SHELL)):
            return True
        before = line_before(document.text, start)
        if before.endswith("\u2500 "):  # In a drawing of folders.
            return self._has_gone_stale() and (self.is_in_a_map or not self.name.endswith("/"))
        if self.name.endswith("/") and not (before.endswith("`") or is_personal(self.name)):
            return False
        # A table of plain folders is as often one of branches' prefixes.
        opening = "[-*+|]" if self.folder else "[-*+]"
        is_listed = bool(re.fullmatch(rf"\s*{opening} \W*`", before))
        is_sent_to = bool(_SENT_TO.search(before))
        has_evidence = self._has_evidence(is_listed=is_listed, is_sent_to=is_sent_to)
        # Reading the prose costs the most, and few paths come this far.
        statement = (has_evidence or self._old_paths) and document.prose.statement_at(start)
        if not (statement and is_taken_for_granted(statement, start)):
            return False
        if self._has_gone_stale():
            return self.is_program or not self._is_made(anywhere=self.path.startswith("."))
        bases = (name for name, _ in paths_in_text(statement.section[:300]) if name.endswith("/"))
        if is_listed and any(self.around.is_ignored(self.around.root / base) for base in bases):
            return False  # It lies in a folder that is made on each machine.
        if not has_evidence:
            return False
        elsewhere = self.around.paths.called(self.last) if is_sent_to and self.folder else []
        if len(elsewhere) == 1 and (self.is_program or elsewhere == [f".{self.path}"]):
            return True  # The file is there, in another folder, so nobody is to make it.
        if is_to_be_made(statement, start + len(self.name), is_listed=is_listed):
            return False
        return not self._is_made(anywhere=not (self.is_program or is_personal(self.name)))

    def _is_made(self, *, anywhere: bool) -> bool:
        if made_by(self.origin.document)(self.last):
            return True
        return anywhere and made_anywhere(self.around)(self.last)

    @cached_property
    def _old_paths(self) -> list[str]:
        """The deleted files or folders that it may mean. `tests/` could be any project's."""
        # A tool's own state is often committed by mistake.
        is_state = re.match(r"\.\w", self.path) and not self.name.endswith((".md", ".sh"))
        if is_state or not (self.folder or self.is_in_a_map):
            return []
        old = self.around.history.gone.ending_in(self.path)[:3]
        return [path for path in old if not self.around.is_ignored(self.around.root / path)]

    def _has_gone_stale(self) -> bool:
        """Tell whether it was deleted under the prompt. One that names it later may know that."""
        history, prompt = self.around.history, self.origin.document.path
        return any(self.name in history.text_before_deleting(p, prompt) for p in self._old_paths)

    def _has_evidence(self, *, is_listed: bool, is_sent_to: bool) -> bool:
        """Tell whether the path fits this repository's folders and names."""
        around, homes = self.around, self.origin.homes
        is_folder, is_page = self.name.endswith("/"), self.name.endswith(".md")
        is_pointed_at = is_sent_to or (is_listed and bool(self.is_in_memory or self._old_paths))
        if is_personal(self.name) or (self.is_program and self._old_paths):
            return True
        if not self.folder:
            is_plain_folder = is_folder and is_listed and not self.name.startswith(".")
            is_run = self.name.startswith("./") and self.name.endswith(".sh")
            return self.is_in_memory and (is_plain_folder or is_run or (is_sent_to and is_page))
        if any(around.files_in(place.parent).slip_for(self.last) for place in self.places):
            return True
        first, _, rest = self.path.replace("../", "").partition("/")
        if around.has_path(f".{first}/{rest}", homes):
            return True
        is_rooted = any(around.exists(home / first) for home in homes)
        has_folder = around.has_path(self.folder, homes)
        has_moved = is_folder and has_folder and around.paths.called(self.last)
        if (is_rooted and self._old_paths) or (has_moved and self.is_in_a_map):
            return True
        if self.is_program and (is_rooted or has_folder):
            return is_listed or is_sent_to or self.is_in_a_map
        if is_rooted and has_folder:
            return is_pointed_at
        return is_sent_to and not is_folder and len(around.paths.ending_in(rest)) == 1
