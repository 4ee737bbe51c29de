"""The half of `Fleet` that keeps agents: their revisions, their labels, and the search for them."""

import os
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TextIO

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext
from eidos.descriptor.vocabulary import Vocabularies, VocabularyRegistry, not_built_in, registry_of
from eidos.errors import AgentValidationError
from eidos.fleet.batch import Given, by_tenant
from eidos.fleet.credentials import literal_secrets
from eidos.fleet.labels import LabelMove
from eidos.fleet.names import agent_key, checked, optional, reference, tenant_named
from eidos.fleet.revisions import Page, Registration, Revision
from eidos.fleet.sql.exporting import export, export_file
from eidos.fleet.sql.loading import load
from eidos.fleet.sql.search import Search, find
from eidos.fleet.sql.store import Store
from eidos.fleet.state import instant
from eidos.rendering.prompt import RenderedPrompt, render
from eidos.tree.tree import AnyPath


class Catalogue:
    """The agents of a store."""

    def __init__(self, store: Store) -> None:
        self._store, self._database, self._registry = store, store.database, store.registry

    def register(
        self,
        agents: Given | Iterable[Given],
        *,
        sync: bool = False,
        vocabularies: Vocabularies = None,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> list[Registration]:
        """Store all of these agents or none, each under `tenant`, or else under its own.

        An agent that is already there as given is left alone. `sync` also removes every other
        agent of the tenants concerned. `vocabularies`, or else the fleet's, are stored with them.
        """
        wanted = by_tenant([agents] if isinstance(agents, Given) else agents, tenant)
        own = not_built_in(
            self._store.vocabularies.given if vocabularies is None else registry_of(vocabularies)
        )
        if secrets := literal_secrets({"vocabularies": [entry.to_dict() for entry in own]}):
            raise AgentValidationError(secrets)
        return self._registry.register(
            wanted or {tenant_named(tenant): []},
            sync=sync,
            now=instant(now),
            also=lambda connection, name: self._store.vocabularies.save(connection, name, own),
        )

    def remove(
        self, agent_id: str, *, tenant: str | None = None, now: datetime | None = None
    ) -> Registration:
        """Take an agent out of the fleet. Its history and outcomes are kept."""
        return self._registry.remove(*agent_key(tenant, agent_id), instant(now))

    def get(
        self,
        agent_id: str,
        revision: int | str | None = None,
        *,
        label: str | None = None,
        tenant: str | None = None,
    ) -> AgentDescriptor:
        """An agent now, or at a number, 8 or more digits of a fingerprint, or a label."""
        entry = self.revision(agent_id, revision, label=label, tenant=tenant)
        return self._registry.descriptor(tenant_named(tenant), entry)

    def revision(
        self,
        agent_id: str,
        revision: int | str | None = None,
        *,
        label: str | None = None,
        tenant: str | None = None,
    ) -> Revision:
        """The revision that `get` would give, by one query. Key a cache by its fingerprint."""
        return self._registry.revision(*agent_key(tenant, agent_id), reference(revision, label))

    def render(
        self,
        agent_id: str,
        context: AgentPromptContext | None = None,
        *,
        revision: int | str | None = None,
        label: str | None = None,
        tenant: str | None = None,
    ) -> RenderedPrompt:
        """Render a stored agent, with its tenant's vocabularies. The result has its `revision`."""
        entry = self.revision(agent_id, revision, label=label, tenant=tenant)
        agent = self._registry.descriptor(tenant_named(tenant), entry)
        prompt = render(agent, context, vocabularies=self.vocabularies(tenant=tenant))
        return replace(prompt, revision=entry.number)

    def tenants(self) -> list[str]:
        """List the tenants that have ever had an agent."""
        return self._registry.tenants()

    def history(self, agent_id: str, *, tenant: str | None = None) -> list[Revision]:
        """Every revision of an agent, oldest first, even after its removal."""
        return self._registry.history(*agent_key(tenant, agent_id))

    def label(
        self,
        agent_id: str,
        label: str,
        revision: int | str | None = None,
        *,
        expect: int | None = None,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> LabelMove:
        """Put a label on the current revision, or on the one named, as by another label.

        With `expect`, raise `ConflictError` unless it is on that revision now, or for 0 on none.
        """
        key, label = agent_key(tenant, agent_id), checked("label", label)
        number = self._registry.revision(*key).number  # A removed agent takes no label.
        if revision is not None:
            number = self._registry.revision(*key, revision).number
        return self._store.labels.move(*key, label, number, expect=expect, now=instant(now))

    def undo_label(
        self,
        agent_id: str,
        label: str,
        *,
        expect: int | None = None,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> LabelMove:
        """Take back a label's last move that still stands. Each call goes one further back."""
        key, label = agent_key(tenant, agent_id), checked("label", label)
        self._registry.revision(*key)
        return self._store.labels.move(
            *key, label, None, undo=True, expect=expect, now=instant(now)
        )

    def remove_label(
        self,
        agent_id: str,
        label: str,
        *,
        expect: int | None = None,
        tenant: str | None = None,
        now: datetime | None = None,
    ) -> LabelMove:
        """Take a label off an agent. That is a move, and can be undone."""
        key, label = agent_key(tenant, agent_id), checked("label", label)
        self._registry.history(*key)
        return self._store.labels.move(*key, label, None, expect=expect, now=instant(now))

    def labels(self, agent_id: str, *, tenant: str | None = None) -> dict[str, int]:
        """The revision that each of an agent's labels is on."""
        key = agent_key(tenant, agent_id)
        if not (labels := self._registry.labels(*key)):
            self._registry.history(*key)
        return labels

    def label_history(
        self, agent_id: str, label: str | None = None, *, tenant: str | None = None
    ) -> list[LabelMove]:
        """Every move of an agent's labels, or of one, oldest first."""
        key = agent_key(tenant, agent_id)
        if not (moves := self._store.labels.history(*key, optional("label", label))):
            self._registry.history(*key)
        return moves

    def vocabularies(self, *, tenant: str | None = None) -> VocabularyRegistry:
        """The built-in vocabularies, the tenant's stored ones, and the fleet's own, which win."""
        return registry_of(self._store.vocabularies.of(tenant_named(tenant)))

    def find(
        self,
        *,
        slot: str | None = None,
        capability: str | None = None,
        tag: str | None = None,
        domain: str | None = None,
        limit: int | None = None,
        after: str | None = None,
        tenant: str | None = None,
    ) -> Page:
        """The agents that pass every filter: all, or `limit` of them after a page's `next`.

        Exact capabilities come first, then broader, then narrower. A domain leaves out the agents
        that exclude it, and puts those that rate it first, or last if they are weak in it.
        Otherwise the order is by id.
        """
        search = Search(
            slot=slot, capability=capability, tag=tag, domain=domain, limit=limit, after=after
        )
        tenant = tenant_named(tenant)
        known = self._store.vocabularies.of(tenant) if capability else None
        return find(self._database, tenant, search, known, self._store.thresholds)

    def export(self, target: AnyPath | TextIO, *, tenant: str | None = None) -> dict[str, int]:
        """Write every tenant, or one, as JSON Lines. Gives the number of lines of each kind."""
        only = optional("tenant", tenant)
        if isinstance(target, str | os.PathLike):
            return export_file(self._database, Path(target), only)
        return export(self._database, target, only)

    def load(
        self, path: AnyPath, *, tenant: str | None = None, allow_secrets: bool = False
    ) -> dict[str, int]:
        """Add the tenants of an export, or one, all or not at all. None may have agents here.

        A literal secret is refused, as by `register`, unless `allow_secrets`.
        """
        only = optional("tenant", tenant)
        return load(self._database, self._registry, Path(path), only, allow_secrets)
