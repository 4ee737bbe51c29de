"""Descriptors and vocabularies as a store holds them, the way back, and the keys that find them.

Stores hold those keys, so a change to them needs a migration.
"""

import functools
import hashlib
import json
from contextlib import suppress
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabulary
from eidos.errors import AgentValidationError
from eidos.fleet.errors import StoreError
from eidos.fleet.matching import capability_keys


def stored(record: AgentDescriptor | Vocabulary | None) -> str | None:
    """Write a record as a store holds it. A removal has none."""
    if record is None:
        return None
    return json.dumps(record.to_dict(), ensure_ascii=False, separators=(",", ":"))


def vocabulary_row(tenant: str, vocabulary: Vocabulary) -> dict[str, object]:
    """Make a vocabulary's row."""
    text, stamp = stored(vocabulary), vocabulary.fingerprint
    return {"tenant": tenant, "uri": vocabulary.uri, "fingerprint": stamp, "vocabulary": text}


def plain(text: str) -> dict[str, Any]:
    """A stored descriptor as plain data, which loads far faster than a record."""
    with suppress(TypeError, ValueError):
        data = json.loads(text)
        if isinstance(data, dict) and {"id", "name"} <= data.keys():
            return data
    raise StoreError(
        "The store is damaged (an agent in it is not a descriptor). "
        "Restore it from a backup or an export."
    )


@functools.lru_cache(maxsize=256)
def parsed(text: str) -> AgentDescriptor:
    """A stored descriptor. The same text gives the same record, with the renders that it keeps."""
    try:
        return AgentDescriptor.model_validate_json(text)
    except AgentValidationError as error:
        plain(text)  # Tells damage apart from a later release's field.
        raise StoreError(
            f"The store holds an agent that this release cannot read: {error.problems[0].message} "
            "If a newer release wrote it, upgrade Eidos."
        ) from None


def parsed_vocabulary(text: str) -> Vocabulary:
    """Read a stored vocabulary."""
    try:
        return Vocabulary.model_validate_json(text)
    except AgentValidationError as error:
        raise StoreError(
            f"The store holds a vocabulary that cannot be read: {error.problems[0].message} "
            "Upgrade Eidos, or restore the store from a backup or an export."
        ) from None


def search_key(kind: str, *words: str) -> int:
    """A 64-bit digest, since long words would overflow an entry of PostgreSQL's index."""
    text = "\n".join((kind, *words)).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), signed=True)


def word_key(kind: str, word: str) -> int:
    """The key of a slot, a tag or a domain, which match whatever their case."""
    return search_key(kind, word.strip().casefold())


def keys_of(agent: AgentDescriptor | None) -> set[int]:
    """Every key that an agent is found by. A removed one has none."""
    if agent is None:
        return set()
    found = {word_key("slot", agent.slot)} if agent.slot else set()
    for capability in agent.capabilities:
        found.update(map(search_key, capability_keys(capability.name, capability.vocabulary)))
        found.update(word_key("tag", tag) for tag in capability.tags)
        found.update(word_key("domain", domain) for domain in capability.epistemic_domains)
    return found
