"""Where a store is, and how to name it without its password."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

import platformdirs
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from eidos.errors import EidosError
from eidos.phrasing import printable

Location = str | os.PathLike[str] | None
"""A SQLite file or a database URL. None is `EIDOS_STORE`, or a file in the user's data folder."""

MEMORY = ":memory:"

# What a mistyped URL or a libpq connection string has, and a file's name does not.
_NO_FILE = re.compile(r"(?i)://|^(?:postgres|sqlite)[\w+]*:|:[^\\/].*@|\b(?:password|dbname|host)=")
# A second @, or one in a setting, is taken for the end of the password.
_STRAY_AT = re.compile(r"(?s)@.*@|\?\w+=.*@")


@dataclass(frozen=True)
class StoreAddress:
    """A database URL. As text, it holds no password."""

    url: URL = field(repr=False)

    @property
    def is_sqlite(self) -> bool:
        """Whether it is SQLite, and not PostgreSQL."""
        return self.url.drivername == "sqlite"

    @property
    def file(self) -> Path | None:
        """The SQLite file, unless the database is a server's or in memory."""
        name = self.url.database
        return Path(name) if self.is_sqlite and name and name != MEMORY else None

    @property
    def is_missing(self) -> bool:
        """Whether it is a SQLite file that opening would make."""
        try:
            if self.file:
                self.file.stat()
        except OSError as error:
            return isinstance(error, FileNotFoundError)
        return False

    def __str__(self) -> str:
        url = self.url
        bare = URL.create("postgresql", url.username, None, url.host, url.port, url.database)
        return printable(str(url.database if self.is_sqlite else bare))

    def scrubbed(self, text: str) -> str:
        """A driver's message without any password of the URL."""
        query = self.url.normalized_query
        given = (self.url.password, *query.get("password", ()), *query.get("sslpassword", ()))
        for password in filter(None, given):
            text = text.replace(password, "***").replace(quote(password, safe=""), "***")
        return text


def data_folder() -> Path:
    """Give `EIDOS_DATA_DIR`, or else the user's data folder."""
    usual = platformdirs.user_data_path("eidos", appauthor=False)
    return Path(os.environ.get("EIDOS_DATA_DIR") or usual).expanduser()


def address_of(store: Location) -> StoreAddress:
    """The address that a `store=` argument stands for."""
    if store is None:
        store = os.environ.get("EIDOS_STORE") or data_folder() / "eidos.db"
    text = os.fspath(store).strip()
    if not text or "\0" in text:
        raise _unreadable()
    if not _NO_FILE.search(text):
        return _sqlite(text)
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise _unreadable() from None
    backend = url.get_backend_name()
    if backend == "sqlite" and not (url.host or url.username or url.query):
        return _sqlite(url.database or MEMORY)
    # Messages show these parts, so a password must not have been read as one of them.
    shown = f"{url.username} {url.host} {url.database}"
    if backend not in ("postgresql", "postgres") or _STRAY_AT.search(text) or "=" in shown:
        raise _unreadable()
    return StoreAddress(url.set(drivername="postgresql+psycopg"))


def _sqlite(name: str) -> StoreAddress:
    path = name if name == MEMORY else os.path.abspath(os.path.expanduser(name))
    return StoreAddress(URL.create("sqlite", database=path))


def _unreadable() -> EidosError:
    return EidosError(
        "The store is neither a file nor a URL that Eidos reads. Give a path, sqlite:///PATH or "
        "postgresql://USER:PASSWORD@HOST:PORT/DATABASE?SETTING=VALUE. "
        "In a name, a password or a value, write @ as %40 and ? as %3F."
    )
