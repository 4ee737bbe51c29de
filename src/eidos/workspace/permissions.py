"""`permissions`: what each agent may do on each host, as its built file would have it."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.formats.registry import target_named
from eidos.hosts.losses import LossKind
from eidos.hosts.names import file_path, known_as, legal_name
from eidos.hosts.permissions.declared import declared_rights
from eidos.hosts.rights import ANY_SERVER, Rights
from eidos.hosts.writing import confinement, write

DECLARED = "declared"

Access = Literal["yes", "limited", "no"]


@dataclass(frozen=True)
class Permissions:
    """One agent's rights on one host, or as it declares them."""

    agent_id: str
    target: str
    tools: dict[str, Access]
    """Each neutral tool, `mcp:*` for any server that goes unnamed, and each tool that is named."""
    limits: list[str]
    widenings: list[str]
    """The tools that the descriptor does not allow."""
    refusal: str | None
    """Why no file is built. `tools` then tells what the file would have allowed."""

    def to_dict(self) -> dict[str, object]:
        """The rights as `eidos permissions --json` prints them."""
        return asdict(self)


def permissions(
    agent: AgentDescriptor, targets: Iterable[str], vocabularies: Vocabularies = None
) -> Iterator[Permissions]:
    """The rights that the agent declares, and then those on each host."""
    declared = declared_rights(agent)
    yield Permissions(agent.id, DECLARED, *_access(declared, NEUTRAL_TOOLS), [], None)
    for target in targets:
        _, writer = target_named(target)
        name = legal_name(known_as(agent, target), writer)
        written = write(agent, target, name, Path(file_path(name, writer)), vocabularies)
        withheld = confinement(agent, target)
        has_rights = written.reading and not withheld and writer.tools
        rights = declared_rights(written.reading) if written.reading and has_rights else Rights(())
        tools, limits = _access(rights, [tool for tool in NEUTRAL_TOOLS if writer.spell(tool)])
        limits += (loss.text for loss in written.differences if loss.kind is LossKind.UNENFORCED)
        refusal = withheld or written.refusal
        yield Permissions(agent.id, target, tools, limits, list(written.widenings), refusal)


def _access(rights: Rights, offered: Iterable[str]) -> tuple[dict[str, Access], list[str]]:
    absent = set(NEUTRAL_TOOLS).difference(offered)
    limits = [limit for _, limit in rights.limits_beyond(None)]
    limited = {limit.ability for limit in limits}
    tools: dict[str, Access] = {}
    for tool in (*NEUTRAL_TOOLS, ANY_SERVER, *(rights.allow or ()), *rights.deny):
        is_allowed = rights.allows(tool) and tool not in absent
        tools[tool] = "no" if not is_allowed else "limited" if tool in limited else "yes"
    return tools, list(dict.fromkeys(f"{limit.ability}: {limit.detail}" for limit in limits))
