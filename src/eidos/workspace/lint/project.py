"""What a lint rule may look at."""

from dataclasses import dataclass

from eidos.descriptor.vocabulary import VocabularyRegistry
from eidos.hosts.discovery.loading import LoadedAgent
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
