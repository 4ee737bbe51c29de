"""Alembic's scripts. A new one also goes into `SCHEMA_VERSIONS`; a released one never changes."""
