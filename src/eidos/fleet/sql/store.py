"""The parts of an open store, together."""

from eidos.descriptor.vocabulary import VocabularyRegistry
from eidos.fleet.sql.database import Database
from eidos.fleet.sql.labels import LabelStore
from eidos.fleet.sql.outcomes import OutcomeLog
from eidos.fleet.sql.registry import Registry
from eidos.fleet.sql.state import SqlAgentStateStore
from eidos.fleet.sql.vocabularies import StoredVocabularies


class Store:
    """Everything that reads and writes one database. `given` are the caller's vocabularies."""

    def __init__(self, database: Database, given: VocabularyRegistry | None) -> None:
        self.database = database
        self.registry = Registry(database)
        self.labels = LabelStore(database, self.registry)
        self.log = OutcomeLog(database, self.registry, self.labels)
        self.state = SqlAgentStateStore(database)
        self.vocabularies = StoredVocabularies(database, given)
