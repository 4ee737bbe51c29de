"""What a store does when processes race or die, and when its database fails."""

import io
import os
import signal
import subprocess
import sys
import traceback
from contextlib import ExitStack
from datetime import timedelta

import pytest
from databases import run_sql

from eidos import AgentDescriptor, EidosError
from eidos.fleet import Fleet, StoreError
from eidos.fleet.sql.address import address_of
from eidos.fleet.sql.database import Database
from eidos.fleet.sql.schema import open_database

A = AgentDescriptor(name="A")

OPENING = """
import itertools, sys
from datetime import timedelta
from eidos import AgentDescriptor
from eidos.fleet import Fleet, Outcome
store, name = sys.argv[1:]
"""


@pytest.fixture
def start():
    """Starts a Python process that runs a script on a store, and ends it with the test."""
    with ExitStack() as stack:

        def start_process(script, store, name="child"):
            command = [sys.executable, "-u", "-c", OPENING + script, str(store), name]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            child = stack.enter_context(subprocess.Popen(command, text=True, **pipes))
            stack.callback(child.kill)
            return child

        yield start_process


def test_eight_processes_that_create_and_write_one_store_lose_nothing(store_url, start):
    script = """
print("ready"), sys.stdin.read()
fleet = Fleet(store)
for number in range(10):
    own = f"{name}-{number}"
    fleet.register([AgentDescriptor(name=own), AgentDescriptor(name="shared", slot=own)])
    fleet.record(Outcome(agent_id="shared", task=own, result="success"))
    fleet.degrade(own, "rate-limited", timedelta(hours=1))
"""
    children = [start(script, store_url, f"p{number}") for number in range(8)]
    assert [child.stdout.readline() for child in children] == ["ready\n"] * 8
    for child in children:
        child.stdin.close()
    assert [child.wait(90) for child in children] == [0] * 8

    written = {f"p{process}-{number}" for process in range(8) for number in range(10)}
    with Fleet(store_url) as fleet:
        assert {agent.id for agent in fleet.find().agents} == written | {"shared"}
        assert {fleet.get("shared", number).slot for number in range(1, 81)} == written
        assert {outcome.task for outcome in fleet.outcomes("shared")} == written
        assert fleet.state.degraded().keys() == written
        assert sum(len(fleet.find(slot=slot).agents) for slot in written) == 1


def test_a_kill_keeps_each_acknowledged_batch_and_no_part_of_another(store_url, start):
    script = """
fleet = Fleet(store)
for batch in itertools.count(1):
    fleet.register(AgentDescriptor(name=f"{batch}-{n}", slot="s") for n in range(30))
    print(batch)
"""
    child = start(script, store_url)
    lines = [child.stdout.readline() for _ in range(5)]
    child.kill()
    acknowledged = int([*lines, *child.stdout][-1])
    with Fleet(store_url) as fleet:
        assert len(fleet.find(slot="s").agents) in (30 * acknowledged, 30 * acknowledged + 30)
        assert fleet.register(A)[0].status == "added"


def test_a_forked_child_and_its_parent_both_go_on(store_url, start):
    script = """
import os
fleet = Fleet(store)
fleet.ping()
pid = os.fork()
for number in range(20):
    fleet.register(AgentDescriptor(name=f"{pid}-{number}"))
if pid:
    os.wait()
    print(len(fleet.find().agents))
"""
    assert start(script, store_url).stdout.read() == "40\n"


def test_a_writer_gives_up_on_a_held_lock_while_readers_go_on(store_url):
    with Fleet(store_url) as fleet:
        fleet.register(A)
    with Fleet(store_url, timeout=0.5) as fleet, open_database(store_url).writing() as holder:
        holder.exec_driver_sql("UPDATE eidos_tenants SET clock = clock + 1")
        with pytest.raises(StoreError, match="is busy"):
            fleet.remove("a")
        assert fleet.get("a") == A


def test_a_full_sqlite_file_keeps_nothing_of_the_write_and_works_again(tmp_path):
    large = [A.replace(id=f"a{number}", briefing="x" * 2000) for number in range(700)]
    with Fleet(tmp_path / "fleet.db") as fleet:
        with fleet._database.snapshot() as connection:  # The pool's one connection.
            connection.exec_driver_sql("PRAGMA max_page_count = 400")
        with pytest.raises(StoreError, match=r"is full.*Free some disk space"):
            fleet.register(large)
        fleet.register(A)
        assert fleet.find().agents == (A,)


def test_a_postgresql_server_that_reports_a_full_disk_keeps_nothing_of_the_write(postgres):
    url = postgres.new_database()
    with Fleet(url) as fleet:
        run_sql(
            url,
            """CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql
               AS $$ BEGIN RAISE 'No space left on device' USING ERRCODE = 'disk_full'; END $$;
               CREATE TRIGGER refuse BEFORE INSERT ON eidos_labels EXECUTE FUNCTION refuse()""",
        )
        with pytest.raises(StoreError, match="is full"):
            fleet.register([A, A.replace(id="b", slot="s")])
        assert fleet.find().agents == ()


def test_a_file_that_is_no_store_is_refused_and_kept(tmp_path, write):
    notes, other = write("notes.txt", "Buy rye flour. " * 100), tmp_path / "other.db"
    run_sql(str(other), "CREATE TABLE recipes (name)")
    for path, message in ((notes, "is not a database"), (other, "another program's")):
        before = path.read_bytes()
        with pytest.raises(StoreError, match=message):
            Fleet(path)
        assert path.read_bytes() == before
    for path, message in ((tmp_path, "is not a file"), (notes / "x.db", "cannot be made")):
        with pytest.raises(StoreError, match=message):
            Fleet(path)


