"""Every file format, by name."""

from eidos.errors import EidosError
from eidos.hosts.a2a import format as a2a
from eidos.hosts.adk import format as adk
from eidos.hosts.casehub import format as casehub
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.crewai import format as crewai
from eidos.hosts.cursor import format as cursor
from eidos.hosts.host import TEXT, Host
from eidos.hosts.native import format as native
from eidos.phrasing import choose_from, quoted

PLAIN_TEXT = Host(name="text", suffixes=TEXT)
"""Any text would fit, so this format is used only for a file that was named."""

# Where two formats fit a file equally well, the earlier one is taken.
_FORMATS = (
    a2a.HOST,
    crewai.HOST,
    casehub.HOST,
    native.HOST,
    *CODING_HOSTS.values(),
    cursor.HOST,
    adk.HOST,
    PLAIN_TEXT,
)

HOSTS: dict[str, Host] = {host.name: host for host in _FORMATS}

TARGETS = (*CODING_HOSTS, a2a.HOST.name)
"""The formats that a build can write."""


def host_of(name: str | None) -> Host:
    """Give the host of a key under `hosts`. One that is unknown has no facts."""
    return HOSTS.get(name or "", PLAIN_TEXT)


def host_named(name: str) -> Host:
    """The format that `--from` names."""
    if name not in HOSTS:
        fix = choose_from(name, HOSTS)
        raise EidosError(f"{quoted(name)} is not a format that Eidos reads. {fix}")
    return HOSTS[name]


def target_named(name: str) -> Host:
    """The host that `--target` names."""
    if name not in TARGETS:
        fix = choose_from(name, TARGETS)
        raise EidosError(f"{quoted(name)} is not a host that Eidos writes. {fix}")
    return HOSTS[name]
