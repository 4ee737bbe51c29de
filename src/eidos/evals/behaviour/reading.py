"""Finds and reads test files. Every fault has its line, and is known before any call."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from eidos.calls.arguments import pattern_faults
from eidos.descriptor.context import AgentPromptContext, RenderFormat
from eidos.descriptor.schemas import listed_properties
from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.descriptor.values import repeated
from eidos.descriptor.vocabulary import Vocabularies
from eidos.errors import AgentValidationError
from eidos.evals.behaviour.agent_test import (
    AgentTest,
    AgentTestFile,
    AgentUnderTest,
    Header,
    StatedTest,
)
from eidos.evals.behaviour.rules import PromptRule, named_rules
from eidos.evals.behaviour.tools import tools_for
from eidos.hosts.references import beside
from eidos.models.chat import ChatTool
from eidos.phrasing import choose_from, did_you_mean, quoted
from eidos.problems import Code, Keys, Problem, errors_in
from eidos.project.loading import LoadedAgent, LoadedFile, read_files
from eidos.project.repository import repository_of
from eidos.project.scanning import project_files
from eidos.rendering.variables import filled
from eidos.syntax.data_file import listed, parse_data
from eidos.syntax.files import read_text
from eidos.syntax.nodes import Node

SUFFIXES = (".test.yaml", ".test.yml")

_TEST_KEY = re.compile(r'(?m)^tests[ \t]*:|"tests" *: *\[')
_NEARLY_NAMED = re.compile(r"(?i)\.ya?ml(?:\.txt)?$|test.*\.json$|\.tests?$")
_OWN_KEYS = (r'(?m)^agent *: *\S|"agent" *: *"', _TEST_KEY, r'\bexpect"? *:')
_DATA_KEYS = ("results", "with", "json_schema", "parameters")
"""Under these, 12 is a number. Elsewhere a value is text as it was written, so 1.10 is not 1.1."""


def files_in(folder: Path) -> Iterator[Path]:
    """Find the test files under a folder, and those that hold tests under another name."""
    found = project_files(
        folder, wants=lambda _, name: bool(_NEARLY_NAMED.search(name)), confine=True
    )
    return filter(_holds_tests, found)


def is_test_file(path: Path) -> bool:
    """Whether a file that was named holds tests, and not an agent."""
    if path.name.endswith(SUFFIXES) or not os.path.isfile(path):
        return True
    return path.suffix.lower() in (".yaml", ".yml", ".json") and _has_test_keys(path)


def file_beside(agent_path: Path, agent_id: str | None = None) -> Path:
    """Where an agent's tests are by default. One of several in a file is told by its id."""
    stem = agent_path.stem.removesuffix(".agent")
    own = "" if agent_id is None else "." + re.sub(r"[^\w-]+", "-", agent_id)
    return agent_path.with_name(f"{stem}{own}{SUFFIXES[0]}")


def files_beside(agent_path: Path) -> list[Path]:
    """The test files that are named after an agent's file."""
    stem = glob.escape(agent_path.stem.removesuffix(".agent"))
    named = agent_path.parent.glob(f"{stem}.*")
    return sorted(filter(_holds_tests, named))


def _holds_tests(path: Path) -> bool:
    if path.name.endswith(SUFFIXES):
        return True
    if not _NEARLY_NAMED.search(path.name) or repository_of(path, confine=True).outside(path):
        return False
    try:
        text = read_text(path)[0]
    except AgentValidationError:
        return False
    return all(re.search(key, text) for key in _OWN_KEYS)


