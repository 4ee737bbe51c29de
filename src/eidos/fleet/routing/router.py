"""Answers `route`: gathers what the store knows of a task, and asks the right index."""

import os
import warnings

from sqlalchemy import select

from eidos.errors import EidosError, EidosWarning
from eidos.extras import MissingExtraError
from eidos.fleet.errors import NotFoundError
from eidos.fleet.routing.follower import Follower, Progress
from eidos.fleet.routing.profile import READ
from eidos.fleet.routing.ranking import rank
from eidos.fleet.routing.results import Routing, RoutingQuery
from eidos.fleet.sql.database import Database
from eidos.fleet.sql.tables import labels
from eidos.models.local.embedding import Embedder, load_embedder
from eidos.phrasing import did_you_mean, quoted

_LABELS = select(labels.c.label).distinct().limit(100)
_A_LABEL = select(labels.c.label).limit(1)


class Router:
    """Keeps a store's indexes. Each call first takes in what any process has written since."""

    def __init__(self, database: Database, embedder: Embedder | str | None) -> None:
        self._database, self._embedder = database, _chosen(embedder)
        self._followers: dict[tuple[str, str | None], Follower] = {}

    def route(self, tenant: str, query: RoutingQuery) -> Routing:
        """Rank a tenant's agents for a task."""
        vector = self._embedder.embed([query.request.task[:READ]])[0] if self._embedder else None
        follower = self._follower(tenant, query.request.label, 0 if vector is None else len(vector))
        return follower.ask(lambda index: rank(index, query, vector))

    def build_index(self, tenant: str, label: str | None, progress: Progress | None) -> int:
        """Bring an index up to date, and count its agents."""
        width = len(self._embedder.embed(["width"])[0]) if self._embedder else 0
        return self._follower(tenant, label, width).ask(
            lambda index: int(index.live.sum()), progress
        )

    def _follower(self, tenant: str, label: str | None, width: int) -> Follower:
        """Any name may be asked for, so none is kept for a tenant or a label that is not there."""
        if label and not self._database.run(_A_LABEL, tenant=tenant, label=label):
            known = (row.label for row in self._database.run(_LABELS, tenant=tenant))
            fix = did_you_mean(label, known, "Put it on one with `eidos label`.")
            raise NotFoundError(f"No agent has the label {quoted(label)}. {fix}")
        if (tenant, label) not in self._followers:
            follower = Follower(self._database, tenant, label, self._embedder, width)
            if not self._database.clock(tenant):
                return follower
            self._followers.setdefault((tenant, label), follower)
        return self._followers[tenant, label]


def _chosen(embedder: Embedder | str | None) -> Embedder | None:
    if embedder == "auto":
        embedder = os.environ.get("EIDOS_EMBEDDING_MODEL") or "auto"
    if not isinstance(embedder, str):
        return embedder
    if embedder != "auto":
        return None if embedder == "none" else load_embedder(embedder)
    try:
        return load_embedder()
    except MissingExtraError:
        return None
    except EidosError as error:
        warnings.warn(f"Routing by words alone. {error}", EidosWarning, stacklevel=2)
        return None
