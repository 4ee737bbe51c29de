"""Labels, vocabularies, the routing index, what outcomes cost, and degradations side by side."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Double, Integer, LargeBinary, Text

from eidos.fleet.sql.tables import Name, key, required

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    """Add the tables and columns, and widen the key of degradations."""
    op.create_table(
        "eidos_revision_labels",
        key("tenant"),
        key("agent_id"),
        key("label"),
        required("revision", Integer),
        sqlite_with_rowid=False,
    )
    op.create_index("eidos_revision_labels_name", "eidos_revision_labels", ["tenant", "label"])
    op.create_table(
        "eidos_label_moves",
        key("tenant"),
        key("agent_id"),
        key("number", Integer),
        required("label", Name),
        Column("revision", Integer),
        Column("previous", Integer),
        required("undo", Boolean),
        required("at", BigInteger),
    )
    op.create_table(
        "eidos_vocabularies",
        key("tenant"),
        key("uri"),
        required("fingerprint", Text),
        required("vocabulary", Text),
    )
    op.create_table(
        "eidos_indexes",
        key("tenant"),
        key("index_key", BigInteger),
        required("version", BigInteger),
        required("clock", BigInteger),
        required("layout", Text),
    )
    op.create_table(
        "eidos_index_pages",
        key("segment", BigInteger),
        key("page", Integer),
        required("data", LargeBinary),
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
        key("tenant"),
        key("agent_id"),
        key("slot", BigInteger),
        required("reason", Text),
        required("expires_at", BigInteger),
    )
    op.create_index("eidos_degradations_expiry", "eidos_degradations", ["tenant", "expires_at"])
    op.execute(
        "INSERT INTO eidos_degradations"
        " SELECT tenant, agent_id, 0, reason, expires_at FROM eidos_degradations_before"
    )
    op.drop_table("eidos_degradations_before")
