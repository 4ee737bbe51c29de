"""What `eidos check` says of an agent that is served."""

import functools
import json
import math
import os
import tempfile
import threading
import time
from concurrent.futures import Future, wait
from dataclasses import replace
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import VocabularyRegistry
from eidos.errors import AgentValidationError
from eidos.models.blocking import in_thread
from eidos.problems import Problem
from eidos.project.derived_files import includes_of
from eidos.project.loading import LoadedAgent
from eidos.serve.watched_folder import Folder

PATIENCE = 5
"""For this many seconds from its start, pages wait for the check of a whole folder."""


class Findings:
    """Checks when first asked, and again only after a change. Safe for threads."""

    def __init__(self, folder: Folder | None) -> None:
        self._folder, self._checking = folder, threading.Lock()
        self._latest: tuple[int, float, Future[list[Problem]]] | None = None
        self._alone = functools.lru_cache(maxsize=256)(_check_alone)

    def of(
        self, tenant: str, agent: AgentDescriptor, known: VocabularyRegistry
    ) -> list[Problem] | None:
        """The findings in an agent's file, or for a stored one those that need no repository.

        None while the folder is still being checked.
        """
        folder, served = self._folder, self._folder.served if self._folder else {}
        loaded = served.get((tenant, agent.id))
        # A finding may quote any file of the folder, and so another tenant's agent.
        is_private = all(owner == tenant for owner, _ in served)
        if not (folder and loaded and is_private and loaded.agent == agent):
            return self._alone(agent, known)
        if (problems := self._in_folder(folder, known)) is None:
            return None
        starts = [_line(other) for other in served.values() if other.path == loaded.path]
        first = _line(loaded) if _line(loaded) > min(starts) else 0
        end = min((line for line in starts if line > _line(loaded)), default=math.inf)
        included = set(map(os.path.realpath, includes_of(loaded.path)))
        return [
            problem
            for problem in problems
            if (problem.path == str(loaded.path) and first <= (problem.line or 0) < end)
            or (included and os.path.realpath(problem.path or "") in included)
        ]

    def _in_folder(self, folder: Folder, known: VocabularyRegistry) -> list[Problem] | None:
        wanted = folder.version
        while True:
            with self._checking:  # One at a time, however fast the files change.
                if self._latest is None or (self._latest[0] < wanted and self._latest[2].done()):
                    checking = in_thread(lambda: _check_folder(folder, known))
                    self._latest = wanted, time.monotonic() + PATIENCE, checking
                version, deadline, outcome = self._latest
            if not wait([outcome], max(0, deadline - time.monotonic())).done:
                return None
            if version >= wanted:
                return outcome.result()


def _line(loaded: LoadedAgent) -> int:
    return loaded.draft.node.locate(())[0] or 0


def _check_folder(folder: Folder, known: VocabularyRegistry) -> list[Problem]:
    from eidos.workspace.lint.checking import check
    from eidos.workspace.settings import Settings, find_settings

    try:
        settings = find_settings() or find_settings(folder.paths[0]) or Settings()
    except AgentValidationError:  # The files that it concerns report it.
        settings = Settings()
    return check(
        folder.paths,
        host=folder.host,
        vocabularies=known,
        ignore=settings.ignore,
        max_prompt=settings.max_prompt_characters,
        confine=folder.confine,
    )


def _check_alone(agent: AgentDescriptor, known: VocabularyRegistry) -> list[Problem]:
    from eidos.workspace.lint.agent_warnings import agent_warnings
    from eidos.workspace.lint.checking import check
    from eidos.workspace.lint.registry import lint_rules

    unknowable = [rule.id for rule in lint_rules() if rule.spans_files]
    try:
        with tempfile.TemporaryDirectory(prefix="eidos-check-") as scratch:
            file = Path(scratch, "agent.json")
            file.write_text(json.dumps(agent.to_dict()), "utf-8")
            problems = check(
                file, host="eidos", vocabularies=known, ignore=unknowable, confine=True
            )
    except OSError:  # As in a container that may write nowhere.
        return list(agent_warnings(agent, known))
    return [replace(problem, path=None, line=None, column=None) for problem in problems]
