"""A whole store as JSON Lines, which depend on neither the database nor its schema."""

import base64
import functools
import io
import json
import os
import shutil
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import groupby
from pathlib import Path
from typing import Annotated, Any, TextIO

from pydantic import Base64Bytes, Field
from sqlalchemy import Table, select, tuple_

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.record import Record, invalid, refuse
from eidos.descriptor.values import Identifier, Line, Text
from eidos.descriptor.vocabulary import Vocabulary
from eidos.errors import AgentValidationError, EidosError
from eidos.fleet.credentials import literal_secrets
from eidos.fleet.errors import NotFoundError
from eidos.fleet.labels import Label
from eidos.fleet.line_files import at_line, json_object
from eidos.fleet.outcomes import Instant, Outcome
from eidos.fleet.sql import tables
from eidos.fleet.sql.database import BATCH, Database, batches
from eidos.fleet.sql.outcomes import OUTCOME_TEXTS, outcome_row
from eidos.fleet.sql.records import keys_of, plain, stored, vocabulary_row
from eidos.fleet.sql.registry import Key, Registry
from eidos.fleet.sql.state import slot_of
from eidos.phrasing import quoted
from eidos.problems import Code
from eidos.syntax.writing import replacing
from eidos.tree.tree import AnyPath

FORMAT_KEY, FORMAT_VERSION = "eidos_store", 3

_START = f'{{"{FORMAT_KEY}":'.encode()
_DERIVED = "fingerprint", "declined", "number", "slot", "uri"
_TEXTS = *OUTCOME_TEXTS, "reason", "by", "vocabulary"
_LONGEST_LINE = 128 * 1024 * 1024


class _Line(Record):
    tenant: Identifier


class _Revision(_Line):
    agent_id: Identifier
    revision: int
    at: Instant
    descriptor: AgentDescriptor | None = None


class _Degradation(_Line):
    agent_id: Identifier
    reason: Text
    expires_at: Instant
    keep: bool = False


class _Outcome(_Line, Outcome):
    at: Instant
    revision: int | None = None
    recovered: bool | None = None


class _Move(_Line):
    agent_id: Identifier
    label: Label
    revision: int | None = None
    previous: int | None = None
    undo: bool
    at: Instant
    by: Line | None = None


class _Vocabulary(_Line):
    vocabulary: Vocabulary


class _Vector(_Line):
    digest: Annotated[Base64Bytes, Field(min_length=16, max_length=16)]
    vector: Annotated[Base64Bytes, Field(min_length=2)]


_KINDS: dict[str, tuple[Table, type[_Line]]] = {
    "revision": (tables.revisions, _Revision),
    "degradation": (tables.degradations, _Degradation),
    "outcome": (tables.outcomes, _Outcome),
    "vector": (tables.vectors, _Vector),
    "label": (tables.label_moves, _Move),
    "vocabulary": (tables.vocabularies, _Vocabulary),
}
"""The kinds of line, in their order. The other tables follow from these."""

_ALWAYS_COUNTED = dict.fromkeys(list(_KINDS)[:4], 0)