class Reader:
    """Reads test files, and each agent that they name once."""

    def __init__(self, host: str | None, vocabularies: Vocabularies) -> None:
        self.problems: list[Problem] = []
        self._host, self._vocabularies = host, vocabularies
        self._agent_files: dict[str, list[LoadedFile]] = {}
        self._subjects: dict[tuple[str, str], AgentUnderTest] = {}

    def files(self, paths: Iterable[Path]) -> list[AgentTestFile]:
        """The files without an error. An agent's file stands for the tests beside it."""
        found: dict[str, Path] = {}
        paths = list(paths)
        for path in paths:
            if os.path.isdir(path):
                inside = list(files_in(path))
            elif is_test_file(path):
                inside = [path]
            else:
                inside = files_beside(path)
            if not inside:
                fix = f"`eidos test --init {path}` writes one."
                self._tell(path, [Problem(Code.NO_AGENTS, f"No *.test.yaml was found. {fix}")])
            found = {os.path.realpath(file): file for file in inside} | found
        named = set(map(os.path.realpath, paths))
        for real, path in list(found.items()):
            if real not in named and not path.name.endswith(SUFFIXES):
                detail = "This holds tests, which a scan does not run. End its name in .test.yaml."
                self._tell(found.pop(real), [Problem(Code.INVALID_VALUE, detail)])
        return [file for path in sorted(found.values()) if (file := self.file(path))]

    def file(self, path: Path) -> AgentTestFile | None:
        """The file's tests, unless it has an error."""
        problems: list[Problem] = []
        file = None
        try:
            if outside := repository_of(path, confine=True).outside(path):
                raise AgentValidationError([replace(outside, detail=f"This {outside.detail}")])
            text, problems = read_text(path)
            root, *others = parse_data(text, path, problems)
            if others:
                detail = "A test file is one document. Move what follows `---` to another file."
                problems.append(others[0].place(Problem(Code.SYNTAX, detail)))
            file = self._read(path, root, problems)
        except AgentValidationError as error:
            problems += error.problems
        self._tell(path, problems)
        return None if errors_in(problems) else file

    def agents(self, path: Path) -> list[LoadedFile]:
        """The agents' files at a path."""
        real = os.path.realpath(path)
        if real not in self._agent_files:
            self._agent_files[real] = list(read_files([path], host=self._host, confine=True))
        return self._agent_files[real]

    def subject(self, loaded: LoadedAgent) -> AgentUnderTest:
        """The one subject that stands for an agent."""
        key = (os.path.realpath(loaded.path), loaded.agent.id)
        return self._subjects.setdefault(key, AgentUnderTest(loaded, self._vocabularies))

    def _tell(self, path: Path, problems: Iterable[Problem]) -> None:
        placed = (replace(problem, path=problem.path or str(path)) for problem in problems)
        self.problems += sorted(placed, key=lambda problem: problem.line or 0)

    def _read(self, path: Path, root: Node, problems: list[Problem]) -> AgentTestFile | None:
        if not root.entries:
            detail = "A test file is a mapping. Start it with `agent: FILE`, and then `tests:`."
            raise AgentValidationError([root.place(Problem(Code.WRONG_TYPE, detail))])
        nodes = root.entries.get("tests", Node(None)).items
        if not nodes:
            detail = "must list at least one test. Start each with `- name: ...`."
            problems.append(root.place(Problem(Code.MISSING_FIELD, detail, ("tests",))))
        keys = {key: node for key, node in root.entries.items() if key != "tests"}
        file = header = None
        for node in listed(replace(root, value=keys), "", problems):
            try:
                header = Header.model_validate(_fields(node))
                subject = self.subject(self._agent(path, header))
                file = AgentTestFile(path, subject, _context(header.context))
            except AgentValidationError as error:
                problems += (p if p.path else root.place(p) for p in error.problems)
        names = (node.entries.get("name", Node(None)).text for node in nodes)
        twice = repeated((name if isinstance(name, str) else None for name in names), "name")
        problems += (root.place(_under(("tests",), problem)) for problem in twice)
        for index, node in enumerate(nodes):
            try:
                stated = StatedTest.model_validate(_with_output_schema(_fields(node), file))
                if file and header:
                    file.tests.append(_bound(stated, file, header, node, problems))
            except AgentValidationError as error:
                problems += (_under(("tests", index), node.place(p)) for p in error.problems)
        return file

    def _agent(self, path: Path, header: Header) -> LoadedAgent:
        place = beside(path, header.agent)
        if outside := repository_of(path, confine=True).outside(place):
            raise AgentValidationError([replace(outside, keys=("agent",))])
        if not os.path.exists(place):
            detail = f"is {quoted(header.agent)}, and there is no such file."
            raise _fault(Code.UNREADABLE, f"{detail} A path starts at the test file.", "agent")
        files = self.agents(place)
        agents = {loaded.agent.id: loaded for file in files for loaded in file.agents}
        errors = errors_in(problem for file in files for problem in file.problems)
        if errors and header.agent_id not in agents:
            raise AgentValidationError(errors)
        if header.agent_id in agents or (header.agent_id is None and len(agents) == 1):
            return agents[header.agent_id or next(iter(agents))]
        fix = choose_from(header.agent_id or "", list(agents)[:20])
        detail = f"must name one of the {len(agents)} agents in {header.agent}. {fix}"
        raise _fault(Code.INVALID_VALUE, detail, "agent_id")


