"""Finds and reads test files. Every fault has its line, and is known before any call."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.record import invalid, refuse
from eidos.descriptor.schemas import call_faults
from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.descriptor.values import repeated
from eidos.descriptor.vocabulary import Vocabularies
from eidos.evals.behaviour.agent_test import AgentTest, AgentTestFile, Header, StatedTest
from eidos.evals.behaviour.rules import AgentUnderTest
from eidos.evals.behaviour.tools import tools_for
from eidos.evals.reading import DataFile, Reader
from eidos.models.chat import ChatTool
from eidos.phrasing import choose_from, did_you_mean, quoted
from eidos.problems import Code, Problem, errors_in
from eidos.project.agent_files import Certainty, read_agent_file
from eidos.project.documents import LoadedAgent
from eidos.project.project import Project
from eidos.project.roots import paths_in, tree_of
from eidos.rendering.variables import filled
from eidos.syntax.data_file import listed
from eidos.syntax.nodes import Node
from eidos.syntax.yaml_writing import write_yaml
from eidos.tree.tree import AnyPath, Tree

UNNAMED = "<tests>"
SUFFIXES = (".test.yaml", ".test.yml")

_NEAR_ENDINGS = (".yaml", ".yml", ".yaml.txt", ".yml.txt", ".json", ".test", ".tests")
_TEST_KEY = r'(?m)^tests[ \t]*:|"tests" *: *\['
_OWN_KEYS = (r'(?m)^agent *: *\S|"agent" *: *"', _TEST_KEY, r'\bexpect"? *:')
_ANY_OWN_KEY = r"(?m)^agent\b|\b(?:expect|turns|draft) *:"
_DATA_KEYS = ("results", "with", "json_schema", "parameters", "times")
"""Under these, 12 is a number. Elsewhere a value is text as it was written, so 1.10 is not 1.1."""


def read_tests(
    paths: AnyPath | Iterable[AnyPath],
    *,
    host: str | None = None,
    vocabularies: Vocabularies = None,
) -> list[AgentTest]:
    """Read the tests in these files and folders, but for drafts: for `pytest.mark.parametrize`."""
    reader = Reader(host=host, vocabularies=vocabularies)
    found = TestFiles(reader).read(paths_in(paths))
    reader.report()
    return [test for file in found for test in file.tests if not test.stated.draft]


class TestFiles:
    """Reads test files. Those of one agent share it. A given `agent` replaces the one they name."""

    def __init__(self, reader: Reader, agent: LoadedAgent | None = None) -> None:
        self._reader, self._agent = reader, agent
        self._subjects: dict[tuple[str, str], AgentUnderTest] = {}

    def at(self, path: Path) -> list[Path]:
        """Find the test files that a path stands for: itself, or those below or beside it."""
        tree = tree_of(path, confine=self._reader.confine)
        if tree.is_folder(path):
            near = Project(tree, [path]).files_under(path, _NEAR_ENDINGS)
        elif (
            path.name.endswith(SUFFIXES)
            or not tree.is_file(path)
            or (
                path.name.endswith(_NEAR_ENDINGS)
                and re.search(_TEST_KEY, tree.text_or_nothing(path))
            )
        ):
            return [path]
        else:
            named = path.parent.glob(glob.escape(path.stem.removesuffix(".agent")) + ".*")
            near = (file for file in named if file.name.lower().endswith(_NEAR_ENDINGS))
        return [file for file in near if _holds_tests(file.name, tree.text_or_nothing(file))]

    def read(self, paths: list[Path]) -> list[AgentTestFile]:
        """Read the files that have no error. The faults of the others go to the reader."""
        found: dict[str, Path] = {}
        for path in paths:
            if not (inside := self.at(path)):
                detail = f"No *.test.yaml was found. `eidos test --init {path}` writes one."
                self._reader.problems.append(Problem(Code.NO_AGENTS, detail, path=str(path)))
            found = {os.path.realpath(file): file for file in inside} | found
        files, named = [], set(map(os.path.realpath, paths))
        for path in sorted(found.values()):
            data = DataFile(path, self._reader)
            if not (path.name.endswith(SUFFIXES) or os.path.realpath(path) in named):
                detail = "This holds tests, which a scan does not run. End its name in .test.yaml."
                data.problems.append(Problem(Code.INVALID_VALUE, detail))
            file = None
            for root in data.roots[:1]:
                with data.at(root):
                    file = self._file(data, root, self._agent)
            for other in data.roots[1:2]:
                detail = "A test file is one document. Move what follows `---` to another file."
                data.problems.append(other.place(Problem(Code.SYNTAX, detail)))
            if data.finish() and file:
                files.append(file)
        return files

    def of_data(self, given: Mapping[str, Any]) -> list[AgentTestFile]:
        """Read a test file's keys from Python, where they may hold functions and a descriptor."""
        keys = dict(given)
        data, agent = DataFile(Path(keys.pop("path", UNNAMED)), self._reader), self._agent
        if isinstance(keys.get("agent"), AgentDescriptor):
            agent = agent or in_memory(keys["agent"])
            del keys["agent"]
        data.problems, file = [], None  # No file need be there.
        with data.at(root := _node(keys)):
            file = self._file(data, root, agent)
        return [file] if data.finish() and file else []

    def subject(self, loaded: LoadedAgent) -> AgentUnderTest:
        """Give the one subject that stands for an agent."""
        key = (os.path.realpath(loaded.path), loaded.agent.fingerprint)
        if key not in self._subjects:
            self._subjects[key] = AgentUnderTest(loaded, self._reader.vocabularies)
            self._reader.problems += loaded.reading_problems()
        return self._subjects[key]

    def _file(self, data: DataFile, root: Node, given: LoadedAgent | None) -> AgentTestFile | None:
        nodes = root.entries.pop("tests", Node(None)).items
        if not (nodes and (given or "agent" in root.entries)):
            detail = "A test file has `agent: FILE`, and then `tests:`, each with `- name: ...`."
            raise invalid(Code.MISSING_FIELD, detail)
        for node in listed(root, "", data.problems):
            header = Header.model_validate(_fields(node))
            agents = [given] if given else data.agents(root, header.agent_id)
            if agents[1:]:
                ids = choose_from("", [loaded.agent.id for loaded in agents[:20]])
                detail = f"must name one of the {len(agents)} agents in {header.agent}. {ids}"
                raise invalid(Code.INVALID_VALUE, detail, "agent_id")
            for loaded in agents:
                file = AgentTestFile(data.path, self.subject(loaded))
                for index, item in enumerate(nodes):
                    with data.at(item, "tests", index):
                        file.tests.append(_bound(item, file, header, data.problems))
                names = (str(item.entries.get("name", item).text) for item in nodes)
                with data.at(Node(nodes), "tests"):
                    refuse(repeated(names, "name"))
                return file
        return None


