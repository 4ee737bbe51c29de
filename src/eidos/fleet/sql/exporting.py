"""A whole store as JSON Lines, which depend on neither the database nor its schema."""

import base64
import json
import os
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

from sqlalchemy import Table, select, tuple_

from eidos.errors import EidosError
from eidos.fleet.errors import NotFoundError
from eidos.fleet.sql import tables
from eidos.fleet.sql.database import BATCH, Database
from eidos.fleet.sql.records import plain
from eidos.phrasing import quoted
from eidos.syntax.writing import replacing
from eidos.tree.tree import AnyPath

FORMAT_KEY, FORMAT_VERSION = "eidos_store", 3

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
"""The kinds that are always counted. The others are, where there are some."""

_DERIVED = ("fingerprint", "declined", "number", "slot", "uri")
_START = f'{{"{FORMAT_KEY}":'.encode()


def _write(database: Database, stream: TextIO, tenant: str | None) -> dict[str, int]:
    """Write the store, or one tenant, as it is at one moment. Gives the lines of each kind."""
    counts = Counter(dict.fromkeys(FIRST_KINDS, 0))
    with database.snapshot():
        # Or a slip in its name would put an empty export in the place of a backup.
        if tenant is not None and not any(any(_rows(database, t, tenant)) for t in KINDS.values()):
            raise NotFoundError(f"The store has no tenant {quoted(tenant)}. Check its name.")
        stream.write(_line({FORMAT_KEY: FORMAT_VERSION}))
        for kind, table in KINDS.items():
            for row in _rows(database, table, tenant):
                stream.write(_line({"kind": kind, **_data(kind, row)}))
                counts[kind] += 1
    stream.write(_line({"kind": "end", "lines": counts.total()}))  # Shows that none was cut off.
    return dict(counts)


def export(database: Database, target: AnyPath | TextIO, tenant: str | None) -> dict[str, int]:
    """Export to a stream or a file. Only a whole export that has reached the disk replaces one."""
    if not isinstance(target, str | os.PathLike):
        return _write(database, target, tenant)
    path = Path(os.path.realpath(target))
    with replacing(path) as draft:
        if not _may_be_replaced(path):
            raise EidosError(f"{path} is not an export, and is kept. Name another file.")
        with draft.open("w", encoding="ascii", newline="\n") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            counts = _write(database, stream, tenant)
            stream.flush()
            os.fsync(stream.fileno())
    return counts


def _data(kind: str, row: Any) -> dict[str, Any]:
    data = {key: value for key, value in row.items() if key not in _DERIVED}
    if data.get("descriptor"):
        data["descriptor"] = plain(data["descriptor"])
    elif kind == "vocabulary":
        data["vocabulary"] = json.loads(data["vocabulary"])
    elif kind == "degradation" and row["slot"]:
        data["keep"] = True
    return data


def _may_be_replaced(path: Path) -> bool:
    """Only an earlier export gives way, or an empty file, as `mktemp` makes."""
    if path.name.endswith(("-journal", "-wal", "-shm")):  # SQLite would delete it.
        return False
    if not path.is_file():
        return not path.exists()
    with path.open("rb") as file:
        return file.read(len(_START)) in (_START, b"")


def _rows(database: Database, table: Table, tenant: str | None) -> Iterator[Any]:
    key, only = list(table.primary_key), {"tenant": tenant} if tenant else {}
    query = first = select(table).order_by(*key).limit(BATCH)
    while rows := database.run(query, **only):
        yield from (row._asdict() for row in rows)
        query = first.where(tuple_(*key) > rows[-1][: len(key)])


def _line(data: dict[str, Any]) -> str:
    return json.dumps(data, separators=(",", ":"), default=_text) + "\n"


def _text(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value.isoformat())
