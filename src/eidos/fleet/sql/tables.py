"""The tables of a store. A change to them needs a new version, so that older stores migrate."""

from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import (
    DDL,
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Dialect,
    Double,
    FromClause,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    Text,
    TypeDecorator,
    and_,
    event,
)

SCHEMA_VERSIONS = ("0001", "0002", "0003")
"""Every version that can be opened, oldest first. A column that one adds must allow null."""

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


def key(name: str, kind: Any = Name) -> Column[Any]:
    """Make a column of a primary key."""
    return Column(name, kind, primary_key=True)


def required(name: str, kind: Any) -> Column[Any]:
    """Make a column that is never null."""
    return Column(name, kind, nullable=False)


def _tenant_table(name: str, *parts: Any, **options: Any) -> Table:
    return Table(name, metadata, key("tenant"), *parts, **options)


def _agent_table(name: str, *parts: Any, **options: Any) -> Table:
    return _tenant_table(name, key("agent_id"), *parts, **options)


def same_agent(table: FromClause, other: FromClause) -> ColumnElement[bool]:
    """Match the rows of two tables that are about one agent."""
    return and_(table.c.tenant == other.c.tenant, table.c.agent_id == other.c.agent_id)


# A write to a tenant's agents or outcomes first advances its clock. That locks the row, so
# writes commit in the clock's order, and a reader that has seen one tick has missed no earlier.
tenants = _tenant_table(
    "eidos_tenants",
    required("clock", BigInteger),
)

agents = _agent_table(
    "eidos_agents",
    required("revision", Integer),
    Column("fingerprint", Text),  # Null once the agent is removed.
    required("at", Moment),
    required("changed", BigInteger),  # The clock at its last write.
    Index("eidos_agents_changed", "tenant", "changed", "agent_id"),
    sqlite_with_rowid=False,
)

revisions = _agent_table(
    "eidos_revisions",
    key("revision", Integer),
    Column("fingerprint", Text),
    required("at", Moment),
    Column("descriptor", Text),  # Not jsonb, which would reorder a host's rules.
)

# What each current agent can be found by. These are not the labels of revisions.
search_keys = _tenant_table(
    "eidos_labels",
    key("label", BigInteger),
    key("agent_id"),
    sqlite_with_rowid=False,
)

# Where each label is. It follows from the moves.
labels = _agent_table(
    "eidos_revision_labels",
    key("label"),
    required("revision", Integer),
    Index("eidos_revision_labels_name", "tenant", "label"),
    sqlite_with_rowid=False,
)

label_moves = _agent_table(
    "eidos_label_moves",
    key("number", Integer),  # Counts from 1 for each agent.
    required("label", Name),
    Column("revision", Integer),
    Column("previous", Integer),
    required("undo", Boolean),
    required("at", Moment),
    Column("by", Text),
)

vocabularies = _tenant_table(
    "eidos_vocabularies",
    key("uri"),
    required("fingerprint", Text),
    required("vocabulary", Text),
)

degradations = _agent_table(
    "eidos_degradations",
    # 0, or for an entry that stands beside others, the key of its reason.
    key("slot", BigInteger),
    required("reason", Text),
    required("expires_at", Moment),
    Index("eidos_degradations_expiry", "tenant", "expires_at"),
)

outcomes = _agent_table(
    "eidos_outcomes",
    key("number", BigInteger),  # Counts from 1 for each agent.
    required("task", Text),
    required("result", Text),
    Column("capability", Text),
    Column("domain", Text),
    required("at", Moment),
    Column("declined", BigInteger),  # For a decline in a domain, that domain's key.
    Column("revision", Integer),
    Column("cost", Double),
    Column("latency_ms", Double),
    Column("recovered", Boolean),  # Whether the agent was put back in service after it.
    Column("trace_id", Text),
    Index("eidos_outcomes_result", "tenant", "result", "at"),
    Index("eidos_outcomes_declined", "tenant", "declined", "at"),
    Index("eidos_outcomes_declined_by", "tenant", "agent_id", "declined", "at"),
)

vectors = _tenant_table(
    "eidos_vectors",
    key("digest", LargeBinary),  # Of the model's name and the text.
    required("vector", LargeBinary),  # Little-endian 16-bit floats.
)

# Routing's indexes follow from the tables above, and one that is lost is built again.
indexes = _tenant_table(
    "eidos_indexes",
    key("index_key", BigInteger),  # Of the format, the model and the label.
    required("version", BigInteger),  # Drawn at random at each write.
    required("clock", BigInteger),  # It holds every write up to this one.
    required("layout", Text),  # Each segment's arrays and their pages, as JSON.
)

index_pages = Table(
    "eidos_index_pages",
    metadata,
    key("segment", BigInteger),
    key("page", Integer),
    required("data", LargeBinary),
)

# Compressing vectors only takes time.
_UNCOMPRESSED = DDL("ALTER TABLE eidos_index_pages ALTER COLUMN data SET STORAGE EXTERNAL")  # type: ignore[no-untyped-call]
event.listen(index_pages, "after_create", _UNCOMPRESSED.execute_if(dialect="postgresql"))

schema = Table("eidos_schema", metadata, key("version_num", String(32)))

ONLY_GROW = revisions, search_keys, label_moves, outcomes, index_pages
"""The tables in which no row may take the place of another."""
