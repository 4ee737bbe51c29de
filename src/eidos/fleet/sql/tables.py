"""The tables as the newest migration leaves them. A test holds the two together."""

from datetime import UTC, datetime, timedelta

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
)

SCHEMA_VERSIONS = ("0001", "0002")
"""Every migration, oldest first, so that opening a current store need not import Alembic."""

VERSION_TABLE = "eidos_schema"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class Moment(TypeDecorator[datetime]):
    """Microseconds since 1970, which no database's or session's time zone can shift."""

    impl = BigInteger
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        """The number to store."""
        return None if value is None else (value - _EPOCH) // _MICROSECOND

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        """The moment that was stored."""
        return None if value is None else _EPOCH + value * _MICROSECOND


# Sorted by code point on both databases, as Python sorts.
Name = Text().with_variant(Text(collation="C"), "postgresql")

metadata = MetaData()

# A write to a tenant's agents or outcomes first advances its clock. That locks the row, so
# writes commit in the clock's order, and a reader that has seen one tick has missed no earlier.
tenants = Table(
    "eidos_tenants",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("clock", BigInteger, nullable=False),
)

agents = Table(
    "eidos_agents",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("agent_id", Name, primary_key=True),
    Column("revision", Integer, nullable=False),
    Column("fingerprint", Text),  # Null once the agent is removed.
    Column("at", Moment, nullable=False),
    Column("changed", BigInteger, nullable=False),  # The clock at its last write.
    Index("eidos_agents_changed", "tenant", "changed", "agent_id"),
    sqlite_with_rowid=False,
)

revisions = Table(
    "eidos_revisions",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("agent_id", Name, primary_key=True),
    Column("revision", Integer, primary_key=True),
    Column("fingerprint", Text),
    Column("at", Moment, nullable=False),
    Column("descriptor", Text),  # Not jsonb, which would reorder a host's rules.
)

# What each current agent can be found by. These are not the labels of revisions.
search_keys = Table(
    "eidos_labels",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("label", BigInteger, primary_key=True),
    Column("agent_id", Name, primary_key=True),
    sqlite_with_rowid=False,
)

# Where each label is. It follows from the moves.
labels = Table(
    "eidos_revision_labels",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("agent_id", Name, primary_key=True),
    Column("label", Name, primary_key=True),
    Column("revision", Integer, nullable=False),
    Index("eidos_revision_labels_name", "tenant", "label"),
    sqlite_with_rowid=False,
)

label_moves = Table(
    "eidos_label_moves",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("agent_id", Name, primary_key=True),
    Column("number", Integer, primary_key=True),  # Counts from 1 for each agent.
    Column("label", Name, nullable=False),
    Column("revision", Integer),
    Column("previous", Integer),
    Column("undo", Boolean, nullable=False),
    Column("at", Moment, nullable=False),
)

vocabularies = Table(
    "eidos_vocabularies",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("uri", Name, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("vocabulary", Text, nullable=False),
)

degradations = Table(
    "eidos_degradations",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("agent_id", Name, primary_key=True),
    # 0, or for an entry that stands beside others, the key of its reason.
    Column("slot", BigInteger, primary_key=True),
    Column("reason", Text, nullable=False),
    Column("expires_at", Moment, nullable=False),
    Index("eidos_degradations_expiry", "tenant", "expires_at"),
)

outcomes = Table(
    "eidos_outcomes",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("agent_id", Name, primary_key=True),
    Column("number", BigInteger, primary_key=True),  # Counts from 1 for each agent.
    Column("task", Text, nullable=False),
    Column("result", Text, nullable=False),
    Column("capability", Text),
    Column("domain", Text),
    Column("at", Moment, nullable=False),
    Column("declined", BigInteger),  # For a decline in a domain, that domain's key.
    Column("revision", Integer),
    Column("cost", Double),
    Column("latency_ms", Double),
    Column("recovered", Boolean),  # Whether the agent was put back in service after it.
    Index("eidos_outcomes_declined", "tenant", "declined", "at"),
    Index("eidos_outcomes_declined_by", "tenant", "agent_id", "declined", "at"),
)

vectors = Table(
    "eidos_vectors",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("digest", LargeBinary, primary_key=True),  # Of the model's name and the text.
    Column("vector", LargeBinary, nullable=False),  # Little-endian 16-bit floats.
)

# Routing's indexes follow from the tables above, and one that is lost is built again.
indexes = Table(
    "eidos_indexes",
    metadata,
    Column("tenant", Name, primary_key=True),
    Column("index_key", BigInteger, primary_key=True),  # Of the format, the model and the label.
    Column("version", BigInteger, nullable=False),  # Drawn at random at each write.
    Column("clock", BigInteger, nullable=False),  # It holds every write up to this one.
    Column("layout", Text, nullable=False),  # Each segment's arrays and their pages, as JSON.
)

index_pages = Table(
    "eidos_index_pages",
    metadata,
    Column("segment", BigInteger, primary_key=True),
    Column("page", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)
