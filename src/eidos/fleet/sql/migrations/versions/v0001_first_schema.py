"""The first schema."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


def _key(name: str) -> Column[str]:
    return Column(name, Text().with_variant(Text(collation="C"), "postgresql"), primary_key=True)


def upgrade() -> None:
    """Create the tables."""
    op.create_table("eidos_tenants", _key("tenant"), Column("clock", BigInteger, nullable=False))
    op.create_table(
        "eidos_agents",
        _key("tenant"),
        _key("agent_id"),
        Column("revision", Integer, nullable=False),
        Column("fingerprint", Text),
        Column("at", BigInteger, nullable=False),
        Column("changed", BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("eidos_agents_changed", "eidos_agents", ["tenant", "changed", "agent_id"])
    op.create_table(
        "eidos_revisions",
        _key("tenant"),
        _key("agent_id"),
        Column("revision", Integer, primary_key=True),
        Column("fingerprint", Text),
        Column("at", BigInteger, nullable=False),
        Column("descriptor", Text),
    )
    op.create_table(
        "eidos_labels",
        _key("tenant"),
        Column("label", BigInteger, primary_key=True),
        _key("agent_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "eidos_degradations",
        _key("tenant"),
        _key("agent_id"),
        Column("reason", Text, nullable=False),
        Column("expires_at", BigInteger, nullable=False),
    )
    op.create_index("eidos_degradations_expiry", "eidos_degradations", ["tenant", "expires_at"])
    op.create_table(
        "eidos_outcomes",
        _key("tenant"),
        _key("agent_id"),
        Column("number", BigInteger, primary_key=True),
        Column("task", Text, nullable=False),
        Column("result", Text, nullable=False),
        Column("capability", Text),
        Column("domain", Text),
        Column("at", BigInteger, nullable=False),
        Column("declined", BigInteger),
    )
    op.create_index("eidos_outcomes_declined", "eidos_outcomes", ["tenant", "declined", "at"])
    op.create_index(
        "eidos_outcomes_declined_by", "eidos_outcomes", ["tenant", "agent_id", "declined", "at"]
    )
    op.create_table(
        "eidos_vectors",
        _key("tenant"),
        Column("digest", LargeBinary, primary_key=True),
        Column("vector", LargeBinary, nullable=False),
    )
