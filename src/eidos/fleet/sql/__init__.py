"""A fleet's storage: the same SQL on SQLite and PostgreSQL."""
