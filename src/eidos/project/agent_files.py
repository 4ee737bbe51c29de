"""Opening a file that may hold agents. Only one that is surely ours can fail a run."""

import re
from dataclasses import replace
from enum import IntEnum
from pathlib import Path

from eidos.errors import AgentValidationError
from eidos.hosts.claude.plugins import plugin_of
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.host import DATA, YAML, Host
from eidos.hosts.native import format as native
from eidos.hosts.native.includes import Shared
from eidos.hosts.source import SourceFile
from eidos.problems import Code, Problem, errors_in
from eidos.project.candidates import HOST_FOLDERS
from eidos.project.detection import detect, is_other_data, seems_an_agent
from eidos.project.documents import LoadedFile
from eidos.project.reading import as_doubtful, file_of, read_source
from eidos.tree.tree import Tree

TEMPLATE = re.compile(r"(?<!/skills)/(?:templates?|examples?|samples?|assets)/")
"""Finds, in a path, a folder whose files are meant for some other project."""

_HOME = re.compile(
    r"/(?:{})/|^/opencode\.jsonc?$|/\.opencode/opencode\.jsonc?$".format(
        "|".join(map(re.escape, HOST_FOLDERS))
    )
)


class Certainty(IntEnum):
    """How surely a file's place makes it an agent's."""

    STRAY = 0
    """It is one of a repository's many files."""
    USUAL = 1
    """It lies at the top of a repository, or in its `agents` folder."""
    DEEP = 2
    """It lies deep in a folder that was named."""
    OURS = 3
    """It lies in `sources`, right in a folder that was named, or where a host loads it."""
    NAMED = 4


def certainty_of(path: Path, scanned: Path, tree: Tree) -> Certainty:
    """Judge a file that the scan of a folder found, by its place."""
    folders = path.relative_to(scanned).parts[:-1]
    if is_loaded_by_a_host(path, tree) and not TEMPLATE.search("/".join(("", *folders, ""))):
        return Certainty.OURS
    if tree.kind(scanned / ".git"):
        return Certainty.USUAL if folders in ((), ("agents",)) else Certainty.STRAY
    is_near = not folders or Path(tree.whole(scanned)).name == "agents"
    return Certainty.OURS if is_near else Certainty.DEEP


def is_loaded_by_a_host(path: Path, tree: Tree) -> bool:
    """Tell whether a file stands where a coding host looks for agents."""
    if _HOME.search(f"/{tree.within(path)}") or _HOME.search(path.as_posix()):
        return True
    is_listed = path.parent.name == "agents" and path.suffix == ".md"
    plugin = plugin_of(path, tree) if is_listed else None
    return plugin is not None and tree.whole(path.parent.parent) == str(plugin[1])


def read_agent_file(
    path: Path, certainty: Certainty, forced: Host | None, common: Shared | None, tree: Tree
) -> LoadedFile | None:
    """Read a file's agents, or give None for a scanned file that is no agent."""
    is_named, source = certainty is Certainty.NAMED, SourceFile(path, "", [], tree)
    try:
        source = SourceFile.read(path, tree)
        is_data = source.suffix in DATA
        if certainty is Certainty.STRAY and is_data and is_other_data(path, source.text):
            return None  # Parsing all of a product's data would take most of a run.
        host = forced or detect(source, named=is_named)
        if host is None:
            is_a_page = certainty is Certainty.STRAY and "docs" in path.parts
            return None if is_a_page else _unread(source)
        if forced and not is_named and not (source.suffix in host.suffixes and host.fit(source)):
            return None
    except AgentValidationError as error:
        return _unparsed(source, certainty, error)
    if host is native.HOST:
        return _descriptors(source, certainty, common)
    file = read_source(source, host)
    codes = {problem.code for problem in file.problems}
    if certainty is Certainty.STRAY and codes >= {Code.GUESSED_FORMAT, Code.MISSING_HOST_KEY}:
        return None  # A page about agents has a description too.
    is_ours = certainty >= Certainty.OURS or (
        certainty is Certainty.DEEP and path.parent.name == "agents"
    )
    if host.name not in CODING_HOSTS or not (is_named or is_loaded_by_a_host(path, tree)):
        unread = _unread(source)  # Of a file that no host is given, only this can matter.
        file = replace(file, failures=unread.failures if unread else ())
    return file if is_ours else as_doubtful(file)


def _unread(source: SourceFile) -> LoadedFile | None:
    """Report a file that was meant as an agent, and that no host reads as one."""
    is_loaded = is_loaded_by_a_host(source.path, source.tree)
    file = file_of(source.path, (p for p in source.problems if p.code is Code.UNREAD_KEYS))
    if is_loaded and not file.problems:
        file = replace(file_of(source.path, source.problems), failures=())
    elif is_loaded:
        file = replace(file, failures=file.problems)
    return file if file.problems else None


def _descriptors(
    source: SourceFile, certainty: Certainty, common: Shared | None
) -> LoadedFile | None:
    """Read YAML or JSON as descriptors. Other programs' data has names and descriptions too."""
    if certainty < Certainty.NAMED and native.is_shared_text(source):
        detail = "This has no name, and no agent here includes it. Name it, or include it."
        unused = file_of(source.path, [Problem(Code.NO_AGENTS, detail, (), "warning")])
        return unused if certainty > Certainty.STRAY else None
    file = read_source(source, native.HOST, common)
    if certainty >= Certainty.OURS:
        return file
    telling, is_plain = native.own_keys(source)
    is_typed = source.suffix in YAML or source.path.parent.name == "agents"
    if "briefing" in telling or (
        is_plain and certainty > Certainty.STRAY and (telling or is_typed)
    ):
        return file
    is_likely = is_plain and telling and not errors_in(file.problems)
    return as_doubtful(file) if certainty is Certainty.DEEP or is_likely else None


def _unparsed(
    source: SourceFile, certainty: Certainty, error: AgentValidationError
) -> LoadedFile | None:
    """Report a file that cannot be parsed, as far as it was meant as an agent."""
    text = source.text
    file = file_of(source.path, [*source.problems, *error.problems])
    is_meant = certainty is Certainty.NAMED or seems_an_agent(source.path, text)
    if is_meant is False:
        return None
    if certainty >= Certainty.OURS or (is_meant and certainty is Certainty.DEEP):
        return file
    if certainty is Certainty.DEEP:
        return as_doubtful(file)
    if is_meant and certainty is Certainty.USUAL:
        return file if re.search(r"(?m)^(?:briefing|constraints):", text) else as_doubtful(file)
    return None
