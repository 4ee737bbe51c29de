"""Replies kept beside a test file, in YAML that is fit to commit and to read in a diff."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import Field

from eidos.descriptor.record import Record
from eidos.errors import AgentValidationError
from eidos.evals.behaviour.agent_test import AgentTestFile
from eidos.fingerprints import fingerprint
from eidos.folders import cache_folder
from eidos.problems import Code, Problem, errors_in
from eidos.project.repository import repository_of
from eidos.syntax.data_file import SCHEMA_VERSION, listed, parse_data
from eidos.syntax.files import read_text
from eidos.syntax.writing import unwritable, write_text
from eidos.syntax.yaml_writing import write_yaml

_HEADER = "# Written by `eidos test --record`, and read by `eidos test --replay`.\n"
_OPENING = f"{_HEADER}schema_version: {SCHEMA_VERSION}\nconversations:\n"
_PATIENCE = 60
"""Seconds to wait while another run writes the same recording."""


class SavedCall(Record):
    """A tool call, without the id that a server gave it."""

    name: str
    arguments: Mapping[str, Any] = Field(default_factory=dict)


class SavedReply(Record):
    """A model's reply, as a recording and a run's journal keep it."""

    to: str = ""
    """The start of the message that it answers, for a reader."""
    text: str = ""
    calls: tuple[SavedCall, ...] = ()
    lists_calls: bool = False
    """Whether an agent that runs its own tools told of its calls, even if there were none."""
    read_prompt: bool = True
    masked: bool = False
    """Whether stars stand in the place of a secret."""
    input_tokens: int | None = None
    sent: str
    """Hashes of the prompt, the tools and the input that it answers."""


class SavedOutcome(Record):
    """What the checks found in a conversation, before its secrets were masked."""

    expect: str
    """A hash of the expectations."""
    failures: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    evidence: tuple[str, ...] = ()


class RunKey(NamedTuple):
    """Tells one conversation of a test file from the others."""

    test: str
    model: str
    without_rule: bool
    run: int


class RecordedConversation(Record):
    """The replies of one conversation, and those of its judge."""

    test: str
    model: str
    without_rule: bool = False
    run: int = 1
    ran_own_tools: bool = False
    """Whether a function ran the whole agent, so that its calls await no results."""
    replies: tuple[SavedReply, ...] = ()
    judge: str | None = None
    judgements: tuple[SavedReply, ...] = ()
    outcome: SavedOutcome | None = None

    @property
    def key(self) -> RunKey:
        """What it is found by."""
        return RunKey(self.test, self.model, self.without_rule, self.run)


class Recording:
    """A test file's recording. Several runs may add to it at once, and any may be killed."""

    def __init__(self, file: AgentTestFile, runs: int) -> None:
        self._file, self._runs = file, runs
        self.found = _read(file)
        self._added: set[RunKey] = set()

    def add(self, conversation: RecordedConversation) -> None:
        """Append a conversation. Of two with one key, the later counts."""
        with self._locked():
            if self._added and self._file.recording_path.exists():
                with self._file.recording_path.open("ab") as file:
                    file.write(_item(conversation).encode())
            else:  # Only a file that was written here is known to end in its list.
                self._write(_read(self._file) | {conversation.key: conversation})
        self._added.add(conversation.key)

    def close(self) -> None:
        """Put the file in order, if anything was added."""
        if not self._added:
            return
        with self._locked():
            found = _read(self._file)
            # A replay must not count the further runs of an older recording.
            kept = {
                key: conversation
                for key, conversation in found.items()
                if key.run <= self._runs or key._replace(run=self._runs) not in self._added
            }
            self._write(kept)

    def _write(self, found: Mapping[RunKey, RecordedConversation]) -> None:
        """Write the conversations in the order of the file's tests, less those of deleted tests."""
        order = {test.name: index for index, test in enumerate(self._file.tests)}
        keys = sorted((key for key in found if key.test in order), key=lambda k: (order[k.test], k))
        items = (_item(found[key]) for key in keys)
        write_text(self._file.recording_path, _OPENING + "".join(items))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        path = self._file.recording_path
        # In the cache, so that no lock is left in the user's repository.
        lock = cache_folder() / "locks" / fingerprint(os.path.realpath(path))
        try:
            with FileLock(lock, timeout=_PATIENCE):
                yield
        except OSError as error:
            raise unwritable(Path(error.filename or path), error) from None


def _item(conversation: RecordedConversation) -> str:
    data = conversation.model_dump(mode="json", exclude_defaults=True)
    return write_yaml({"conversations": [data]}).removeprefix("conversations:\n")


def _read(file: AgentTestFile) -> dict[RunKey, RecordedConversation]:
    path = file.recording_path
    if not os.path.lexists(path):
        return {}
    recording = {}
    problems: list[Problem] = []
    try:
        if outside := repository_of(file.path, confine=True).outside(path):
            raise AgentValidationError([replace(outside, detail=f"This {outside.detail}")])
        root = parse_data(read_text(path)[0], path, problems)[0]
        if "conversations" not in root.entries:
            problems.append(Problem(Code.MISSING_FIELD, "is required.", ("conversations",)))
        for node in [] if problems else listed(root, "conversations", problems):
            try:
                recorded = RecordedConversation.model_validate(node.data)
                recording[recorded.key] = recorded
            except AgentValidationError as error:
                problems += map(node.place, error.problems)
    except AgentValidationError as error:
        problems += error.problems
    if errors := errors_in(problems):
        fix = "" if errors[0].code is Code.NEWER_SCHEMA else " Or delete it, and --record again."
        first = replace(errors[0], path=str(path), detail=errors[0].detail + fix)
        raise AgentValidationError([first])
    return recording
