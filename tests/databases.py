"""Real databases for tests and benchmarks: a SQLite file, and a PostgreSQL server of their own."""

import itertools
import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import pytest


class Postgres:
    """A server in a temporary folder, on a free loopback port, that asks for a password."""

    password = "s3cret-of-the-tests"

    def __init__(self, programs, *settings):
        self._programs = Path(programs)
        self._names = (f"fleet{number}" for number in itertools.count())
        self._folder = Path(tempfile.mkdtemp(prefix="eidos-postgres-"))
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        (self._folder / "password").write_text(self.password)
        (self._folder / "password").chmod(0o644)
        self._run(
            "initdb", "-U", "eidos", "--pwfile=password", "-A", "password", "-E", "UTF8", "-N"
        )
        lines = [f"port = {self.port}", "listen_addresses = '127.0.0.1'", *settings]
        with (self._folder / "data/postgresql.conf").open("a") as file:
            file.write("\n".join([*lines, "unix_socket_directories = ''\n"]))
        self.start()

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log=log")

    def stop(self, mode="fast"):
        """`immediate` is a crash: the server must recover from its log when it next starts."""
        self._run("pg_ctl", "stop", "--wait", f"--mode={mode}")

    def restart(self, mode="fast"):
        self.stop(mode)
        self.start()

    def url(self, database="postgres"):
        return f"postgresql://eidos:{self.password}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of an empty database."""
        import psycopg

        name = next(self._names)
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def close(self):
        if (self._folder / "data/postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self._folder)

    def _run(self, name, *arguments):
        command = [self._programs / name, *arguments, "-D", "data"]
        done = subprocess.run(
            command, cwd=self._folder, user=self._user, capture_output=True, text=True, timeout=90
        )
        assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="session")
def postgres(program):
    """The run's PostgreSQL server. A test that stops it starts it again."""
    # Only a loss of power undoes a write that was not synced, and no test cuts the power.
    server = Postgres(Path(program("initdb")).resolve().parent, "fsync = off")
    yield server
    server.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def store_url(request, tmp_path):
    """Where an empty store can be made, on each database in turn."""
    if request.param == "sqlite":
        return str(tmp_path / "fleet.db")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def fleet(store_url):
    """An empty fleet on each database in turn, which routes by words alone."""
    from eidos.fleet import Fleet

    with Fleet(store_url, embedder=None) as opened:
        yield opened


def run_sql(store, script):
    """Run statements on a store, behind Eidos's back. Gives the rows if it is one SELECT."""
    if store.startswith("postgresql"):
        import psycopg

        with psycopg.connect(store, autocommit=True) as connection:
            cursor = connection.execute(script)
            return cursor.fetchall() if cursor.description else None
    with closing(sqlite3.connect(store)) as connection:
        run = connection.execute if script.startswith("SELECT") else connection.executescript
        return run(script).fetchall()
