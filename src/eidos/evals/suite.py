"""Cases: from a suite's file, or one for each agent and format."""

import os
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext, RenderFormat
from eidos.descriptor.record import Record
from eidos.descriptor.values import AnyCase, LongLine, LongText
from eidos.errors import AgentValidationError, EidosError, EidosWarning
from eidos.evals.rubric import Floors
from eidos.hosts.loading import LoadedFile, PathLike, read_files
from eidos.problems import Code, Problem, did_you_mean, errors_in, quoted
from eidos.syntax.data_file import listed, parse_data
from eidos.syntax.files import read_text
from eidos.syntax.tree import Node

BUILTIN = "builtin"
"""Stands for the shipped suite wherever a path does."""
SHIPPED = Path(__file__).with_name("suite.yaml")

_SUITE_KEY = re.compile(r"""(?m)(?:^|[{,-])\s*["']?(?:cases|floors|agent)["']?[ \t]*:""")


class Case(Record):
    """An agent in one context and format, and what its prompt must score."""

    agent: AgentDescriptor
    name: LongLine | None = None
    """Pairs the case with itself in another run. Default: the agent's id."""
    context: AgentPromptContext = Field(default_factory=AgentPromptContext)
    format: Annotated[RenderFormat, AnyCase] = RenderFormat.MARKDOWN
    original: LongText | None = None
    """The prose that the descriptor was written from."""
    prompt: str | None = None
    """A text to judge in place of the render."""
    floors: Floors = Field(default_factory=Floors)

    @property
    def id(self) -> str:
        """The name and the format: `reviewer/prose`."""
        return f"{self.name or self.agent.id}/{self.format}"

    @property
    def task(self) -> AgentPromptContext:
        """The context, in the case's format."""
        return self.derived("task", lambda: self.context.with_format(self.format))

    @classmethod
    def _with_defaults(cls, data: dict[str, Any]) -> dict[str, Any]:
        context = data.get("context")
        own = context.get("format") if isinstance(context, Mapping) else None
        own = context.format if isinstance(context, AgentPromptContext) else own
        return {"format": own} | data if own else data


Source = PathLike | Case | AgentDescriptor
Sources = Source | Iterable[Source]
"""Suites, agents' files and folders, `builtin`, cases or descriptors: one, or several."""


def load_cases(
    sources: Sources, *, formats: Sequence[str] = (), host: str | None = None
) -> list[Case]:
    """The cases of suites, and one for each agent and format. `formats` keeps only those."""
    problems: list[Problem] = []
    cases = list(read_cases(sources, formats, host, problems))
    report_problems(problems, None)
    return cases


def report_problems(problems: list[Problem], listener: Callable[[Problem], None] | None) -> None:
    """Tell a listener of each problem. With none, errors are raised and the rest are warnings."""
    if listener is None and (errors := errors_in(problems)):
        raise AgentValidationError(errors)
    for problem in dict.fromkeys(problems):
        if listener:
            listener(problem)
        else:
            warnings.warn(str(problem), EidosWarning, stacklevel=4)


def read_cases(
    sources: Sources, formats: Sequence[str], host: str | None, problems: list[Problem]
) -> Iterator[Case]:
    """Each valid case, with an id that no other has. Every fault is added to `problems`."""
    formats = [formats] if isinstance(formats, str) else formats
    wanted = list(dict.fromkeys(AgentPromptContext().with_format(f).format for f in formats))
    if isinstance(sources, str | os.PathLike | Record) or not isinstance(sources, Iterable):
        sources = [sources]
    seen: Counter[str] = Counter()
    for source in sources:
        for case in _cases(source, wanted or list(RenderFormat), host, problems):
            unique = case
            while seen[unique.id]:
                seen[case.id] += 1
                unique = case.replace(name=f"{case.name or case.agent.id}~{seen[case.id]}")
            seen[unique.id] += 1
            if not wanted or case.format in wanted:
                yield unique


