"""Which agent is able and healthy now."""

from typing import TYPE_CHECKING

from eidos.exports import lazy_exports

if TYPE_CHECKING:
    from eidos.fleet.async_fleet import AsyncFleet
    from eidos.fleet.comparison import Estimate, RevisionOutcomes
    from eidos.fleet.errors import ConflictError, NotFoundError, StoreError
    from eidos.fleet.fleet import Fleet
    from eidos.fleet.health import Decline, FailureRun, Health, HealthStatus, Thresholds, probe
    from eidos.fleet.labels import LabelMove
    from eidos.fleet.matching import CapabilityMatch, match_capability
    from eidos.fleet.outcomes import Outcome
    from eidos.fleet.revisions import Page, Registration, Revision
    from eidos.fleet.routing.accuracy import RoutingAccuracy, routing_accuracy
    from eidos.fleet.routing.results import LeftOut, Match, Routing
    from eidos.fleet.sql.state import SqlAgentStateStore
    from eidos.fleet.state import (
        AgentStateStore,
        Degradation,
        InMemoryAgentStateStore,
        NoOpAgentStateStore,
    )
    from eidos.models.local.embedding import Embedder
    from eidos.rendering.diff import Change, diff
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "AgentStateStore",
    "AsyncFleet",
    "CapabilityMatch",
    "Change",
    "ConflictError",
    "Decline",
    "Degradation",
    "Embedder",
    "Estimate",
    "FailureRun",
    "Fleet",
    "Health",
    "HealthStatus",
    "InMemoryAgentStateStore",
    "LabelMove",
    "LeftOut",
    "Match",
    "NoOpAgentStateStore",
    "NotFoundError",
    "Outcome",
    "Page",
    "Registration",
    "Revision",
    "RevisionOutcomes",
    "Routing",
    "RoutingAccuracy",
    "SqlAgentStateStore",
    "StoreError",
    "Thresholds",
    "diff",
    "match_capability",
    "probe",
    "routing_accuracy",
]