class Transfers(Registry):
    """The agents of a store, with all that is known of them, on their way out or in."""

    def export(self, target: AnyPath | TextIO, *, tenant: str | None = None) -> dict[str, int]:
        """Write every tenant, or one, as JSON Lines. Gives the number of lines of each kind."""
        if not isinstance(target, str | os.PathLike):
            return self._export(target, self._named(tenant))
        path = Path(os.path.realpath(target))
        # Only a whole export that has reached the disk replaces one.
        with replacing(path) as draft, draft.open("w", encoding="ascii", newline="\n") as stream:
            if not _may_be_replaced(path):
                raise EidosError(f"{path} is not an export, and is kept. Name another file.")
            if path.exists():
                shutil.copymode(path, draft)
            counts = self.export(stream, tenant=tenant)
            stream.flush()
            os.fsync(stream.fileno())
        return counts

    def load(
        self, path: AnyPath, *, tenant: str | None = None, allow_secrets: bool = False
    ) -> dict[str, int]:
        """Add the tenants of an export, or one, all or not at all. None may have agents here.

        A literal secret is refused, as by `register`, unless `allow_secrets`.
        """
        path, tenant, place = Path(path), self._named(tenant), 1
        loader, counts = _Loader(self._database, allow_secrets), Counter(_ALWAYS_COUNTED)

        def objects() -> Iterator[dict[str, Any]]:
            nonlocal place
            for place, line in enumerate(_lines(path), 1):  # noqa: B007
                if line.strip():
                    yield json_object(line)

        with self._database.writing():
            try:
                for kind, lines in groupby(_entries(objects()), lambda line: line.pop("kind")):
                    table, form = _KINDS[kind]
                    own = (line for line in lines if tenant in (None, line.get("tenant")))
                    for batch in batches(loader.row(form, line) for line in own):
                        self._database.put(table, batch)
                        counts[kind] += len(batch)
            except AgentValidationError as error:
                raise AgentValidationError(at_line(error, path, place)) from None
            if tenant and not counts.total():
                raise EidosError(f"The export has no tenant {quoted(tenant)}. Check its name.")
            loader.finish()
        return dict(counts)

    def _export(self, stream: TextIO, tenant: str | None) -> dict[str, int]:
        counts = Counter(_ALWAYS_COUNTED)

        def write(data: dict[str, Any]) -> None:
            print(json.dumps(data, separators=(",", ":"), default=_text), file=stream)

        with self._database.snapshot():
            # Or a slip in its name would put an empty export in the place of a backup.
            if tenant and not any(self._exported(tenant)):
                raise NotFoundError(f"The store has no tenant {quoted(tenant)}. Check its name.")
            write({FORMAT_KEY: FORMAT_VERSION})
            for line in self._exported(tenant):
                write(line)
                counts[line["kind"]] += 1
        write({"kind": "end", "lines": counts.total()})  # Shows that none was cut off.
        return dict(counts)

    def _exported(self, tenant: str | None) -> Iterator[dict[str, Any]]:
        only = {"tenant": tenant} if tenant else {}
        for kind, (table, _) in _KINDS.items():
            key = list(table.primary_key)
            query = first = select(table).order_by(*key).limit(BATCH)
            while rows := self._database.run(query, **only):
                yield from (_line({"kind": kind} | row._asdict()) for row in rows)
                query = first.where(tuple_(*key) > rows[-1][: len(key)])


def _line(row: dict[str, Any]) -> dict[str, Any]:
    line = {key: value for key, value in row.items() if key not in _DERIVED}
    if row.get("descriptor"):
        line["descriptor"] = plain(row["descriptor"])
    if "vocabulary" in row:
        line["vocabulary"] = json.loads(row["vocabulary"])
    if row.get("slot"):
        line["keep"] = True
    return line


def _text(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value.isoformat())


def _may_be_replaced(path: Path) -> bool:
    """Only an earlier export gives way, or an empty file, as `mktemp` makes."""
    if path.name.endswith(("-journal", "-wal", "-shm")):  # SQLite would delete it.
        return False
    if not path.is_file():
        return not path.exists()
    with path.open("rb") as file:
        return file.read(len(_START)) in (_START, b"")


def _entries(lines: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yield what stands between an export's first line and its last, and refuse one that is cut."""
    version = next(lines, {FORMAT_KEY: FORMAT_VERSION}).get(FORMAT_KEY)
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise invalid(Code.NEWER_SCHEMA, "A newer release of Eidos wrote this. Upgrade Eidos.")
    if version not in range(1, FORMAT_VERSION + 1):
        raise invalid(Code.INVALID_VALUE, "This is no export. Make one with `eidos store export`.")
    for count, line in enumerate(lines):
        if line.get("kind") in tuple(_KINDS):
            yield line
        elif line.get("kind") != "end" or next(lines, None) is not None:
            raise _damaged("An export has no such line here.", Code.INVALID_VALUE)
        elif line.get("lines") != count:
            raise _damaged("Lines were lost or added.")
        else:
            return
    raise _damaged("The file ends before the export does.", Code.SYNTAX)


def _damaged(fault: str, code: Code = Code.CONTRADICTION) -> AgentValidationError:
    return invalid(code, f"{fault} Export the store again.")


def _lines(path: Path) -> Iterator[str]:
    """An export is ASCII, but a shell or an editor may have saved it with a mark, or as UTF-16."""
    is_piped = str(path) == "-"
    try:
        if not is_piped and not path.is_file():
            raise invalid(Code.UNREADABLE, "There is no such file. Check the path.")
        with nullcontext(sys.stdin.buffer) if is_piped else path.open("rb") as file:
            raw = io.BufferedReader(file)  # type: ignore[type-var]
            text = io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4)))
            yield from iter(lambda: text.readline(_LONGEST_LINE), "")
    except UnicodeError:
        raise _damaged("This is not the text of an export.", Code.BINARY_FILE) from None
    except OSError as error:
        raise invalid(Code.UNREADABLE, f"The file cannot be read: {error.strerror}.") from None


