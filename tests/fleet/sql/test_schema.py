from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from databases import run_sql
from sqlalchemy import inspect

from eidos.fleet import Fleet, StoreError
from eidos.fleet.sql import schema, tables


def restored(store_url, release):
    dialect = "postgresql" if "://" in store_url else "sqlite"
    dump = Path(__file__).parents[2] / f"release/{release}/store.{dialect}.sql"
    run_sql(store_url, dump.read_text("utf-8"))
    return store_url


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_the_migrations_make_the_tables_that_the_code_uses(store_url, release):
    with schema.open_database(restored(store_url, release)).snapshot() as connection:
        assert connection.scalars(tables.schema.select()).all() == [tables.SCHEMA_VERSIONS[-1]]
        for name, table in tables.metadata.tables.items():
            key = inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, tables.metadata) == []


def test_a_migration_that_fails_leaves_nothing_behind(store_url, monkeypatch):
    restored(store_url, "0.1.0")

    def migrate_and_fail(*arguments, migrate=schema._migrate):
        migrate(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(schema, "_migrate", migrate_and_fail)
        with pytest.raises(KeyboardInterrupt):
            Fleet(store_url)
    with pytest.raises(Exception, match=r"no such table|does not exist"):
        run_sql(store_url, "SELECT * FROM eidos_label_moves")
    assert Fleet(store_url).get("tide-reader")


def test_a_store_of_a_newer_release_is_refused_untouched(store_url, tmp_path):
    Fleet(store_url).close()
    run_sql(store_url, "UPDATE eidos_schema SET version_num = '9999'")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(StoreError, match=r"newer release.*Upgrade Eidos"):
        Fleet(store_url)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    assert run_sql(store_url, "SELECT * FROM eidos_schema") == [("9999",)]
