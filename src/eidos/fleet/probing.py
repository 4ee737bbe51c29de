"""A probe of a stored agent, which goes by its state, its failures and its declines."""

from datetime import datetime

from eidos.fleet.health import Health, Thresholds, probe
from eidos.fleet.sql.store import Store


def health_of(
    store: Store,
    tenant: str,
    agent_id: str,
    capability: str | None,
    domain: str | None,
    label: str | None,
    limits: Thresholds,
    now: datetime,
) -> Health:
    """Whether the current revision, or the labelled one, can take a task. Names are checked."""
    revision = store.registry.revision(tenant, agent_id, label).number
    return probe(
        store.registry.get(tenant, agent_id, revision),
        capability,
        domain=domain,
        state=store.state,
        declines=store.log.declines(tenant, agent_id, domain, limits, now) if domain else (),
        failures=store.log.failures(tenant, agent_id, revision),
        thresholds=limits,
        vocabularies=store.vocabularies.of(tenant) if capability else None,
        tenant=tenant,
        now=now,
    )