def test_a_file_that_was_cut_short_is_called_damaged(tmp_path):
    path = tmp_path / "fleet.db"
    Fleet(path).close()
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(StoreError, match="is damaged"):
        Fleet(path)


def test_a_server_that_crashed_is_an_error_and_is_picked_up_again(postgres):
    with Fleet(postgres.new_database(), embedder=None) as fleet:
        fleet.register(A)
        postgres.stop("immediate")
        try:
            for call in (fleet.ping, lambda: fleet.remove("a"), lambda: fleet.route("a")):
                with pytest.raises(StoreError, match="cannot be reached") as raised:
                    call()
                assert postgres.password not in str(raised.value)
        finally:
            postgres.start()
        assert fleet.get("a") == A
        postgres.restart()  # With no call in between, the first one must not fail either.
        fleet.degrade("a", "busy", timedelta(hours=1))
        postgres.restart()
        assert fleet.remove("a").revision == 2


def test_a_connection_that_hangs_is_given_up_for_a_new_one(postgres):
    url = postgres.new_database()
    Fleet(url).close()
    with Fleet(url, timeout=0.3) as fleet:
        with fleet._database.snapshot() as connection:
            backend = connection.exec_driver_sql("SELECT pg_backend_pid()").scalar()
        os.kill(backend, signal.SIGSTOP)
        try:
            assert fleet.find().agents == ()
        finally:
            os.kill(backend, signal.SIGCONT)


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://eidos:hunter2@127.0.0.1:{port}/postgres",
        "postgres://eidos@127.0.0.1:{port}/postgres?password=hunter2",
        "postgresql://eidos:hunter2@127.0.0.1:{port}/postgres?sslmod=require",
        "postgresql://eidos:p@hunter2@127.0.0.1:{port}/postgres",
        "postgresql://eidos:hunter2/postgres",
        "postgresql://eidos@127.0.0.1:{port}/postgres&password=hunter2",
        "postgresql://eidos@127.0.0.1:{port}/postgres;password=hunter2",
        "postgresql://eidos@127.0.0.1:{port}/postgres?password=p&hunter2=x",
        "postgresql://eidos:hunter2@127.0.0.1:{port}/postgres?autocommit=1",
        "postgresql:/eidos:hunter2@127.0.0.1:{port}/postgres",
        "eidos:hunter2@127.0.0.1:{port}/postgres",
        "mysql://eidos:hunter2@127.0.0.1:{port}/postgres",
        "host=127.0.0.1 port={port} password=hunter2",
    ],
)
def test_no_password_reaches_a_message_or_a_file_name(form, postgres, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(EidosError) as raised:
        Fleet(form.format(port=postgres.port))
    assert "hunter2" not in "".join(traceback.format_exception(raised.value))
    assert list(tmp_path.iterdir()) == []


def test_the_default_store_is_in_the_data_folder_unless_the_variable_says(tmp_path, monkeypatch):
    monkeypatch.delenv("EIDOS_DATA_DIR", raising=False)
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.setenv("EIDOS_STORE", f"sqlite:///{tmp_path}/named.db")
    Fleet().close()
    monkeypatch.delenv("EIDOS_STORE")
    Fleet().close()
    Fleet(tmp_path / "odd #1? 100%.db").close()
    assert {path.name for path in tmp_path.rglob("*.db")} == {
        "named.db",
        "eidos.db",
        "odd #1? 100%.db",
    }


@pytest.mark.parametrize("query", ["password=p@hunter2", "user=me@corp&password=hunter2"])
def test_an_at_sign_in_a_setting_does_not_turn_the_password_into_the_host(query):
    url = f"postgresql://127.0.0.1:1/fleet?{query}"
    with pytest.raises(EidosError, match="%40"):
        address_of(url)
    assert str(address_of(url.replace("@", "%40"))) == "postgresql://127.0.0.1:1/fleet"


def test_a_setting_that_libpq_lacks_is_refused_with_the_nearest(postgres):
    with pytest.raises(StoreError, match="Did you mean 'sslmode'"):
        Fleet(f"{postgres.url()}?sslmod=require")
    with pytest.raises(StoreError, match="libpq lacks"):
        Fleet(f"{postgres.url()}?prepare_threshold=0")


@pytest.mark.parametrize("text", ["{cut", "[]", "{}"])
def test_every_reader_calls_a_damaged_descriptor_damage(fleet, store_url, text):
    fleet.register(A)
    run_sql(store_url, f"UPDATE eidos_revisions SET descriptor = '{text}'")
    for call in (fleet.find, lambda: fleet.route("a"), lambda: fleet.export(io.StringIO())):
        with pytest.raises(StoreError, match="is damaged"):
            call()


def test_a_store_that_names_no_schema_is_not_taken_for_a_newer_one(fleet, store_url):
    run_sql(store_url, "DELETE FROM eidos_schema")
    with pytest.raises(StoreError, match="is damaged"):
        Fleet(store_url)


def test_a_reader_that_may_not_write_sees_what_others_write_later(tmp_path):
    store = tmp_path / "fleet.db"
    Fleet(store).close()
    reader = Database(address_of(store), timeout=1, read_only=True)
    assert reader.clock("default") == 0
    with Fleet(store) as fleet:
        fleet.register(A)
        assert reader.clock("default") == 1
    reader.close()
