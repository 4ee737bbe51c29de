"""An agent's id as a name that a host takes, and as a file name that every system takes."""

import re
import unicodedata
import zlib
from collections import Counter

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.host import Host
from eidos.hosts.registry import HOSTS
from eidos.hosts.source import KNOWN_AS, known_as
from eidos.project.candidates import is_passed_over

_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|(?:com|lpt)[\d¹²³])(?=\.|$)")
_MOST_BYTES = 120
_LONGEST_NAME = 200


def name_on(reading: AgentDescriptor, host: str) -> str:
    """Give the name under which a manifest records the agent that a host's file holds."""
    return legal_name(reading.id, HOSTS[host]) if HOSTS[host].path else reading.id


def told_apart(agents: list[AgentDescriptor], host: Host) -> list[AgentDescriptor]:
    """The agents, each named by its id if its name is only another host's, and is taken on this."""
    counts = Counter(map(host.called, agents))

    def is_taken(agent: AgentDescriptor) -> bool:
        is_borrowed = any(own.get(KNOWN_AS) == agent.name for own in agent.hosts.values())
        return (
            counts[host.called(agent)] > 1
            and is_borrowed
            and known_as(agent, host.name) == agent.id
        )

    return [agent.replace(name=agent.id) if is_taken(agent) else agent for agent in agents]


def legal_name(name: str, host: Host) -> str:
    """The name itself if the host takes it, or else the nearest that it does."""
    legal = name
    if host.illegal and re.search(host.illegal, name):
        plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
        if re.search(host.illegal, "A"):
            plain = plain.lower()
        legal = re.sub(host.illegal, "-", plain).strip("-_") or _checksum(name)
    if len(legal) > _LONGEST_NAME:
        legal = f"{legal[: _LONGEST_NAME - 20]}-{_checksum(name)}"
    return file_stem(legal, host.path) if host.is_named_by_file else legal


def file_path(name: str, host: Host) -> str:
    """Where a new file goes, below the output folder. No name can lead out of it."""
    parts = [part for part in name.split("/") if part] if host.has_subfolders else []
    return host.path.format("/".join(file_stem(part, host.path) for part in parts or [name]))


def file_stem(name: str, pattern: str) -> str:
    """The name as one plain part of a path, which a scan will not take for another kind of file."""
    name = unicodedata.normalize("NFC", name)
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in "._-" else " " for c in name)
    stem = _DEVICE.sub(r"\1-agent", "-".join("".join(kept).split()).strip(".-")) or _checksum(name)
    if len(stem.encode()) > _MOST_BYTES:
        stem = f"{stem.encode()[: _MOST_BYTES - 20].decode(errors='ignore')}-{_checksum(name)}"
    if is_passed_over(pattern.rpartition("/")[2].format(stem)):
        return f"{stem.replace('.', '-')}-agent"
    return stem


def folded(path: str) -> str:
    """The same for two paths that Windows or macOS takes for one."""
    return unicodedata.normalize("NFD", path).casefold()


def _checksum(name: str) -> str:
    return f"agent-{zlib.crc32(name.encode()):08x}"
