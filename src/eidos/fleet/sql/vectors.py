"""Embeddings, computed once for each text and kept in the store."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import suppress

import numpy as np

from eidos.fleet.errors import StoreError
from eidos.fleet.sql.database import Database, batches
from eidos.fleet.sql.tables import vectors
from eidos.models.local.embedding import Embedder, Vectors


def vectors_of(
    database: Database,
    tenant: str,
    embedder: Embedder,
    width: int,
    texts: Iterable[str],
    on_embedded: Callable[[float], None],
) -> dict[str, Vectors]:
    """The vector of each text: the stored one if it has this width, or a new one, then stored.

    `on_embedded` is told the share of the texts that is done, whenever the model has been at work.
    """
    name = embedder.name
    by_digest = {
        hashlib.sha256(f"{name}\n{text}".encode()).digest()[:16]: text for text in set(texts)
    }
    found: dict[bytes, bytes] = {}
    for digests in batches(sorted(by_digest)):  # One order of locks, so no deadlock.
        known = database.run(vectors, tenant=tenant, digest=digests)
        found.update((digest, vector) for _, digest, vector in known if len(vector) == 2 * width)
        if missing := [digest for digest in digests if digest not in found]:
            made = embedder.embed([by_digest[digest] for digest in missing]).astype("<f2")
            found.update(zip(missing, (vector.tobytes() for vector in made), strict=True))
            rows = [{"tenant": tenant, "digest": key, "vector": found[key]} for key in missing]
            # A caller that may only read, or whose disk is full, can still route.
            with suppress(StoreError), database.writing():
                database.put(vectors, rows)
            on_embedded(len(found) / len(by_digest))
    matrix = np.frombuffer(b"".join(found.values()), "<f2").astype(np.float32)
    return dict(zip(map(by_digest.__getitem__, found), matrix.reshape(-1, width), strict=True))