def _cases(
    source: object, formats: list[RenderFormat], host: str | None, problems: list[Problem]
) -> Iterator[Case]:
    if isinstance(source, Case):
        yield source
    elif isinstance(source, AgentDescriptor):
        yield from (Case(agent=source, format=format) for format in formats)
    elif not isinstance(source, str | os.PathLike):
        raise EidosError(f"{quoted(source)} cannot be evaluated. Give a path, a Case or an agent.")
    elif suite := _Suite.at(SHIPPED if source == BUILTIN else Path(source), host):
        yield from suite.read(problems)
    else:
        for file in read_files([source], host=host):
            is_empty = any(one.code is Code.NO_AGENTS for one in file.problems)
            if is_empty and (suites := _suites_in(Path(source), host)):
                for suite in suites:
                    yield from suite.read(problems)
            else:
                problems += file.problems
                yield from (Case(agent=one.agent, format=f) for one in file.agents for f in formats)


def _suites_in(folder: Path, host: str | None) -> list["_Suite"]:
    found = (_Suite.at(path, host) for path in sorted(folder.glob("[!.]*")))
    return [suite for suite in found if suite]


class _Suite:
    """A suite's file, being read."""

    def __init__(
        self, path: Path, roots: list[Node], problems: list[Problem], host: str | None
    ) -> None:
        self.path, self._roots, self.problems = path, roots, problems
        self._files = lru_cache(maxsize=8)(partial(_agent_files, host))

    @classmethod
    def at(cls, path: Path, host: str | None) -> "_Suite | None":
        """The suite at a path, or None for anything else, which is then read as agents."""
        if path.suffix.lower() not in (".yaml", ".yml", ".json") or not os.path.isfile(path):
            return None
        try:
            text, problems = read_text(path)
            roots = parse_data(text, path, problems) if _SUITE_KEY.search(text) else []
        except AgentValidationError as error:
            return cls(path, [], list(error.problems), host)
        return cls(path, roots, problems, host) if any(map(_is_suite, roots)) else None

    def read(self, problems: list[Problem]) -> Iterator[Case]:
        """Its valid cases. Its faults are added to `problems`."""
        if not errors_in(self.problems):
            yield from self._documents()
        problems += (replace(one, path=one.path or str(self.path)) for one in self.problems)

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

    def _floors(self, root: Node) -> dict[str, Any]:
        node = root.entries.pop("floors", None)
        try:
            return Floors.model_validate((node and node.text) or {}).to_dict()
        except AgentValidationError as error:
            placed = map((node or root).place, error.problems)
            self.problems += (replace(one, keys=("floors", *one.keys)) for one in placed)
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
            return [node and _descriptor(node)]
        files = self._files(self._beside(node.value, "agent"))
        self.problems += (problem for file in files for problem in file.problems)
        agents = [one.agent for file in files for one in file.agents]
        chosen = [agent for agent in agents if only in (None, agent.id)]
        if agents and not chosen:
            fix = did_you_mean(str(only), (one.id for one in agents), "`eidos show` lists the ids.")
            detail = f"is {quoted(only)}, which no agent there has. {fix}"
            raise _fault(Code.INVALID_VALUE, detail, "agent_id")
        return chosen

    def _text(self, name: str, key: str) -> str:
        path = self._beside(name, key)
        try:
            text, found = read_text(path)
        except AgentValidationError as error:
            raise AgentValidationError(replace(p, path=str(path)) for p in error.problems) from None
        self.problems += (replace(problem, path=str(path)) for problem in found)
        return text

    def _beside(self, name: str, key: str) -> Path:
        path = self.path.parent / name.replace("\\", "/")
        if not name.strip() or not os.path.exists(path):
            detail = f"is {quoted(name)}, and there is no such file. A path starts at the suite."
            raise _fault(Code.UNREADABLE, detail, key)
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


def _agent_files(host: str | None, path: Path) -> list[LoadedFile]:
    return list(read_files([path], host=host))


def _descriptor(node: Node) -> Any:
    """A descriptor written in a suite, read as one in its own file is."""
    fields = node.text
    for key, value in node.entries.items():
        if key == "hosts":
            fields[key] = value.data
        elif key in ("jurisdiction", "data_handling_policy") and isinstance(value.value, str):
            fields[key] = re.sub(r"\s*\n\s*", " ", fields[key])
    return fields


def _fault(code: Code, detail: str, *keys: str) -> AgentValidationError:
    return AgentValidationError([Problem(code, detail, keys)])
