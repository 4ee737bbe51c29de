"""An export, read back into a store."""

import functools
import io
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any

from pydantic import Base64Bytes, Field

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.record import Record, invalid
from eidos.descriptor.values import Identifier, Line, Text
from eidos.descriptor.vocabulary import Vocabulary
from eidos.errors import AgentValidationError, EidosError
from eidos.fleet.credentials import literal_secrets
from eidos.fleet.labels import Label
from eidos.fleet.line_files import at_line, json_object
from eidos.fleet.outcomes import Instant, Outcome
from eidos.fleet.sql import tables
from eidos.fleet.sql.database import Database, batches
from eidos.fleet.sql.exporting import FIRST_KINDS, FORMAT_KEY, FORMAT_VERSION, KINDS
from eidos.fleet.sql.outcomes import outcome_row
from eidos.fleet.sql.records import keys_of, stored, vocabulary_row
from eidos.fleet.sql.registry import Key
from eidos.fleet.sql.state import slot_of
from eidos.phrasing import quoted
from eidos.problems import Code

_TEXTS = "task", "capability", "domain", "trace_id", "reason", "by", "vocabulary"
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


def load(database: Database, path: Path, tenant: str | None, allow_secrets: bool) -> dict[str, int]:
    """Add an export's tenants, or one of them, all or not at all. None may have agents yet."""
    loader, place = _Loader(database, allow_secrets), 1

    def objects() -> Iterator[dict[str, Any]]:
        nonlocal place
        for place, line in enumerate(_lines(path), 1):  # noqa: B007
            if line.strip():
                yield json_object(line)

    counts = Counter(dict.fromkeys(FIRST_KINDS, 0))
    with database.writing():
        try:
            for kind, lines in groupby(_entries(objects()), itemgetter("kind")):
                own = (line for line in lines if tenant in (None, line.get("tenant")))
                for batch in batches(loader.row(kind, line) for line in own):
                    database.put(KINDS[kind], batch)
                    counts[kind] += len(batch)
        except AgentValidationError as error:
            raise AgentValidationError(at_line(error, path, place)) from None
        if tenant and not counts.total():
            raise EidosError(f"The export has no tenant {quoted(tenant)}. Check its name.")
        loader.finish()
    return dict(counts)


def _entries(lines: Iterator[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yield what stands between an export's first line and its last, and refuse one that is cut."""
    version = next(lines, {FORMAT_KEY: FORMAT_VERSION}).get(FORMAT_KEY)
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise invalid(Code.NEWER_SCHEMA, "A newer release of Eidos wrote this. Upgrade Eidos.")
    if version not in range(1, FORMAT_VERSION + 1):
        raise invalid(Code.INVALID_VALUE, "This is no export. Make one with `eidos store export`.")
    for count, line in enumerate(lines):
        if line.get("kind") in tuple(KINDS):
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


_FORMS: dict[str, type[_Line]] = {
    "revision": _Revision,
    "degradation": _Degradation,
    "outcome": _Outcome,
    "vector": _Vector,
    "label": _Move,
    "vocabulary": _Vocabulary,
}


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

    def row(self, kind: str, data: dict[str, Any]) -> Key:
        del data["kind"]
        line = _FORMS[kind].model_validate(data)
        if kind != "vector" and not self._allow_secrets:
            agent = getattr(line, "descriptor", None)
            if (
                secrets := literal_secrets(agent.to_dict(), "descriptor")
                if agent
                else literal_secrets({key: data[key] for key in _TEXTS if data.get(key)})
            ):
                raise AgentValidationError(secrets)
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
                return outcome_row(line.tenant, line, self._number(kind, line), line.at)
            case _Move():
                row["number"], key = (
                    self._number(kind, line),
                    (line.tenant, line.agent_id, line.label),
                )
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
