from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from databases import run_sql

from eidos.fleet import Fleet, StoreError
from eidos.fleet.sql import migrations, schema, tables


@pytest.fixture
def old_store(store_url):
    dialect = "postgresql" if "://" in store_url else "sqlite"
    dump = Path(__file__).parents[2] / f"release/0.1.0/store.{dialect}.sql"
    run_sql(store_url, dump.read_text("utf-8"))
    return store_url


def test_the_migrations_make_the_tables_that_the_code_uses(old_store):
    scripts = ScriptDirectory(migrations.__path__[0]).walk_revisions()
    assert tuple(one.revision for one in scripts)[::-1] == tables.SCHEMA_VERSIONS
    with schema.open_database(old_store).snapshot() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, tables.metadata) == []


def test_a_migration_that_fails_leaves_nothing_behind(old_store, monkeypatch):
    store_url = old_store

    def migrate_and_fail(connection, migrate=schema._migrate):
        migrate(connection)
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
