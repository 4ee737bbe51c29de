"""The hosts' files that are on disk, and the folders that they belong to."""

import difflib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import AgentValidationError, EidosError
from eidos.hosts.host import JSON
from eidos.hosts.registry import HOSTS, target_named
from eidos.hosts.source import SourceFile
from eidos.phrasing import printable
from eidos.problems import Problem
from eidos.project.loading import read_source
from eidos.project.manifest import digest
from eidos.project.scanning import is_passed_over
from eidos.project.scope import home_root
from eidos.syntax.files import read_text

_PATIENCE = 600


class HostFile(NamedTuple):
    """A file as its host's reader finds it. One that cannot be read has no agents."""

    source: SourceFile
    agents: tuple[AgentDescriptor, ...] = ()

    @property
    def text(self) -> str:
        """Its text, with plain newlines."""
        return self.source.text

    @property
    def prompt(self) -> str | None:
        """The prompt of its first agent, if it has an agent."""
        return (self.agents[0].briefing or "") if self.agents else None


def read_host_file(path: Path, target: str, outside: Problem | None = None) -> HostFile | None:
    """The file at a path, or None if there is none. It stays shut if `outside` is an error."""
    if not os.path.lexists(path):
        return None
    if outside is None or outside.severity != "error":
        with suppress(AgentValidationError):
            source = SourceFile(path, *read_text(path))
            agents = read_source(source, HOSTS[target]).agents
            return HostFile(source, tuple(loaded.agent for loaded in agents))
    return HostFile(SourceFile(path, "", []))


def may_build(root: Path, name: str, target: str) -> bool:
    """Whether a path below the root is one for a host's agent. A manifest is input like any other.

    Away from the host's folders, as in a plugin, only a file that shows itself to be one counts.
    """
    host, writer = target_named(target)
    path, steps = root / name, Path(name.lower()).parts
    if ".." in steps or ".git" in steps or not is_within(path.parent, root):
        return False
    if path.suffix.lower() not in host.suffixes:
        return False
    if not writer.needs_folder or home_root(path, target):
        return True
    is_among_agents = steps[-2:-1] == ("agents",)
    if path.suffix.lower() in JSON or (is_passed_over(path.name) and not is_among_agents):
        return False
    if not os.path.lexists(path) or any(map(path.match, host.file_names)):
        return True
    try:
        return bool(host.fit(SourceFile(path, *read_text(path))))
    except AgentValidationError:
        return is_among_agents


def is_at_home(name: str, target: str) -> bool:
    """Whether a path below the root lies where the host looks for that project's own agents."""
    host, writer = target_named(target)
    return not writer.needs_folder or name.startswith(tuple(f"{home}/" for home in host.folders))


@contextmanager
def locked(root: Path) -> Iterator[None]:
    """Waits until no other build or import is at work in a folder."""
    from filelock import FileLock, Timeout

    # The lock is kept out of the repository, and is each user's own.
    key = digest(f"{os.path.expanduser('~')}\0{os.path.realpath(root)}")[:24]
    lock = FileLock(Path(tempfile.gettempdir(), f"eidos-{key}.lock"))
    try:
        lock.acquire(timeout=_PATIENCE)
    except Timeout:
        busy = f"Another build or import has been at work in {root} for {_PATIENCE // 60} minutes."
        raise EidosError(f"{busy} Wait for it, or stop it.") from None
    try:
        yield
    finally:
        lock.release()


def is_within(path: Path, folder: Path) -> bool:
    """Whether a path leads into a folder, once its links are followed."""
    return Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def is_same_file(first: Path, other: Path) -> bool:
    """Whether two paths name one file that exists. A link is not its target."""
    try:
        return os.path.samestat(first.lstat(), other.lstat())
    except OSError:
        return False


def renamed(old: Path, new: Path) -> bool:
    """Give a file a path that no other has, and say whether that worked."""
    if os.path.lexists(new) and not is_same_file(old, new):
        return False
    # In two steps, since POSIX makes a rename do nothing if both paths lead to one file.
    aside = old.with_name(f".{old.name}.tmp")
    try:
        old.rename(aside)
        try:
            os.renames(aside, new)
        except OSError:
            aside.rename(old)
            raise
    except OSError:
        return False
    return True


def text_diff(old: str, new: str, old_name: str, new_name: str) -> str:
    """A unified diff that is safe to print."""
    lines = difflib.unified_diff(
        old.splitlines(), new.splitlines(), old_name, new_name, lineterm=""
    )
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in lines)
