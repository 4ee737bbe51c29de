"""The parts of an open store, together."""

from datetime import datetime

from eidos.descriptor.vocabulary import VocabularyRegistry
from eidos.fleet.health import Health, Thresholds, probe
from eidos.fleet.sql.database import Database
from eidos.fleet.sql.labels import LabelStore
from eidos.fleet.sql.outcomes import OutcomeLog
from eidos.fleet.sql.registry import Registry
from eidos.fleet.sql.state import SqlAgentStateStore
from eidos.fleet.sql.vocabularies import StoredVocabularies


class Store:
    """Everything that reads and writes one database. `given` are the caller's vocabularies."""

    def __init__(
        self, database: Database, given: VocabularyRegistry | None, thresholds: Thresholds
    ) -> None:
        self.database, self.thresholds = database, thresholds
        self.registry = Registry(database)
        self.labels = LabelStore(database, self.registry)
        self.log = OutcomeLog(database, self.registry, self.labels)
        self.state = SqlAgentStateStore(database)
        self.vocabularies = StoredVocabularies(database, given)

    def probe(
        self,
        tenant: str,
        agent_id: str,
        capability: str | None,
        domain: str | None,
        label: str | None,
        now: datetime,
    ) -> Health:
        """Probe the current revision, or the labelled one, by its state, failures and declines."""
        revision, limits = self.registry.revision(tenant, agent_id, label), self.thresholds
        return probe(
            self.registry.descriptor(tenant, revision),
            capability,
            domain=domain,
            state=self.state,
            declines=self.log.declines(tenant, agent_id, domain, limits, now) if domain else (),
            failures=self.log.failures(tenant, agent_id, revision.number),
            thresholds=limits,
            vocabularies=self.vocabularies.of(tenant) if capability else None,
            tenant=tenant,
            now=now,
        )
