"""An export, read back into a store."""

import io
import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

from pydantic import Base64Bytes, Field
from sqlalchemy import Connection, Table, insert

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.record import Record, invalid
from eidos.descriptor.values import Identifier, Text
from eidos.descriptor.vocabulary import Vocabulary
from eidos.errors import AgentValidationError, EidosError
from eidos.fleet.credentials import literal_secrets
from eidos.fleet.labels import Label
from eidos.fleet.line_files import at_line, json_object
from eidos.fleet.outcomes import Instant, Outcome
from eidos.fleet.sql import tables
from eidos.fleet.sql.database import BATCH, Database
from eidos.fleet.sql.descriptors import stored
from eidos.fleet.sql.exporting import FIRST_KINDS, FORMAT_KEY, FORMAT_VERSION, KINDS
from eidos.fleet.sql.outcomes import outcome_row
from eidos.fleet.sql.registry import Registry, heads_of
from eidos.fleet.sql.search_keys import keys_of
from eidos.fleet.sql.state import slot_of
from eidos.fleet.sql.vocabularies import vocabulary_row
from eidos.phrasing import quoted
from eidos.problems import Code

_LONGEST_LINE = 128 * 1024 * 1024
_AGAIN = "Export the store again."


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


class _Vocabulary(_Line):
    vocabulary: Vocabulary


class _Vector(_Line):
    digest: Annotated[Base64Bytes, Field(min_length=16, max_length=16)]
    vector: Annotated[Base64Bytes, Field(min_length=2)]


def load(
    database: Database, registry: Registry, path: Path, tenant: str | None, allow_secrets: bool
) -> dict[str, int]:
    """Add an export's tenants, or one of them, all or not at all. None may have agents yet."""
    with database.writing() as connection:
        loader, number = _Loader(database, registry, connection, tenant, allow_secrets), 0
        try:
            for number, line in enumerate(_lines(path), 1):  # noqa: B007
                if line.strip():
                    loader.take(json_object(line))
            return loader.finish()
        except AgentValidationError as error:
            raise AgentValidationError(at_line(error, path, max(1, number))) from None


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
        raise invalid(Code.BINARY_FILE, f"This is not the text of an export. {_AGAIN}") from None
    except OSError as error:
        raise invalid(Code.UNREADABLE, f"The file cannot be read: {error.strerror}.") from None


