"""The tables of a new store. A test holds the migrations of older ones to them."""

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
    bindparam,
    event,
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


def _tenant_table(name: str, *parts: Any, **options: Any) -> Table:
    return Table(name, metadata, Column("tenant", Name, primary_key=True), *parts, **options)


def _agent_table(name: str, *parts: Any, **options: Any) -> Table:
    return _tenant_table(name, Column("agent_id", Name, primary_key=True), *parts, **options)


def given(table: Table, *names: str, prefix: str = "") -> ColumnElement[bool]:
    """Match the rows whose tenant, and each of these columns, equals the parameter of its name.

    An update needs a `prefix`, since it sets the column that a parameter is named after.
    """
    return and_(*(table.c[name] == bindparam(prefix + name) for name in ("tenant", *names)))


def same_agent(table: FromClause, other: FromClause) -> ColumnElement[bool]:
    """Match the rows of two tables that are about one agent."""
    return and_(table.c.tenant == other.c.tenant, table.c.agent_id == other.c.agent_id)


# A write to a tenant's agents or outcomes first advances its clock. That locks the row, so
# writes commit in the clock's order, and a reader that has seen one tick has missed no earlier.
tenants = _tenant_table(
    "eidos_tenants",
    Column("clock", BigInteger, nullable=False),
)

agents = _agent_table(
    "eidos_agents",
    Column("revision", Integer, nullable=False),
    Column("fingerprint", Text),  # Null once the agent is removed.
    Column("at", Moment, nullable=False),
    Column("changed", BigInteger, nullable=False),  # The clock at its last write.
    Index("eidos_agents_changed", "tenant", "changed", "agent_id"),
    sqlite_with_rowid=False,
)

revisions = _agent_table(
    "eidos_revisions",
    Column("revision", Integer, primary_key=True),
    Column("fingerprint", Text),
    Column("at", Moment, nullable=False),
    Column("descriptor", Text),  # Not jsonb, which would reorder a host's rules.
)

# What each current agent can be found by. These are not the labels of revisions.
search_keys = _tenant_table(
    "eidos_labels",
    Column("label", BigInteger, primary_key=True),
    Column("agent_id", Name, primary_key=True),
    sqlite_with_rowid=False,
)

# Where each label is. It follows from the moves.
labels = _agent_table(
    "eidos_revision_labels",
    Column("label", Name, primary_key=True),
    Column("revision", Integer, nullable=False),
    Index("eidos_revision_labels_name", "tenant", "label"),
    sqlite_with_rowid=False,
)

label_moves = _agent_table(
    "eidos_label_moves",
    Column("number", Integer, primary_key=True),  # Counts from 1 for each agent.
    Column("label", Name, nullable=False),
    Column("revision", Integer),
    Column("previous", Integer),
    Column("undo", Boolean, nullable=False),
    Column("at", Moment, nullable=False),
)

vocabularies = _tenant_table(
    "eidos_vocabularies",
    Column("uri", Name, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("vocabulary", Text, nullable=False),
)

degradations = _agent_table(
    "eidos_degradations",
    # 0, or for an entry that stands beside others, the key of its reason.
    Column("slot", BigInteger, primary_key=True),
    Column("reason", Text, nullable=False),
    Column("expires_at", Moment, nullable=False),
    Index("eidos_degradations_expiry", "tenant", "expires_at"),
)

outcomes = _agent_table(
    "eidos_outcomes",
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

vectors = _tenant_table(
    "eidos_vectors",
    Column("digest", LargeBinary, primary_key=True),  # Of the model's name and the text.
    Column("vector", LargeBinary, nullable=False),  # Little-endian 16-bit floats.
)

# Routing's indexes follow from the tables above, and one that is lost is built again.
indexes = _tenant_table(
    "eidos_indexes",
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

# Compressing vectors only takes time.
_UNCOMPRESSED = DDL("ALTER TABLE eidos_index_pages ALTER COLUMN data SET STORAGE EXTERNAL")  # type: ignore[no-untyped-call]
event.listen(index_pages, "after_create", _UNCOMPRESSED.execute_if(dialect="postgresql"))

schema = Table(VERSION_TABLE, metadata, Column("version_num", String(32), primary_key=True))
