"""Replies kept beside a test file, in YAML that is fit to commit and to read in a diff."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from eidos.descriptor.record import Record, invalid, refuse
from eidos.evals.behaviour.agent_test import AgentTestFile
from eidos.evals.reading import DataFile, Reader
from eidos.models.chat import ToolCall
from eidos.problems import Code, errors_in
from eidos.syntax.data_file import SCHEMA_VERSION, listed
from eidos.syntax.writing import lock_file, unwritable, write_text
from eidos.syntax.yaml_writing import write_yaml

_HEADER = "# Written by `eidos test --record`, and read by `eidos test --replay`.\n"
_OPENING = f"{_HEADER}schema_version: {SCHEMA_VERSION}\nconversations:\n"
_PATIENCE = 60
"""Seconds to wait while another run writes the same recording."""


class SavedReply(Record):
    """A model's reply, as a recording and a run's journal keep it."""

    to: str = ""
    """The start of the message that it answers, for a reader."""
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    lists_calls: bool = False
    """Whether an agent that runs its own tools told of its calls, even if there were none."""
    goes_on: bool = False
    """Whether such an agent has more to say in this turn."""
    thinking: str = ""
    """Only the journal keeps it, as a replay sends nothing back."""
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
    user_turns: tuple[SavedReply, ...] = ()
    outcome: SavedOutcome | None = None

    @property
    def key(self) -> RunKey:
        """What it is found by."""
        return RunKey(self.test, self.model, self.without_rule, self.run)


class Recording:
    """A test file's recording. Several runs may add to it at once, and any may be killed."""

    def __init__(self, file: AgentTestFile, reader: Reader) -> None:
        self._path = file.path.with_name(f"{file.path.stem.removesuffix('.test')}.replies.yaml")
        self._order = {test.name: index for index, test in enumerate(file.tests)}
        self._confine = reader.confine
        self._added: set[RunKey] = set()
        self.found, self.is_sound = _read(self._path, reader)

    def add(self, conversation: RecordedConversation) -> None:
        """Append a conversation. Of two with one key, the later counts."""
        with self._locked():
            # Only a file that was written here is known to end in its list.
            if self._added and self._path.exists():
                with self._path.open("ab") as file:
                    file.write(_item(conversation).encode())
            else:
                self._write(self._saved() | {conversation.key: conversation})
        self._added.add(conversation.key)

    def close(self, runs: int) -> None:
        """Put the file in order. A replay must not count the further runs of an older recording."""
        if self._added:
            with self._locked():
                found = self._saved()
                old = {k for k in found if k.run > runs and k._replace(run=runs) in self._added}
                self._write({key: found[key] for key in found.keys() - old})

    def _saved(self) -> dict[RunKey, RecordedConversation]:
        found, _ = _read(self._path, reader := Reader(confine=self._confine))
        refuse(errors_in(reader.problems))
        return found

    def _write(self, found: Mapping[RunKey, RecordedConversation]) -> None:
        """Write the conversations in the order of the file's tests, less those of deleted tests."""
        keys = sorted((self._order[key.test], key) for key in found if key.test in self._order)
        write_text(self._path, _OPENING + "".join(_item(found[key]) for _, key in keys))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        try:
            with FileLock(lock_file(self._path), timeout=_PATIENCE):
                yield
        except OSError as error:
            raise unwritable(Path(error.filename or self._path), error) from None


def _item(conversation: RecordedConversation) -> str:
    data = conversation.model_dump(mode="json", exclude_defaults=True)
    return write_yaml({"conversations": [data]}).removeprefix("conversations:\n")


def _read(path: Path, reader: Reader) -> tuple[dict[RunKey, RecordedConversation], bool]:
    """Read a recording's conversations, and tell whether it has no error."""
    if not os.path.lexists(path):
        return {}, True
    file, found = DataFile(path, reader), []
    for root in file.roots:
        with file.at(root):
            if "conversations" not in root.entries:
                raise invalid(Code.MISSING_FIELD, "is required.", "conversations")
            for node in listed(root, "conversations", file.problems):
                with file.at(node):
                    found.append(RecordedConversation.model_validate(node.data))
    file.problems = errors_in(file.problems)[:1]
    if file.problems and (first := file.problems[0]).code is not Code.NEWER_SCHEMA:
        file.problems = [replace(first, detail=f"{first.detail} Or delete it, and --record again.")]
    return {conversation.key: conversation for conversation in found}, file.finish()