class _Loader:
    """Turns lines into rows, and inserts them in batches."""

    def __init__(
        self,
        database: Database,
        registry: Registry,
        connection: Connection,
        only: str | None,
        allow_secrets: bool,
    ) -> None:
        self._database, self._registry, self._connection = database, registry, connection
        self._only, self._allow_secrets = only, allow_secrets
        self._lines: int | None = None
        self._has_ended = False
        self._counts = Counter(dict.fromkeys(FIRST_KINDS, 0))
        self._clocks: dict[str, int] = {}
        self._heads: dict[tuple[str, str], tuple[dict[str, Any], set[int]]] = {}
        self._removals: set[tuple[str, str, int]] = set()
        self._numbers: Counter[tuple[str, str, str]] = Counter()
        self._labels: dict[tuple[str, str, str], int | None] = {}
        self._pending: dict[Table, list[dict[str, Any]]] = {}

    def take(self, data: dict[str, Any]) -> None:
        if self._lines is None:
            _check_version(data.get(FORMAT_KEY))
            self._lines = 0
            return
        kind = data.pop("kind", None)
        if self._has_ended or kind not in ("end", *KINDS):
            raise invalid(Code.INVALID_VALUE, f"An export has no such line here. {_AGAIN}")
        if kind == "end":
            if data.get("lines") != self._lines:
                raise invalid(Code.CONTRADICTION, f"Lines were lost or added. {_AGAIN}")
            self._has_ended = True
            return
        self._lines += 1
        if self._only in (None, data.get("tenant")):
            if kind not in ("revision", "vector"):
                self._refuse_secrets(data)
            row = self._row(kind, data)
            self._claim(row["tenant"])
            self._add(KINDS[kind], row)
            self._counts[kind] += 1

    def finish(self) -> dict[str, int]:
        if not self._has_ended:
            raise invalid(Code.SYNTAX, f"The file ends before the export does. {_AGAIN}")
        if self._only is not None and not self._clocks:
            raise EidosError(f"The export has no tenant {quoted(self._only)}. Check its name.")
        for (tenant, agent_id), (head, keys) in self._heads.items():
            self._add(tables.agents, {**head, "changed": self._clocks[tenant]})
            for key in keys:
                row = {"tenant": tenant, "label": key, "agent_id": agent_id}
                self._add(tables.search_keys, row)
        for (tenant, agent_id, label), revision in self._labels.items():
            if revision:
                row = {"tenant": tenant, "agent_id": agent_id, "label": label}
                self._add(tables.labels, {**row, "revision": revision})
        for table in list(self._pending):
            self._flush(table)
        return dict(self._counts)

    def _row(self, kind: str, data: dict[str, Any]) -> dict[str, Any]:
        if kind == "revision":
            return self._revision(_Revision.model_validate(data))
        if kind == "outcome":
            outcome = _Outcome.model_validate(data)
            return outcome_row(outcome.tenant, outcome, self._number(kind, outcome), outcome.at)
        if kind == "label":
            return self._move(_Move.model_validate(data))
        if kind == "vocabulary":
            line = _Vocabulary.model_validate(data)
            return vocabulary_row(line.tenant, line.vocabulary)
        if kind == "degradation":
            row = dict(_Degradation.model_validate(data))
            row["slot"] = slot_of(row["reason"]) if row.pop("keep") else 0
            return row
        return dict(_Vector.model_validate(data))

    def _number(self, kind: str, line: _Outcome | _Move) -> int:
        """The line's number among its agent's of this kind. Its agent and revision must exist."""
        key, revision = (line.tenant, line.agent_id), line.revision
        if key not in self._heads:
            raise invalid(Code.CONTRADICTION, f"This {kind} has no agent. {_AGAIN}")
        if revision is not None and (
            not 0 < revision <= self._heads[key][0]["revision"]
            or (*key, revision) in self._removals
        ):
            raise invalid(Code.CONTRADICTION, f"This {kind} has no revision. {_AGAIN}")
        self._numbers[kind, *key] += 1
        return self._numbers[kind, *key]

    def _move(self, move: _Move) -> dict[str, Any]:
        key, number = (move.tenant, move.agent_id, move.label), self._number("label", move)
        if move.previous != self._labels.get(key):
            raise invalid(Code.CONTRADICTION, f"A move before this one is missing. {_AGAIN}")
        self._labels[key] = move.revision
        return {**dict(move), "number": number}

    def _revision(self, line: _Revision) -> dict[str, Any]:
        key, agent = (line.tenant, line.agent_id), line.descriptor
        last = self._heads[key][0]["revision"] if key in self._heads else 0
        if line.revision != last + 1 or (agent and agent.id != line.agent_id):
            detail = f"This is not revision {last + 1} of {quoted(line.agent_id)}. {_AGAIN}"
            raise invalid(Code.CONTRADICTION, detail)
        if agent is None:
            self._removals.add((*key, line.revision))
        else:
            self._refuse_secrets(agent.to_dict(), "descriptor")
        head = {**dict(line), "fingerprint": agent.fingerprint if agent else None}
        del head["descriptor"]
        self._heads[key] = head, keys_of(agent) if agent else set()
        return {**head, "descriptor": stored(agent) if agent else None}

    def _refuse_secrets(self, data: dict[str, Any], *within: str) -> None:
        if not self._allow_secrets and (secrets := literal_secrets(data, *within)):
            raise AgentValidationError(secrets)

    def _claim(self, tenant: str) -> None:
        if tenant not in self._clocks:
            self._clocks[tenant] = self._registry.tick(self._connection, tenant)
            if heads_of(self._connection, tenant, None):
                raise EidosError(
                    f"The store {self._database.address} already has agents of the tenant "
                    f"{quoted(tenant)}, and two histories cannot be merged. Load into a new store."
                )

    def _add(self, table: Table, row: dict[str, Any]) -> None:
        self._pending.setdefault(table, []).append(row)
        if len(self._pending[table]) == BATCH:
            self._flush(table)

    def _flush(self, table: Table) -> None:
        # A tenant with no agents may still have state.
        may_exist = table in (tables.degradations, tables.vectors, tables.vocabularies)
        statement = self._database.upsert(table) if may_exist else insert(table)
        self._connection.execute(statement, self._pending.pop(table))


def _check_version(version: object) -> None:
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise invalid(Code.NEWER_SCHEMA, "A newer release of Eidos wrote this. Upgrade Eidos.")
    if version not in range(1, FORMAT_VERSION + 1):
        raise invalid(Code.INVALID_VALUE, "This is no export. Make one with `eidos store export`.")
