"""A routing index in the store: segments of arrays, cut into pages that are read when needed."""

import json
import math
import mmap
import secrets
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import bindparam, delete, insert, select, update

from eidos.fleet.errors import StoreError
from eidos.fleet.sql.database import BATCH, Database, batches
from eidos.fleet.sql.tables import index_pages, indexes

_PAGE_BYTES = 16_384
_i, _p = indexes.c, index_pages.c
_PAGES = select(_p.page, _p.data).where(
    _p.segment == bindparam("segment"), _p.page.in_(bindparam("pages", expanding=True))
)


class IndexLostError(StoreError):
    """A page is damaged, or another process has replaced its segment."""

    def __init__(self) -> None:
        super().__init__("The store's routing index is being replaced. Try again.")


class PagedArray:
    """An array whose rows come from the store when they are first asked for, and then stay."""

    def __init__(
        self, database: Database, segment: int, dtype: str, shape: Sequence[int], first_page: int
    ) -> None:
        self._database, self._segment, self._first_page = database, segment, first_page
        # It takes memory only where it is filled. numpy's own would take 2 MB for each page.
        size = math.prod(shape)
        memory = mmap.mmap(-1, max(1, size * np.dtype(dtype).itemsize), access=mmap.ACCESS_COPY)
        self._array = np.frombuffer(memory, dtype, size).reshape(shape)
        self._step = _rows_a_page(self._array)
        self._is_missing = bytearray(b"\1" * math.ceil(shape[0] / self._step))

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> NDArray[Any]:
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(len(self._array))
            span = range(start // self._step, math.ceil(stop / self._step))
            is_whole = self._is_missing.find(1, span.start, span.stop) < 0
            missing = [] if is_whole else [page for page in span if self._is_missing[page]]
        else:
            pages = rows // self._step
            missing = sorted(set(pages[np.frombuffer(self._is_missing, np.bool_)[pages]].tolist()))
        for at in range(0, len(missing), BATCH):
            self._fetch(missing[at : at + BATCH])
        return self._array[rows]

    def _fetch(self, pages: list[int]) -> None:
        numbers = [self._first_page + page for page in pages]
        found = dict(self._database.read(_PAGES, segment=self._segment, pages=numbers))
        for page, number in zip(pages, numbers, strict=True):
            rows = self._array[page * self._step : (page + 1) * self._step]
            data = found.get(number)
            if not isinstance(data, bytes) or len(data) != rows.nbytes + 4:
                raise IndexLostError
            if _checksum(memoryview(data)[4:]) != data[:4]:
                raise IndexLostError
            rows[:] = np.frombuffer(data, rows.dtype, offset=4).reshape(rows.shape)
            self._is_missing[page] = 0


Rows = NDArray[Any] | PagedArray
Arrays = Mapping[str, Rows]


@dataclass(frozen=True, slots=True)
class SavedIndex:
    """An index as the store holds it."""

    version: int
    clock: int
    segments: dict[int, Arrays]
    """Oldest first."""


class IndexStore:
    """The place of one index of one tenant."""

    def __init__(self, database: Database, tenant: str, key: int) -> None:
        self._database, self._key = database, {"tenant": tenant, "index_key": key}
        self._is_own = _i.tenant == tenant, _i.index_key == key

    def read(self) -> SavedIndex:
        """The index, with none of its pages read yet. A missing one has the version 0."""
        rows = self._database.read(select(_i.version, _i.clock, _i.layout).where(*self._is_own))
        version, clock, layout = rows[0] if rows else (0, 0, "{}")
        try:
            segments: dict[int, Arrays] = {
                int(key): {
                    name: PagedArray(self._database, int(key), *at) for name, at in arrays.items()
                }
                for key, arrays in json.loads(layout).items()
            }
        except (AttributeError, OSError, TypeError, ValueError):
            return SavedIndex(version, 0, {})
        return SavedIndex(version, clock, segments)

    def replace(self, old: SavedIndex, clock: int, segments: Mapping[int, Arrays]) -> int | None:
        """Store these segments in place of `old`, and write only those that it lacks.

        Gives the new version, or None if another process has replaced `old` first.
        """
        version = random_key()
        layout = {key: _layout(arrays) for key, arrays in segments.items()}
        row = {"version": version, "clock": clock, "layout": json.dumps(layout)}
        claim = self._database.upsert(indexes, version=_i.version)
        with self._database.writing() as connection:
            connection.execute(claim, {**self._key, "version": 0, "clock": 0, "layout": "{}"})
            is_old = _i.version == old.version
            if not connection.execute(update(indexes).where(*self._is_own, is_old), row).rowcount:
                connection.rollback()
                return None
            for key in old.segments.keys() - segments.keys():
                connection.execute(delete(index_pages).where(_p.segment == key))
            for key in segments.keys() - old.segments.keys():
                for batch in batches(enumerate(_pages(segments[key]))):
                    pages = [{"segment": key, "page": page, "data": data} for page, data in batch]
                    connection.execute(insert(index_pages), pages)
        return version


def random_key() -> int:
    """A name for a segment or a version, which no other process will draw."""
    return secrets.randbits(62) + 1


def _whole(rows: Rows) -> NDArray[Any]:
    """An array's type and shape, without reading a page."""
    return rows._array if isinstance(rows, PagedArray) else rows


def _layout(arrays: Arrays) -> dict[str, tuple[str, Sequence[int], int]]:
    layout, page = dict[str, tuple[str, Sequence[int], int]](), 0
    for name, rows in arrays.items():
        array = _whole(rows)
        layout[name] = array.dtype.str, array.shape, page
        page += math.ceil(len(array) / _rows_a_page(array))
    return layout


def _pages(arrays: Arrays) -> Iterator[bytes]:
    for rows in arrays.values():
        array = rows[:]
        step = _rows_a_page(array)
        for start in range(0, len(array), step):
            data = array[start : start + step].tobytes()
            yield _checksum(data) + data


def _rows_a_page(array: NDArray[Any]) -> int:
    return max(1, _PAGE_BYTES // max(1, array.itemsize * math.prod(array.shape[1:])))


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data).to_bytes(4)
