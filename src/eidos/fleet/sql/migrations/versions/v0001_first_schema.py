"""The schema of release 0.1.0, where migrations start. A new store is made from the tables."""

revision = "0001"
down_revision = None
