"""A repository of agents: check its files, import the hosts' agents, and build their files."""

from typing import TYPE_CHECKING

from eidos.exports import lazy_exports

if TYPE_CHECKING:
    from eidos.problems import Code, Problem
    from eidos.workspace.lint.checking import check
    from eidos.workspace.sync.building import build
    from eidos.workspace.sync.importing import Imported, ImportResult, import_agents
    from eidos.workspace.sync.results import BuildResult, Built
else:
    __getattr__ = lazy_exports(
        __name__,
        {
            "eidos.problems": ["Code", "Problem"],
            "eidos.workspace.sync.building": ["build"],
            "eidos.workspace.sync.results": ["BuildResult", "Built"],
            "eidos.workspace.lint.checking": ["check"],
            "eidos.workspace.sync.importing": ["Imported", "ImportResult", "import_agents"],
        },
    )

__all__ = [
    "BuildResult",
    "Built",
    "Code",
    "ImportResult",
    "Imported",
    "Problem",
    "build",
    "check",
    "import_agents",
]
