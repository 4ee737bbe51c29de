"""The vocabularies that were registered with a tenant's agents."""

import functools
import json
from collections.abc import Iterable, Sequence
from contextlib import suppress

from sqlalchemy import Connection, select

from eidos.descriptor.vocabulary import Vocabulary, VocabularyRegistry, not_built_in, registry_of
from eidos.errors import AgentValidationError
from eidos.fleet.errors import StoreError
from eidos.fleet.sql.database import Database
from eidos.fleet.sql.tables import given, vocabularies

_v = vocabularies.c
_STAMPS = select(_v.fingerprint).where(given(vocabularies)).order_by(_v.uri)
_TEXTS = _STAMPS.with_only_columns(_v.vocabulary)


class StoredVocabularies:
    """A store's vocabularies. Those that the caller has `given` win over them."""

    def __init__(self, database: Database, given: VocabularyRegistry | None) -> None:
        self._database, self.given = database, given
        self._merged = functools.lru_cache(maxsize=256)(self._merge)

    def of(self, tenant: str) -> VocabularyRegistry | None:
        """What a tenant's terms are looked up in. None if that is only the built-in ones."""
        stamps = tuple(row.fingerprint for row in self._database.read(_STAMPS, tenant=tenant))
        return self._merged(tenant, stamps) if stamps else self.given

    def save(self, connection: Connection, tenant: str, new: Sequence[Vocabulary]) -> bool:
        """Store these in place of any with their URIs. True if that changed something."""
        old = _parsed(connection.scalars(_TEXTS, {"tenant": tenant})) if new else []
        if changed := [vocabulary for vocabulary in new if vocabulary not in old]:
            registry_of([*old, *new])  # Refuses one that lacks a term which another needs.
            rows = [vocabulary_row(tenant, vocabulary) for vocabulary in changed]
            connection.execute(self._database.upsert(vocabularies), rows)
        return bool(changed)

    def _merge(self, tenant: str, stamps: tuple[str, ...]) -> VocabularyRegistry | None:
        stored = _parsed(row.vocabulary for row in self._database.read(_TEXTS, tenant=tenant))
        # A caller's own may lack a term that a stored one needs, and then stand alone.
        with suppress(AgentValidationError):
            return registry_of(self.given).with_vocabularies(*stored, *not_built_in(self.given))
        return self.given


def vocabulary_row(tenant: str, vocabulary: Vocabulary) -> dict[str, str]:
    """A vocabulary as its table holds it."""
    text = json.dumps(vocabulary.to_dict(), ensure_ascii=False, separators=(",", ":"))
    stamp = vocabulary.fingerprint
    return {"tenant": tenant, "uri": vocabulary.uri, "fingerprint": stamp, "vocabulary": text}


def _parsed(texts: Iterable[str]) -> list[Vocabulary]:
    try:
        return [Vocabulary.model_validate_json(text) for text in texts]
    except AgentValidationError as error:
        raise StoreError(
            f"The store holds a vocabulary that cannot be read: {error.problems[0].message} "
            "Upgrade Eidos, or restore the store from a backup or an export."
        ) from None
