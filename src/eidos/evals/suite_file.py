"""A suite's file: its cases, its floors, and the files that it names."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple

from eidos.errors import AgentValidationError
from eidos.evals.case import Case
from eidos.evals.rubric import Floors
from eidos.hosts.native.format import fields_in
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Code, Problem, errors_in
from eidos.project.loading import LoadedFile, read_files
from eidos.project.repository import repository_of
from eidos.project.scanning import SUFFIXES
from eidos.syntax.data_file import listed, parse_data
from eidos.syntax.files import read_text
from eidos.syntax.given_text import read_given
from eidos.syntax.nodes import Node

_SUITE_KEY = re.compile(r"""(?m)(?:^|[{,-])\s*["']?(?:cases|floors|agent)["']?[ \t]*:""")


class Reading(NamedTuple):
    """How agents' files are read."""

    host: str | None = None
    confine: bool = True


class SuiteFile:
    """A suite's file, being read."""

    def __init__(
        self, path: Path, roots: list[Node], problems: list[Problem], reading: Reading
    ) -> None:
        self.path, self._roots, self.problems = path, roots, problems
        self._confine = reading.confine
        self._warnings: list[Problem] = []
        self._files = lru_cache(maxsize=8)(partial(_agent_files, reading))

    @classmethod
    def at(cls, path: Path, reading: Reading) -> "SuiteFile | None":
        """The suite at a path, or None for anything else, which is then read as agents."""
        if path.suffix.lower() not in (".yaml", ".yml", ".json") or not os.path.isfile(path):
            return None
        try:
            text, problems = read_text(path)
            roots = parse_data(text, path, problems) if _SUITE_KEY.search(text) else []
        except AgentValidationError as error:
            return cls(path, [], list(error.problems), reading)
        return cls(path, roots, problems, reading) if any(map(_is_suite, roots)) else None

    def read(self, problems: list[Problem]) -> Iterator[Case]:
        """Its valid cases. Its faults are added to `problems`."""
        if not errors_in(self.problems):
            yield from self._documents()
        problems += (
            replace(problem, path=problem.path or str(self.path)) for problem in self.problems
        )

    def _documents(self) -> Iterator[Case]:
        """Each document's cases, unless it has a fault that may bear on them all."""
        names: set[str] = set()
        for root in self._roots:
            known = len(self.problems)
            floors = self._floors(root)
            nodes = self._case_nodes(root)
            if errors_in(self.problems[known:]):
                continue
            nodes.reverse()
            while nodes:  # Each is let go of once read, as a suite may hold thousands.
                node = nodes.pop()
                try:
                    for case in self._cases(node, floors):
                        if case.name and case.id in names:
                            detail = f"is {quoted(case.name)}, as is an earlier one. Rename it."
                            raise _fault(Code.DUPLICATE_NAME, detail, "name")
                        names.add(case.id)
                        yield case
                except AgentValidationError as error:
                    self.problems += (p if p.path else node.place(p) for p in error.problems)
                self.problems += map(node.place, self._warnings)
                self._warnings.clear()

    def _floors(self, root: Node) -> dict[str, Any]:
        node = root.entries.pop("floors", None)
        try:
            return Floors.model_validate((node and node.text) or {}).to_dict()
        except AgentValidationError as error:
            placed = map((node or root).place, error.problems)
            self.problems += (
                replace(problem, keys=("floors", *problem.keys)) for problem in placed
            )
            return {}

    def _case_nodes(self, root: Node) -> list[Node]:
        for label in ("name", "description"):
            root.entries.pop(label, None)
        if "cases" in root.entries:
            return listed(root, "cases", self.problems)
        detail = "is required. List the cases under it; `eidos eval suite` prints an example."
        self.problems.append(root.place(Problem(Code.MISSING_FIELD, detail, ("cases",))))
        return []

    def _cases(self, node: Node, floors: dict[str, Any]) -> Iterator[Case]:
        if not isinstance(node.value, dict):
            raise _fault(Code.WRONG_TYPE, "A case is a mapping. Start it with `agent: ...`.")
        fields = node.text
        own = fields.get("floors") or {}
        fields["floors"] = floors | own if isinstance(own, dict) else own
        for key in ("original", "prompt"):
            if (file := fields.pop(f"{key}_file", None)) is not None:
                if key in fields:
                    raise _fault(Code.CONTRADICTION, f"is given, and so is {key}_file.", key)
                fields[key] = self._text(str(file), f"{key}_file")
        agents = self._agents(node.entries.get("agent"), fields.pop("agent_id", None))
        formats = fields.get("format")
        for agent in agents:
            named = {}
            if len(agents) > 1 and fields.get("name"):
                named = {"name": f"{fields['name']}/{agent.id}"}
            for format in formats if isinstance(formats, list) and formats else [formats]:
                yield Case.model_validate(fields | named | {"agent": agent, "format": format})

    def _agents(self, node: Node | None, only: object) -> list[Any]:
        """A case's agents: those at a path, or the one written in place."""
        if node is None or not isinstance(node.value, str):
            if node and only is not None:
                detail = "chooses among the agents at a path, and this one is written in place."
                raise _fault(Code.CONTRADICTION, f"{detail} Remove it.", "agent_id")
            if node is None or not node.entries:
                return [node and node.text]
            faults: list[Problem] = []
            fields = fields_in(node, faults)
            self.problems += faults
            return [] if faults else [fields]
        files = self._files(self._beside(node.value, "agent"))
        self.problems += (problem for file in files for problem in file.problems)
        agents = [loaded.agent for file in files for loaded in file.agents]
        chosen = [agent for agent in agents if only in (None, agent.id)]
        if agents and not chosen:
            fix = did_you_mean(
                str(only), (agent.id for agent in agents), "`eidos show` lists the ids."
            )
            detail = f"is {quoted(only)}, which no agent there has. {fix}"
            raise _fault(Code.INVALID_VALUE, detail, "agent_id")
        return chosen

    def _text(self, name: str, key: str) -> str:
        text, warnings = read_given(self._beside(name, key))
        self.problems += warnings
        return text

    def _beside(self, name: str, key: str) -> Path:
        path = self.path.parent / name.replace("\\", "/")
        if not name.strip() or not os.path.exists(path):
            detail = f"is {quoted(name)}, and there is no such file. A path starts at the suite."
            raise _fault(Code.UNREADABLE, detail, key)
        suffixes = None if os.path.isdir(path) else (*SUFFIXES, ".txt")
        if problem := repository_of(self.path, confine=self._confine).outside(path, suffixes):
            problem = replace(problem, keys=(key,))
            if problem.severity == "error":
                raise AgentValidationError([problem])
            self._warnings.append(problem)
        return path


def _is_suite(root: Node) -> bool:
    """Whether it has a suite's keys, or cases that lack the key above them or misspell it."""
    if root.entries.keys() & {"cases", "floors"}:
        return True
    lists = [root, *root.entries.values()]
    return (
        any(
            "agent" in item.entries
            for node in lists
            if isinstance(node.value, list)
            for item in node.value
        )
        and "name" not in root.entries
    )


def _agent_files(reading: Reading, path: Path) -> list[LoadedFile]:
    return list(read_files([path], host=reading.host, confine=reading.confine))


def _fault(code: Code, detail: str, *keys: str) -> AgentValidationError:
    return AgentValidationError([Problem(code, detail, keys)])