class _Loader:
    """Turns lines into rows, and at last fills the tables that follow from them."""

    def __init__(self, database: Database, allow_secrets: bool) -> None:
        self._database, self._allow_secrets = database, allow_secrets
        self._clock = functools.cache(self._claim)
        self._is_agent: dict[tuple[str, str], list[bool]] = defaultdict(list)
        """For each revision of each agent, whether it is no removal."""
        self._heads: dict[tuple[str, str], tuple[Key, set[int]]] = {}
        self._numbers: Counter[tuple[str, ...]] = Counter()
        self._labels: dict[tuple[str, ...], Key] = defaultdict(dict)

    def row(self, form: type[_Line], data: dict[str, Any]) -> Key:
        line = form.model_validate(data)
        if not self._allow_secrets:
            if agent := getattr(line, "descriptor", None):
                refuse(literal_secrets(agent.to_dict(), "descriptor"))
            elif texts := {key: data[key] for key in _TEXTS if data.get(key)}:
                refuse(literal_secrets(texts))
        row = dict(line, changed=self._clock(line.tenant))
        match line:
            case _Revision(descriptor=agent):
                history = self._is_agent[line.tenant, line.agent_id]
                history.append(agent is not None)
                if line.revision != len(history) or (agent and agent.id != line.agent_id):
                    raise _damaged(
                        f"This is not revision {len(history)} of {quoted(line.agent_id)}."
                    )
                row |= {"fingerprint": agent and agent.fingerprint, "descriptor": None}
                self._heads[line.tenant, line.agent_id] = row, keys_of(agent)
                return row | {"descriptor": stored(agent)}
            case _Outcome():
                return outcome_row(line.tenant, line, self._number("outcome", line), line.at)
            case _Move():
                row["number"] = self._number("label", line)
                key = line.tenant, line.agent_id, line.label
                if line.previous != self._labels[key].get("revision"):
                    raise _damaged("A move before this one is missing.")
                self._labels[key] = row
            case _Vocabulary():
                return vocabulary_row(line.tenant, line.vocabulary)
            case _Degradation():
                row["slot"] = slot_of(line.reason, line.keep)
        return row

    def finish(self) -> None:
        put, heads = self._database.put, self._heads.values()
        put(tables.agents, (head for head, _ in heads))
        put(tables.search_keys, (head | {"label": key} for head, keys in heads for key in keys))
        put(tables.labels, (move for move in self._labels.values() if move["revision"]))

    def _number(self, kind: str, line: _Outcome | _Move) -> int:
        """Number a line among its agent's of this kind. Its agent and revision must exist."""
        key, number = (line.tenant, line.agent_id), line.revision
        if not (history := self._is_agent[key]):
            raise _damaged(f"This {kind} has no agent.")
        if number is not None and not (0 < number <= len(history) and history[number - 1]):
            raise _damaged(f"This {kind} has no revision.")
        self._numbers[kind, *key] += 1
        return self._numbers[kind, *key]

    def _claim(self, tenant: str) -> int:
        clock = self._database.tick(tenant)
        if self._database.run(tables.agents, tenant=tenant):
            raise EidosError(
                f"The store {self._database.address} already has agents of the tenant "
                f"{quoted(tenant)}, and two histories cannot be merged. Load into a new store."
            )
        return clock
