"""A whole store as JSON Lines, which depend on neither the database nor its schema."""

import base64
import json
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from sqlalchemy import Connection, Table, or_, select, true, tuple_

from eidos.errors import EidosError
from eidos.fleet.errors import NotFoundError
from eidos.fleet.sql import tables
from eidos.fleet.sql.database import BATCH, Database
from eidos.fleet.sql.descriptors import plain
from eidos.phrasing import quoted
from eidos.syntax.writing import replacing

FORMAT_KEY, FORMAT_VERSION = "eidos_store", 2

KINDS = {
    "revision": tables.revisions,
    "degradation": tables.degradations,
    "outcome": tables.outcomes,
    "vector": tables.vectors,
    "label": tables.label_moves,
    "vocabulary": tables.vocabularies,
}
"""The kinds of line, in their order. The other tables follow from these."""

FIRST_KINDS = tuple(KINDS)[:4]
"""The kinds of version 1. The others are counted only where there are some."""

_DERIVED = ("fingerprint", "declined", "number", "slot", "uri")
_o = tables.outcomes.c
_LATER_FIELDS = _o.revision, _o.cost, _o.latency_ms, _o.recovered
_NEEDS_VERSION_2 = {
    tables.degradations: tables.degradations.c.slot != 0,
    tables.outcomes: or_(*(column.is_not(None) for column in _LATER_FIELDS)),
    tables.label_moves: true(),
    tables.vocabularies: true(),
}


def export(database: Database, stream: TextIO, tenant: str | None) -> dict[str, int]:
    """Write the store, or one tenant, as it is at one moment. Gives the lines of each kind."""
    counts = Counter(dict.fromkeys(FIRST_KINDS, 0))
    with database.snapshot() as connection:
        # Or a slip in its name would put an empty export in the place of a backup.
        if tenant is not None and not _has_tenant(connection, tenant):
            raise NotFoundError(f"The store has no tenant {quoted(tenant)}. Check its name.")
        stream.write(_line({FORMAT_KEY: _lowest_version(connection, tenant)}))
        for kind, table in KINDS.items():
            for row in _rows(connection, table, tenant):
                stream.write(_line({"kind": kind, **_data(kind, row)}))
                counts[kind] += 1
    stream.write(_line({"kind": "end", "lines": counts.total()}))  # Shows that none was cut off.
    return dict(counts)


def export_file(database: Database, path: Path, tenant: str | None) -> dict[str, int]:
    """Export to a file, which is replaced only by a whole export that has reached the disk."""
    path = Path(os.path.realpath(path))
    with replacing(path) as draft:
        if path.exists() and (not path.is_file() or _is_database(path)):
            raise EidosError(f"{path} is a database or no file, and is kept. Name another file.")
        with draft.open("w", encoding="ascii", newline="\n") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            counts = export(database, stream, tenant)
            stream.flush()
            os.fsync(stream.fileno())
    return counts


def _lowest_version(connection: Connection, tenant: str | None) -> int:
    """An earlier release can load the export of a store that uses nothing new."""
    for table, is_new in _NEEDS_VERSION_2.items():
        of_tenant = true() if tenant is None else table.c.tenant == tenant
        if connection.scalar(select(table.c.tenant).where(of_tenant, is_new).limit(1)):
            return 2
    return 1


def _data(kind: str, row: Any) -> dict[str, Any]:
    data = {key: value for key, value in row.items() if key not in _DERIVED}
    if data.get("descriptor"):
        data["descriptor"] = plain(data["descriptor"])
    elif kind == "vocabulary":
        data["vocabulary"] = json.loads(data["vocabulary"])
    elif kind == "degradation" and row["slot"]:
        data["keep"] = True
    elif kind == "outcome":
        for column in _LATER_FIELDS:
            if data[column.name] is None:
                del data[column.name]
    return data


def _has_tenant(connection: Connection, tenant: str) -> bool:
    columns = (table.c.tenant for table in KINDS.values())
    return any(
        connection.scalar(select(column).where(column == tenant).limit(1)) for column in columns
    )


def _is_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(15) == b"SQLite format 3"


def _rows(connection: Connection, table: Table, tenant: str | None) -> Iterator[Any]:
    key = list(table.primary_key)
    first = select(table).order_by(*key).limit(BATCH)
    if tenant is not None:
        first = first.where(table.c.tenant == tenant)
    query = first
    while rows := connection.execute(query).mappings().all():
        yield from rows
        query = first.where(tuple_(*key) > tuple(rows[-1][column.name] for column in key))


def _line(data: dict[str, Any]) -> str:
    return json.dumps(data, separators=(",", ":"), default=_text) + "\n"


def _text(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value.isoformat())
