"""A repository of agents: check and review its files, import the hosts' and build them."""

from typing import TYPE_CHECKING

from eidos.exports import lazy_exports

if TYPE_CHECKING:
    from eidos.problems import Code, Problem
    from eidos.workspace.lint.checking import check
    from eidos.workspace.review.changes import ReviewChange
    from eidos.workspace.review.reviewing import Review, review_agents
    from eidos.workspace.sync.building import build
    from eidos.workspace.sync.importing import import_agents
    from eidos.workspace.sync.results import BuildResult, Built, Imported, ImportResult
else:
    __getattr__ = lazy_exports(__name__)

__all__ = [
    "BuildResult",
    "Built",
    "Code",
    "ImportResult",
    "Imported",
    "Problem",
    "Review",
    "ReviewChange",
    "build",
    "check",
    "import_agents",
    "review_agents",
]
