"""Where a prompt's paths start."""

import os
import re
from functools import cached_property, lru_cache
from pathlib import Path

from eidos.hosts.claude.plugins import plugin_of
from eidos.project.candidates import HIDDEN_HOMES
from eidos.project.documents import Document, LoadedAgent
from eidos.project.references.inventory import Inventory

STAND_IN = re.compile(
    r"(?i:(?:^|[/_.-])(?:path/to|my|your|foo|bar|(?<!\w\.)example|sample|some|name|file(?:name)?|x|local"
    r"|xxx+|nnn+|yyyy)\d?(?:$|[/_.-]))|\.\.\.|(?:^|/)[A-Z][a-z]+Name[/.]"
)
"""Finds the words that mark a path as made up."""


class Origin:
    """A prompt, in the folder where a host finds it."""

    def __init__(self, document: Document, around: Inventory) -> None:
        self.document, self.around = document, around
        path, self._is_unbuilt = document.path, False
        if isinstance(document, LoadedAgent):
            path = around.project.builds.read_at(document)
            self._is_unbuilt = not document.coding_host and path == document.path
        self.here = Path(os.path.abspath(path)).parent

    def places_of(self, name: str) -> list[Path]:
        """List where a path may lie: from the prompt's folder, or from any above it."""
        return [Path(os.path.normpath(home / name)) for home in self.homes]

    def folder_of(self, variable: str | None) -> Path | None:
        """Give the folder that a host's variable stands for, if it is in this repository."""
        if variable == "PLUGIN_ROOT":
            plugin = plugin_of(self.here / "_", self.around.tree)
            return plugin and plugin[1]
        if variable == "SKILL_DIR":
            return self.here
        hidden = [home.parent for home in self.homes[:-1] if home.name in HIDDEN_HOMES]
        return next(iter(hidden), None if variable else self.around.root)

    @cached_property
    def homes(self) -> list[Path]:
        """The prompt's folder and those above it, within the repository."""
        return list(filter(self.around.holds, (self.here, *self.here.parents)))

    @cached_property
    def is_resident(self) -> bool:
        """Whether it is written for this repository, and not to be copied into others."""
        if len(self.homes) == 1 and self.document.is_memory:
            return True
        if self._is_unbuilt:
            return bool(self.around.project.settings_at(self.here))
        return len(self.homes) > 1 and self.homes[-2].name.startswith(".")

    @cached_property
    def is_about_this_project(self) -> bool:
        """Whether it is resident, or is the instruction file of one of the project's packages."""
        if self.is_resident or not self.document.is_memory:
            return self.is_resident
        return bool(self.homes) and not self.around.exists(self.here / "SKILL.md")


origin_of = lru_cache(maxsize=1)(Origin)
"""Several rules ask for it, one document after another."""
