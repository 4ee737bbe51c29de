"""Replies kept beside a test file, in YAML that is fit to commit and to read in a diff."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from pydantic import Field

from eidos.descriptor.record import Record
from eidos.errors import AgentValidationError
from eidos.evals.behaviour.agent_test import AgentTestFile
from eidos.problems import Code, Problem, errors_in
from eidos.project.repository import repository_of
from eidos.syntax.data_file import SCHEMA_VERSION, listed, parse_data
from eidos.syntax.files import read_text
from eidos.syntax.writing import write_text
from eidos.syntax.yaml_writing import write_yaml

_HEADER = "# Written by `eidos test --record`, and read by `eidos test --replay`.\n"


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
    input_tokens: int | None = None
    sent: str
    """Hashes of the prompt, the tools and the input that it answers."""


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
    replies: tuple[SavedReply, ...]
    judge: str | None = None
    judgements: tuple[SavedReply, ...] = ()

    @property
    def key(self) -> RunKey:
        """What it is found by."""
        return RunKey(self.test, self.model, self.without_rule, self.run)


Recording = dict[RunKey, RecordedConversation]


def read_recording(file: AgentTestFile) -> Recording:
    """What is recorded for a test file, which may be nothing."""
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


def write_recording(file: AgentTestFile, recording: Recording) -> None:
    """Writes the conversations in the order of the file's tests, less those of deleted tests."""
    order = {test.name: index for index, test in enumerate(file.tests)}
    keys = sorted((key for key in recording if key.test in order), key=lambda k: (order[k.test], k))
    if keys:
        saved = [recording[key].model_dump(mode="json", exclude_defaults=True) for key in keys]
        data = {"schema_version": SCHEMA_VERSION, "conversations": saved}
        write_text(file.recording_path, _HEADER + write_yaml(data))
