"""Who moved a label, an outcome's trace, and the index that finds recent failures."""

from alembic import op
from sqlalchemy import Column, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    """Add the columns, which stay null in older rows, and the index."""
    op.add_column("eidos_label_moves", Column("by", Text))
    op.add_column("eidos_outcomes", Column("trace_id", Text))
    op.create_index("eidos_outcomes_result", "eidos_outcomes", ["tenant", "result", "at"])
