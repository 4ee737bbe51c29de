"""Which text a host hands its main agent, by the `loads` of its table.

Each entry there has `names`, the globs of its files, and may have:

- `setting`: where the settings name more files
- `first`: only the first that exists is loaded
- `nested`: the same is loaded from each subfolder, once the agent works there
- `scope`, `always_if`: the header's keys for the paths that a file applies to, and for all paths
- `when`: `request`, if a file with no scope is only offered
- `imports`: `@path` is followed
- `budget`: the setting and default for the bytes of all files from the root to a folder
"""

import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from itertools import islice, product
from pathlib import Path
from typing import Any, NamedTuple

from eidos.hosts.documents.registry import FORMATS
from eidos.hosts.documents.skills import FILE_NAME
from eidos.hosts.host import TEXT, Host
from eidos.hosts.source import beside
from eidos.hosts.tables import Own
from eidos.project.documents import Document, documents_in
from eidos.project.project import Project
from eidos.project.reading import read_document
from eidos.project.roots import from_here
from eidos.syntax.blocks import BlockKind, read_blocks
from eidos.syntax.code_spans import backticked, blanked
from eidos.tree.ignoring import verdict

WHOLE = sys.maxsize
_MOST_CHOICES = 200
_HOME = re.compile(r"(?<![^/])(?:\.[^/]+/.*|[^/]+)$")


class Delivery(NamedTuple):
    """A document on its way to an agent."""

    document: Document
    when: str = "always"
    """`always`; `path`, once the agent works within `scope`; or `request`, if it is asked for."""
    scope: str = ""
    """Patterns as in `.gitignore`, a line each. A skill that has some is offered only there."""
    last_line: int = WHOLE
    """The last line that gets through."""


class Import(NamedTuple):
    """An `@path` in a document."""

    document: Document
    name: str
    start: int


class Loader:
    """Follows one host through a project's instruction files."""

    def __init__(self, project: Project, host: Host, setting: Callable[[str], list[Any]]) -> None:
        self._project, self._tree, self._host, self._setting = project, project.tree, host, setting
        texts = documents_in(project.document_files)
        self._documents = {self._tree.real(found.path): found for found in texts}
        self.deliveries: dict[str, Delivery] = {}
        """By the real path of each file."""
        self.dead_imports: dict[str, list[Import]] = defaultdict(list)
        """The imports that lead nowhere, by the real path of the file that the host began with."""
        paths = (self._tree.within(found.path) for found in texts if not found.is_invocable)
        homes = {_HOME.sub("", path or "") for path in paths}
        for source in host.loads:
            self._load(source, sorted({"", *homes}) if source.get("nested") else [""])
        for real, found in self._documents.items():
            is_misnamed = found.is_skill and found.path.name != FILE_NAME
            if found.format.host == host.name and found.is_invocable and not is_misnamed:
                self.deliveries[real] = _scoped(found, {"scope": "paths"}, "")._replace(
                    when="request"
                )

    def _load(self, source: Own, homes: list[str]) -> None:
        chosen = list(map(str, self._setting(source.get("setting", ""))))
        names = [*source["names"], *chosen]
        hidden = "\n".join(map(str, self._setting(self._host.hides)))
        sizes: dict[str, int] = {}
        for home in homes:
            paths = [path for name in names for path in self._find(self._tree.root / home, name)]
            for path in paths[:1] if source.get("first") else paths:
                document = self._document(path)
                if document is None or verdict(hidden, self._tree.within(path) or ""):
                    continue
                delivery = _scoped(document, source, home)
                # One budget for all the files from the root to this folder.
                if "budget" in source and document.file.text:
                    key, usual = source["budget"]
                    budget = next((n for n in self._setting(key) if isinstance(n, int)), usual)
                    left = budget - sum(sizes[above] for above in sizes if home.startswith(above))
                    content = self._tree.read(path).rstrip()
                    sizes[home] = len(content) + 1
                    if len(content) > left:
                        delivery = delivery._replace(last_line=content[: max(left, 0)].count(b"\n"))
                hops = self._host.import_hops if source.get("imports") else 0
                self._deliver(delivery, hops, self._tree.real(path))

    def _deliver(self, delivery: Delivery, hops: int, first: str) -> None:
        real = self._tree.real(delivery.document.path)
        if real in self.deliveries:
            return
        self.deliveries[real] = delivery
        for found in self._imports(delivery.document) if hops else ():
            path = beside(Path(real), found.name.replace("\\ ", " "))
            if imported := self._document(path):
                self._deliver(delivery._replace(document=imported), hops - 1, first)
            elif self._tree.within(path) and not (
                self._tree.kind(path) or self._tree.is_ignored(path)
            ):
                self.dead_imports[first].append(found)

    def _imports(self, document: Document) -> Iterator[Import]:
        mark = re.compile(self._host.import_mark)
        if document.path.suffix in TEXT and any(document.search(mark)):
            for block in read_blocks(document.text):
                if block.kind not in (BlockKind.CODE, BlockKind.COMMENT):
                    for match in mark.finditer(
                        blanked(block.content, backticked(block.content), " ")
                    ):
                        yield Import(document, match[1], block.start + match.start(1))

    def _document(self, path: Path) -> Document | None:
        """Give the document at a path. A file that is ignored is only on this machine."""
        real, tree = self._tree.real(path), self._tree
        if real not in self._documents:
            if not tree.is_file(path) or tree.outside(path, TEXT) or tree.is_ignored(path):
                return None
            (self._documents[real],) = read_document(
                from_here(path), FORMATS["memory"], tree
            ).documents
        return self._documents[real]

    def _find(self, folder: Path, pattern: str) -> Iterator[Path]:
        """List the files that a glob names. A link to a folder is followed, as hosts do."""
        step, _, rest = pattern.removeprefix("./").partition("/")
        if step == "**":
            names = self._project.listing(folder)
            yield from (folder / name for name in names if verdict(pattern, name))
            return
        for name in sorted(self._tree.names(folder)):
            if fnmatchcase(name, step):
                yield from self._find(folder / name, rest) if rest else [folder / name]


def _choices(glob: str) -> Iterator[str]:
    """Give `*.ts` and `*.tsx` for `*.{ts,tsx}`."""
    parts = re.split(r"\{([^{}]*)\}", glob)
    return map("".join, product(*(part.split(",") for part in parts)))


def _scoped(document: Document, source: Own, home: str) -> Delivery:
    """Work out when a file is loaded, from its folder and its header."""
    header, when = document.header, source.get("when", "always")
    node = header.at(source.get("scope", ""))
    written = ",".join(item.spelling for item in node.items or [node] if item.value)
    listed = (glob.strip(" \"'[]") for glob in re.findall(r"(?:\{[^{}]*\}|[^,])+", written))
    globs = [choice for glob in listed for choice in islice(_choices(glob), _MOST_CHOICES)]
    if header.at(source.get("always_if", "")).value is True or not {"**", "**/*"}.isdisjoint(globs):
        when = "always"
    elif written:
        return Delivery(
            document, "path", "\n".join(home + glob.removeprefix("./") for glob in globs)
        )
    return (
        Delivery(document, "path", home) if home and when == "always" else Delivery(document, when)
    )
