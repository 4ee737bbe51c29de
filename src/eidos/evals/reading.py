"""What suites, test files and recordings share: placed faults, and the agents that they name."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import yaml

from eidos.descriptor.record import invalid, refuse
from eidos.descriptor.vocabulary import Vocabularies
from eidos.errors import AgentValidationError, EidosWarning
from eidos.hosts.source import beside
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Code, Problem, errors_in
from eidos.project.candidates import SUFFIXES
from eidos.project.documents import LoadedAgent, LoadedFile
from eidos.project.loading import read_files
from eidos.project.roots import tree_of
from eidos.syntax.data_file import parse_data
from eidos.syntax.nodes import Node
from eidos.syntax.yaml_text import Loader


@cache
def read_table(name: str) -> Any:
    """Read one of the files in `tables/`, which come with Eidos."""
    return yaml.load((Path(__file__).parent / f"tables/{name}.yaml").read_bytes(), Loader)


@dataclass(kw_only=True)
class Reader:
    """Reads agents through their project, and gathers the problems of every file."""

    host: str | None = None
    confine: bool = True
    vocabularies: Vocabularies = None
    on_problem: Callable[[Problem], None] | None = None
    """Is told of each fault in the files. Without it, errors are raised before any call."""

    def __post_init__(self) -> None:
        self.problems: list[Problem] = []
        self.kept_agents = lru_cache(maxsize=8)(lambda path: list(self.agents(path)))

    def agents(self, path: Path) -> Iterator[LoadedFile]:
        """Read the agents' files at a path, one by one."""
        return read_files([path], host=self.host, confine=self.confine)

    def report(self) -> None:
        """Tell the listener of each problem. With none, raise the errors and warn of the rest."""
        self.problems = list(dict.fromkeys(self.problems))
        if not self.on_problem and (errors := errors_in(self.problems)):
            raise AgentValidationError(errors)
        for problem in self.problems:
            if self.on_problem:
                self.on_problem(problem)
            else:
                warnings.warn(str(problem), EidosWarning, stacklevel=4)


class DataFile:
    """A YAML or JSON file that is being read."""

    def __init__(self, path: Path, reader: Reader) -> None:
        self.path, self.reader, self.text = path, reader, ""
        self.tree = tree_of(path, confine=reader.confine)
        self.problems: list[Problem] = []
        with self.at(Node(None)):
            self.text, self.problems = self.tree.text(path)

    @cached_property
    def roots(self) -> list[Node]:
        """Its documents, if it can be parsed."""
        with self.at(Node(None)):
            if not errors_in(self.problems):
                return parse_data(self.text, self.path, self.problems)
        return []

    @contextmanager
    def at(self, node: Node, *keys: str | int) -> Iterator[None]:
        """End the block at a fault, and note the fault at the node that stands under these keys."""
        try:
            yield
        except AgentValidationError as error:
            for problem in error.problems:
                if not (problem.path or problem.line):
                    problem = replace(node.place(problem), keys=(*keys, *problem.keys))
                self.problems.append(problem)

    def finish(self) -> bool:
        """Hand its problems to the reader. Return True if none is an error."""
        placed = (replace(p, path=p.path or str(self.path)) for p in self.problems)
        self.reader.problems += sorted(placed, key=lambda problem: problem.line or 0)
        return not errors_in(self.problems)

    def named(self, node: Node, key: str) -> Path:
        """Find the file or folder that a key names."""
        name = str(node.entries[key].text)
        path = beside(self.path, name)
        suffixes = (*SUFFIXES, ".txt") if self.tree.is_file(path) else None
        if problem := self.tree.outside(path, suffixes):
            problem = node.place(replace(problem, keys=(key,)))
            refuse(errors_in([problem]))
            self.problems.append(problem)
        if not (name and self.tree.kind(path)):
            detail = f"is {quoted(name)}, and there is no such file. A path starts at this file."
            raise invalid(Code.UNREADABLE, detail, key)
        return path

    def agents(self, node: Node, only: object) -> list[LoadedAgent]:
        """Read the agents at the node's `agent`, or the one among them that has this id."""
        files = self.reader.kept_agents(self.named(node, "agent"))
        agents = [loaded for file in files for loaded in file.agents]
        if chosen := [loaded for loaded in agents if loaded.agent.id == only]:
            return chosen
        self.problems += errors_in(problem for file in files for problem in file.problems)
        if agents and only is not None:
            ids = (loaded.agent.id for loaded in agents)
            fix = did_you_mean(str(only), ids, "`eidos show` lists the ids.")
            detail = f"is {quoted(only)}, which no agent there has. {fix}"
            raise invalid(Code.INVALID_VALUE, detail, "agent_id")
        return agents
