"""A routing index in the store: segments of arrays, cut into pages that are read when needed."""

import json
import math
import mmap
import secrets
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import delete, text

from eidos.fleet.errors import StoreError
from eidos.fleet.sql.database import Database, batches
from eidos.fleet.sql.tables import index_pages, indexes

_PAGE_BYTES = 16_384
# It locks the row, which it first makes if there is none.
_CLAIM = text(
    "INSERT INTO eidos_indexes VALUES (:tenant, :index_key, 0, 0, '{}')"
    " ON CONFLICT (tenant, index_key) DO UPDATE SET clock = eidos_indexes.clock"
)
_DROP_PAGES = delete(index_pages)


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
        self._is_missing = np.ones(math.ceil(shape[0] / self._step), np.bool_)

    def __getitem__(self, rows: slice | NDArray[np.intp]) -> NDArray[Any]:
        if isinstance(rows, slice):
            start, stop, _ = rows.indices(len(self._array))
            pages = np.arange(start // self._step, math.ceil(stop / self._step))
        else:
            pages = rows // self._step
        for batch in batches(set(pages[self._is_missing[pages]].tolist())):
            self._fetch(batch)
        return self._array[rows]

    def _fetch(self, pages: list[int]) -> None:
        numbers = [self._first_page + page for page in pages]
        stored = self._database.run(index_pages, segment=self._segment, page=numbers)
        found = {row.page: row.data for row in stored}
        for page, number in zip(pages, numbers, strict=True):
            rows = self._array[page * self._step : (page + 1) * self._step]
            data = found.get(number)
            if (
                not isinstance(data, bytes)
                or len(data) != rows.nbytes + 4
                or _checksum(memoryview(data)[4:]) != data[:4]
            ):
                raise IndexLostError
            rows[:] = np.frombuffer(data, rows.dtype, offset=4).reshape(rows.shape)
            self._is_missing[page] = False


Rows = NDArray[Any] | PagedArray
Arrays = Mapping[str, Rows]


class SavedIndex(NamedTuple):
    """An index as the store holds it."""

    version: int
    clock: int
    segments: dict[int, Arrays]
    """Oldest first."""


class IndexStore:
    """The place of one index of one tenant."""

    def __init__(self, database: Database, tenant: str, key: int) -> None:
        self._database, self._key = database, {"tenant": tenant, "index_key": key}

    def read(self) -> SavedIndex:
        """The index, with none of its pages read yet. A missing one has the version 0."""
        rows = self._database.run(indexes, **self._key)
        version, clock, layout = rows[0][2:] if rows else (0, 0, "{}")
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

    def replace(
        self, old: SavedIndex, clock: int, segments: dict[int, Arrays]
    ) -> SavedIndex | None:
        """Store these segments in place of `old`, and write only those that it lacks.

        Give None if another process has replaced `old` first.
        """
        database, new = self._database, SavedIndex(random_key(), clock, segments)
        layout = json.dumps({key: _layout(arrays) for key, arrays in segments.items()})
        with database.writing():
            database.run(_CLAIM, **self._key)
            if self.read().version != old.version:
                return None
            database.put(indexes, [{**self._key, **new._asdict(), "layout": layout}])
            database.run(_DROP_PAGES, segment=list(old.segments.keys() - segments.keys()))
            for key in segments.keys() - old.segments.keys():
                pages = enumerate(_pages(segments[key]))
                database.put(
                    index_pages, ({"segment": key, "page": n, "data": d} for n, d in pages)
                )
        return new


def random_key() -> int:
    """A name for a segment or a version, which no other process will draw."""
    return secrets.randbits(62) + 1


def _layout(arrays: Arrays) -> dict[str, object]:
    layout, page = dict[str, object](), 0
    for name, rows in arrays.items():
        array = rows._array if isinstance(rows, PagedArray) else rows  # No page is read for this.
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
