"""Labels, vocabularies, the routing index, what outcomes cost, and degradations side by side."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, LargeBinary, Text

revision = "0002"
down_revision = "0001"

_NAME = Text().with_variant(Text(collation="C"), "postgresql")


def _key(name: str) -> Column[str]:
    return Column(name, _NAME, primary_key=True)


def upgrade() -> None:
    """Add the tables and columns, and widen the key of degradations."""
    op.create_table(
        "eidos_revision_labels",
        _key("tenant"),
        _key("agent_id"),
        _key("label"),
        Column("revision", Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("eidos_revision_labels_name", "eidos_revision_labels", ["tenant", "label"])
    op.create_table(
        "eidos_label_moves",
        _key("tenant"),
        _key("agent_id"),
        Column("number", Integer, primary_key=True),
        Column("label", _NAME, nullable=False),
        Column("revision", Integer),
        Column("previous", Integer),
        Column("undo", Boolean, nullable=False),
        Column("at", BigInteger, nullable=False),
    )
    op.create_table(
        "eidos_vocabularies",
        _key("tenant"),
        _key("uri"),
        Column("fingerprint", Text, nullable=False),
        Column("vocabulary", Text, nullable=False),
    )
    op.create_table(
        "eidos_indexes",
        _key("tenant"),
        Column("index_key", BigInteger, primary_key=True),
        Column("version", BigInteger, nullable=False),
        Column("clock", BigInteger, nullable=False),
        Column("layout", Text, nullable=False),
    )
    op.create_table(
        "eidos_index_pages",
        Column("segment", BigInteger, primary_key=True),
        Column("page", Integer, primary_key=True),
        Column("data", LargeBinary, nullable=False),
    )
    if op.get_bind().dialect.name == "postgresql":  # Compressing vectors only takes time.
        op.execute("ALTER TABLE eidos_index_pages ALTER COLUMN data SET STORAGE EXTERNAL")
    op.add_column("eidos_outcomes", Column("revision", Integer))
    op.add_column("eidos_outcomes", Column("cost", Double))
    op.add_column("eidos_outcomes", Column("latency_ms", Double))
    op.add_column("eidos_outcomes", Column("recovered", Boolean))
    _widen_degradations()


def _widen_degradations() -> None:
    """SQLite cannot change a primary key, so the table is made anew."""
    op.execute("CREATE TABLE eidos_degradations_before AS SELECT * FROM eidos_degradations")
    op.drop_table("eidos_degradations")
    op.create_table(
        "eidos_degradations",
        _key("tenant"),
        _key("agent_id"),
        Column("slot", BigInteger, primary_key=True),
        Column("reason", Text, nullable=False),
        Column("expires_at", BigInteger, nullable=False),
    )
    op.create_index("eidos_degradations_expiry", "eidos_degradations", ["tenant", "expires_at"])
    op.execute(
        "INSERT INTO eidos_degradations"
        " SELECT tenant, agent_id, 0, reason, expires_at FROM eidos_degradations_before"
    )
    op.drop_table("eidos_degradations_before")
