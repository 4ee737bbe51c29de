"""The rule for the tenants, ids, labels and other texts that callers put into queries."""

import functools

from eidos.descriptor.record import Record, invalid
from eidos.descriptor.values import Identifier, Line, Text
from eidos.fleet.labels import Label
from eidos.fleet.state import DEFAULT_TENANT
from eidos.problems import Code


class _Names(Record):
    tenant: Identifier | None = None
    agent_id: Identifier | None = None
    capability: Line | None = None
    domain: Line | None = None
    label: Label | None = None
    by: Line | None = None
    reason: Text | None = None


@functools.lru_cache(maxsize=4096)
def checked(field: str, name: str) -> str:
    """The name as a descriptor would hold it. One that no descriptor could hold is refused."""
    return str(getattr(_Names.model_validate({field: name or ""}), field))


def optional(field: str, name: str | None) -> str | None:
    """Check a name, if one is given."""
    return None if name is None else checked(field, name)


def tenant_named(tenant: str | None) -> str:
    """What a `tenant=` argument stands for."""
    return DEFAULT_TENANT if tenant is None else checked("tenant", tenant)


def agent_key(agent_id: str, tenant: str | None) -> dict[str, str]:
    """Check a tenant and an id, and give them as a query's values."""
    return {"tenant": tenant_named(tenant), "agent_id": checked("agent_id", agent_id)}


def reference(revision: int | str | None, label: str | None) -> int | str | None:
    """The one of the two that names a revision, if any does."""
    if label is None:
        return revision
    if revision is not None:
        detail = "names a revision, and so does `revision`. Give one of them."
        raise invalid(Code.CONTRADICTION, detail, "label")
    return checked("label", label)