def _bound(
    stated: StatedTest, file: AgentTestFile, header: Header, node: Node, problems: list[Problem]
) -> AgentTest:
    loaded, context = file.subject.loaded, _context(stated.context, file.context)
    named = list(stated.tool_names())
    tools = tools_for(loaded, header.functions, {name for _, name in named})
    held = {tool.name for tool in tools}
    tools = tuple(tool for tool in tools if stated.tools is None or tool.name in stated.tools)
    offered = [tool.name for tool in tools]
    # That it does not call what its policy withholds is worth keeping as a test.
    withheld = set(NEUTRAL_TOOLS) - held
    faults = [
        _unknown_tool(keys, name, offered)
        for keys, name in named
        if name not in offered and not (name in withheld and {"not_calls", "results"} & set(keys))
    ]
    faults += _unknown_arguments(stated, tools)
    if faults:
        raise AgentValidationError(faults)
    for name in filled(loaded.agent, context).variables:
        detail = f"The variable {name} has no value. Give it one under `context`, in `variables`."
        unfilled = Problem(Code.MISSING_FIELD, detail, severity="warning")
        problems += [] if unfilled in problems else [unfilled]
    rules: tuple[PromptRule, ...] = ()
    fault = None
    try:
        rules = named_rules(stated.rule, file.subject.rules) if stated.rule else ()
    except AgentValidationError as error:
        fault = replace(node.place(_under(("rule",), error.problems[0])), path=str(file.path))
    return AgentTest(stated, file, node.locate(())[0], context, tools, rules, fault)


def _unknown_tool(keys: Keys, name: str, offered: list[str]) -> Problem:
    listing = f"It has {', '.join(offered)}." if offered else "It has none."
    fix = did_you_mean(name, offered, f"{listing} Declare another under `functions`.")
    return Problem(
        Code.UNKNOWN_TOOL,
        f"names {quoted(name)}, a tool that the agent is not offered. {fix}",
        keys,
    )


def _unknown_arguments(stated: StatedTest, tools: Iterable[ChatTool]) -> Iterator[Problem]:
    """A `not_calls` with a misspelt argument or an impossible value could never fail."""
    schemas = {tool.name: tool.parameters for tool in tools}
    for keys, call in stated.expected_calls():
        schema = schemas.get(call.name, {})
        known = listed_properties(schema)
        for name in (*call.arguments, *call.matching):
            if known and name not in known:
                detail = f"names {quoted(name)}, which is no argument of {call.name}."
                yield Problem(Code.INVALID_VALUE, f"{detail} {choose_from(name, known)}", keys)
        for name, wanted in call.arguments.items():
            for fault in pattern_faults(wanted, schema.get("properties", {}).get(name)):
                yield Problem(Code.INVALID_VALUE, f"can never match {name}: {fault}", keys)


def _context(
    own: AgentPromptContext | None, shared: AgentPromptContext | None = None
) -> AgentPromptContext:
    context = shared or AgentPromptContext()
    if own:
        changes = own.to_dict() | {"variables": {**context.variables, **own.variables}}
        context = context.replace(**changes)
    if context.format is RenderFormat.A2A_CARD:
        detail = "is a card, which is no prompt. Use markdown or prose."
        raise _fault(Code.INVALID_VALUE, detail, "context", "format")
    return context


def _fields(node: Node) -> Any:
    if isinstance(node.value, dict):
        return {k: v.data if k in _DATA_KEYS else _fields(v) for k, v in node.entries.items()}
    return list(map(_fields, node.items)) if isinstance(node.value, list) else node.text


def _with_output_schema(fields: Any, file: AgentTestFile | None) -> Any:
    """The test's fields, with the agent's own schema in place of `json_schema: true`."""
    expected = fields.get("expect") if isinstance(fields, dict) else None
    for index, item in enumerate(expected if isinstance(expected, list) else [expected]):
        if isinstance(item, dict) and item.get("json_schema") is True:
            item["json_schema"] = file.subject.loaded.agent.output_schema if file else {}
            if item["json_schema"] is None:
                detail = "is true, and the agent has no output_schema. Write the schema here."
                raise _fault(Code.MISSING_FIELD, detail, "expect", index, "json_schema")
    return fields


def _has_test_keys(path: Path) -> bool:
    try:
        return bool(_TEST_KEY.search(read_text(path)[0]))
    except AgentValidationError:
        return False


def _under(keys: Keys, problem: Problem) -> Problem:
    return replace(problem, keys=(*keys, *problem.keys))


def _fault(code: Code, detail: str, *keys: str | int) -> AgentValidationError:
    return AgentValidationError([Problem(code, detail, keys)])
