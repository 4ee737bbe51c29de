"""What a lint rule may look at."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from eidos.descriptor.vocabulary import VocabularyRegistry
from eidos.project.documents import DocumentHeader
from eidos.project.loading import LoadedAgent
from eidos.workspace.lint.inventory import Inventory
from eidos.workspace.lint.live_files import LiveFiles


@dataclass(frozen=True)
class Project:
    """Everything that one run of `check` has read."""

    agents: list[LoadedAgent]
    """In the order of their files, without the copies that were built from them."""
    live: LiveFiles
    vocabularies: VocabularyRegistry
    max_prompt: int
    has_folders: bool
    """Whether a folder was scanned. If not, what a file refers to may simply not have been read."""
    inventories: list[Inventory]
    documents: list[DocumentHeader] = field(default_factory=list)
    """The skills, commands and rule files. The list is whole when `check_project` runs."""

    def around(self, path: Path) -> Inventory:
        """The repository that holds a file."""
        if len(self.inventories) == 1:
            return self.inventories[0]
        whole = Path(os.path.abspath(path))
        holding = (around for around in self.inventories if whole.is_relative_to(around.root))
        return max(holding, key=lambda around: len(around.root.parts), default=self.inventories[0])
