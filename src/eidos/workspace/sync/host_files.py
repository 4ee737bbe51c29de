"""The hosts' files that are on disk, and the folders that they belong to."""

import difflib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import AgentValidationError, EidosError
from eidos.hosts.host import JSON
from eidos.hosts.registry import HOSTS
from eidos.hosts.source import SourceFile
from eidos.phrasing import printable
from eidos.problems import Code, Problem
from eidos.project.candidates import is_passed_over
from eidos.project.documents import LoadedAgent
from eidos.project.reading import read_source
from eidos.project.scope import home_root
from eidos.syntax.credentials import without_secrets
from eidos.syntax.writing import lock_file
from eidos.tree.tree import Tree

_PATIENCE = 600


class HostFile(NamedTuple):
    """A file as its host's reader finds it. One that cannot be read has no agents."""

    source: SourceFile
    loaded: Sequence[LoadedAgent] = ()
    exists: bool = True
    outside: Problem | None = None
    """The problem, if it is a link that leaves the project."""

    @property
    def agents(self) -> list[AgentDescriptor]:
        """The agents that it holds."""
        return [loaded.agent for loaded in self.loaded]


def read_host_file(path: Path, target: str, tree: Tree) -> HostFile:
    """Read the file at a path, which need not exist."""
    unread = SourceFile(path, "", [], tree)
    if not os.path.lexists(path):
        return HostFile(unread, exists=False)
    outside = tree.link_problem(path, HOSTS[target].suffixes)
    if not outside or outside.severity != "error":
        with suppress(AgentValidationError):
            source = SourceFile.read(path, tree)
            return HostFile(source, read_source(source, HOSTS[target]).agents, outside=outside)
    return HostFile(unread, outside=outside)


def may_build(root: Path, name: str, target: str, *, confine: bool = True) -> bool:
    """Tell whether a path is one for a host's agent. A manifest is input like any other.

    Away from the host's folders, as in a plugin, only a file that shows itself to be one counts.
    """
    host, path = HOSTS[target], root / name
    if not host.path or path.suffix.lower() not in host.suffixes:
        return False
    tree = Tree(root, confine=confine)
    outside = tree.outside(path.parent)
    if (outside and outside.severity == "error") or (confine and ".." in Path(name).parts):
        return False
    if not host.needs_folder or home_root(path, target):
        return True
    is_among_agents = path.parent.name.lower() == "agents"
    if path.suffix.lower() in JSON or (is_passed_over(path.name) and not is_among_agents):
        return False
    if not os.path.lexists(path) or any(map(path.match, host.file_names)):
        return True
    try:
        return bool(host.fit(SourceFile.read(path, tree)))
    except AgentValidationError:
        return is_among_agents


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """Wait until no other build or import is at work in a folder."""
    from filelock import FileLock, Timeout

    try:
        with FileLock(lock_file(root), timeout=_PATIENCE):
            yield
    except Timeout:
        busy = f"Another build or import has been at work in {root} for {_PATIENCE // 60} minutes."
        raise EidosError(f"{busy} Wait for it, or stop it.") from None


def absolute(path: Path) -> Path:
    """Make a path absolute, without following links."""
    return Path(os.path.abspath(path))


def real(path: Path) -> Path:
    """Follow the links in a path."""
    return Path(os.path.realpath(path))


def is_within(path: Path, folder: Path) -> bool:
    """Tell whether a path leads into a folder, once its links are followed."""
    return real(path).is_relative_to(real(folder))


def text_diff(old: str, new: str, old_name: object, new_name: object) -> str:
    """Make a unified diff that is safe to print: it has no secret and no control character."""
    # The real lines are compared, so that a change to a secret still shows as a change.
    shown = {}
    for text in (old, new):
        for line, masked in zip(_lines(text), _lines(without_secrets(text)), strict=True):
            if masked != line:
                shown[line] = masked
    diff = difflib.unified_diff(_lines(old), _lines(new), str(old_name), str(new_name), lineterm="")
    lines = (line[0] + shown.get(line[1:], line[1:]) for line in diff)
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines)


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def is_guessed(problems: list[Problem]) -> bool:
    """Tell whether a file was read in a guessed encoding, so that a rewrite could garble it."""
    return any(problem.code is Code.ENCODING for problem in problems)
