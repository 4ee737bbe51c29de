"""The rule for the tenants, ids, labels and domains that callers pass, which go into queries."""

import functools

from eidos.descriptor.record import Record
from eidos.descriptor.values import Identifier, Line
from eidos.fleet.labels import Label
from eidos.fleet.state import DEFAULT_TENANT


class _Names(Record):
    tenant: Identifier | None = None
    agent_id: Identifier | None = None
    capability: Line | None = None
    domain: Line | None = None
    label: Label | None = None


@functools.lru_cache(maxsize=4096)
def checked(field: str, name: str) -> str:
    """The name as a descriptor would hold it. One that no descriptor could hold is refused."""
    return str(getattr(_Names.model_validate({field: name or ""}), field))


def tenant_named(tenant: str | None) -> str:
    """What a `tenant=` argument stands for."""
    return DEFAULT_TENANT if tenant is None else checked("tenant", tenant)


def agent_key(tenant: str | None, agent_id: str) -> tuple[str, str]:
    """The tenant and the id that two arguments stand for."""
    return tenant_named(tenant), checked("agent_id", agent_id)
