"""The hosts' files that are on disk, and the folders that they belong to."""

import difflib
import os
from pathlib import Path
from typing import NamedTuple

from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import AgentValidationError
from eidos.hosts.discovery.loading import read_source
from eidos.hosts.formats.host import SourceFile
from eidos.hosts.formats.registry import HOSTS
from eidos.phrasing import printable
from eidos.syntax.files import read_text


class HostFile(NamedTuple):
    """A file as its host's reader finds it. One that cannot be read has no agents."""

    text: str
    agents: tuple[AgentDescriptor, ...]
    is_rejected: bool


def read_host_file(path: Path, target: str) -> HostFile | None:
    """The file at a path, or None if there is none."""
    if not os.path.lexists(path):
        return None
    try:
        source = SourceFile(path, *read_text(path))
    except AgentValidationError:
        return HostFile("", (), False)
    agents = tuple(loaded.agent for loaded in read_source(source, HOSTS[target]).agents)
    return HostFile(source.text, agents, bool(source.rejections))


def home_root(path: Path, target: str) -> Path | None:
    """The folder that holds the host's own folder, if the file lies in one."""
    for folder in Path(os.path.abspath(path)).parents:
        for home in HOSTS[target].folders:
            if folder.match(home):
                return folder.parents[home.count("/")]
    return None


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