def _holds_tests(name: str, text: str) -> bool:
    """Tell our test files from other tools', which may be named alike."""
    if name.endswith(SUFFIXES):
        return not re.search(r"(?m)^\w+:", text) or bool(re.search(_ANY_OWN_KEY, text))
    return all(re.search(key, text) for key in _OWN_KEYS)


def _bound(node: Node, file: AgentTestFile, header: Header, problems: list[Problem]) -> AgentTest:
    loaded, context = file.subject.loaded, header.context
    stated = StatedTest.model_validate(_fields(node, loaded.agent.output_schema))
    if own := stated.context:
        changes = own.to_dict() | {"variables": {**context.variables, **own.variables}}
        context = context.replace(**changes)
    rules, why_none = file.subject.named(stated.rule) if stated.rule else ((), "")
    guards = file.subject.guards_for(rules)
    guarded = {
        guard.get("call") or key for guard in guards for key in guard.keys() - {"rule", "with"}
    }
    held = tools_for(loaded, header.functions, {name for _, name in stated.tool_names()} | guarded)
    offered = {name: held[name] for name in held if stated.tools is None or name in stated.tools}
    refuse(_tool_faults(stated, offered, set(NEUTRAL_TOOLS) - held.keys()))
    for name in filled(loaded.agent, context).variables:
        detail = f"The variable {name} has no value. Give it one under `context`, in `variables`."
        problems.append(Problem(Code.MISSING_FIELD, detail, severity="warning"))
    if not (stated.expectations or stated.draft or guarded & offered.keys()):
        detail = "is required. List what must hold, such as `- contains: sorry`."
        raise invalid(Code.MISSING_FIELD, detail, "expect")
    lack = node.place(Problem(Code.INVALID_VALUE, why_none, ("rule",), path=str(file.path)))
    tools = tuple(offered.values())
    return AgentTest(
        stated, file, node.position[0], context, tools, rules, lack if why_none else None
    )


def _tool_faults(
    stated: StatedTest, offered: dict[str, ChatTool], withheld: set[str]
) -> Iterator[Problem]:
    """A `not_calls` with a misspelt name or an impossible value could never fail."""
    for keys, name in stated.tool_names():
        # That it does not call what its policy withholds is worth keeping as a test.
        if name not in offered and not (name in withheld and {"not_calls", "results"} & set(keys)):
            listing = f"It has {', '.join(offered) or 'none'}. Declare another under `functions`."
            detail = f"names {quoted(name)}, a tool that the agent is not offered."
            yield Problem(
                Code.UNKNOWN_TOOL, f"{detail} {did_you_mean(name, offered, listing)}", keys
            )
    for keys, call in stated.expected_calls():
        schema = offered[call.name].parameters if call.name in offered else {}
        pattern: dict[str, Any] = {name: {} for name in call.matching} | dict(call.arguments)
        for fault in call_faults(call.name, schema, pattern):
            yield Problem(Code.INVALID_VALUE, fault, keys)


def _fields(node: Node, output_schema: object = None) -> Any:
    """Give a node's data, with the agent's own schema in place of `json_schema: true`."""
    if isinstance(node.value, list):
        return [_fields(item, output_schema) for item in node.items]
    if not node.entries:
        return node.value if callable(node.value) else node.text
    fields = {
        key: value.data if key in _DATA_KEYS else _fields(value, output_schema)
        for key, value in node.entries.items()
    }
    if fields.get("json_schema") is True:
        if output_schema is None:
            detail = "is true, and the agent has no output_schema. Write the schema here."
            refuse([node.place(Problem(Code.MISSING_FIELD, detail, ("json_schema",)))])
        fields["json_schema"] = output_schema
    return fields


def _node(data: Any) -> Node:
    if isinstance(data, Mapping):
        return Node({key: _node(value) for key, value in data.items()})
    if isinstance(data, list | tuple):
        return Node(list(map(_node, data)))
    return Node(data, spelling=str(data))


def in_memory(agent: AgentDescriptor) -> LoadedAgent:
    """Read a descriptor as if it had a file, which its rules' places then name."""
    path = Path(f"<{agent.id}>.yaml")
    tree = Tree().with_text({path: write_yaml(agent.to_dict())})
    file = read_agent_file(path, Certainty.NAMED, None, None, tree)
    assert file is not None
    refuse(errors_in(file.problems))
    return file.agents[0]
