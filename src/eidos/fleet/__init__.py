"""Which agent is able and healthy now."""

from typing import TYPE_CHECKING

from eidos.exports import lazy_exports

if TYPE_CHECKING:
    from eidos.fleet.health import Decline, Health, HealthStatus, Thresholds, probe
    from eidos.fleet.matching import CapabilityMatch, match_capability
    from eidos.fleet.state import (
        AgentStateStore,
        Degradation,
        InMemoryAgentStateStore,
        NoOpAgentStateStore,
    )
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "eidos.fleet.health": ["Decline", "Health", "HealthStatus", "Thresholds", "probe"],
            "eidos.fleet.matching": ["CapabilityMatch", "match_capability"],
            "eidos.fleet.state": [
                "AgentStateStore",
                "Degradation",
                "InMemoryAgentStateStore",
                "NoOpAgentStateStore",
            ],
        },
    )

__all__ = [
    "AgentStateStore",
    "CapabilityMatch",
    "Decline",
    "Degradation",
    "Health",
    "HealthStatus",
    "InMemoryAgentStateStore",
    "NoOpAgentStateStore",
    "Thresholds",
    "match_capability",
    "probe",
]
