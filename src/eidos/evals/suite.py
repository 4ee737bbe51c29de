"""Cases: from a suite's file, or one for each agent and format."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext, RenderFormat
from eidos.descriptor.record import Record, invalid, refuse
from eidos.errors import EidosError
from eidos.evals.case import Case
from eidos.evals.reading import DataFile, Reader
from eidos.evals.rubric import Floors
from eidos.hosts.native.format import fields_in
from eidos.phrasing import quoted
from eidos.problems import Code, Problem, errors_in
from eidos.syntax.data_file import listed
from eidos.syntax.files import read_given
from eidos.syntax.nodes import Node
from eidos.tree.tree import AnyPath

BUILTIN = "builtin"
"""Stands for the shipped suite wherever a path does."""
SHIPPED = Path(__file__).with_name("suite.yaml")

_SUITE_KEY = re.compile(r"""(?m)(?:^|[{,-])\s*["']?(?:cases|floors|agent)["']?[ \t]*:""")

Source = AnyPath | Case | AgentDescriptor
Sources = Source | Iterable[Source]
"""Suites, agents' files and folders, `builtin`, cases or descriptors: one, or several."""


def load_cases(
    sources: Sources, *, formats: Sequence[str] = (), host: str | None = None
) -> list[Case]:
    """Read the cases of suites, and one for each agent and format. `formats` keeps only those."""
    return list(read_cases(sources, formats, Reader(host=host)))


def read_cases(sources: Sources, formats: Sequence[str], reader: Reader) -> Iterator[Case]:
    """Give each valid case an id that no other has. Report the faults after the last."""
    formats = [formats] if isinstance(formats, str) else formats
    wanted = dict.fromkeys(AgentPromptContext().with_format(f).format for f in formats)
    if isinstance(sources, str | Record) or not isinstance(sources, Iterable):
        sources = [sources]
    seen: Counter[str] = Counter()
    for source in sources:
        for case in _cases(source, wanted or RenderFormat, reader):
            unique = case
            while seen[unique.id]:
                seen[case.id] += 1
                unique = case.replace(name=f"{case.name or case.agent.id}~{seen[case.id]}")
            seen[unique.id] += 1
            if not wanted or case.format in wanted:
                yield unique
    reader.report()


def _cases(source: object, formats: Iterable[RenderFormat], reader: Reader) -> Iterator[Case]:
    if isinstance(source, Case):
        yield source
    elif isinstance(source, AgentDescriptor):
        yield from (Case(agent=source, format=format) for format in formats)
    elif not isinstance(source, str | os.PathLike):
        raise EidosError(f"{quoted(source)} cannot be evaluated. Give a path, a Case or an agent.")
    elif suites := _suites([SHIPPED if source == BUILTIN else Path(source)], reader):
        yield from _suite_cases(suites)
    else:
        for file in reader.agents(Path(source)):
            is_empty = any(problem.code is Code.NO_AGENTS for problem in file.problems)
            if is_empty and (suites := _suites(sorted(Path(source).glob("[!.]*")), reader)):
                yield from _suite_cases(suites)
                return
            reader.problems += file.problems
            for loaded in file.agents:
                yield from _cases(loaded.agent, formats, reader)


def _suites(paths: list[Path], reader: Reader) -> list[DataFile]:
    """Keep the files that are suites, or that may be and cannot be parsed."""
    data = (
        p for p in paths if p.suffix.lower() in (".yaml", ".yml", ".json") and os.path.isfile(p)
    )
    files = (DataFile(path, reader) for path in data)
    likely = (file for file in files if _SUITE_KEY.search(file.text) or not file.text)
    return [file for file in likely if any(map(_is_suite, file.roots)) or errors_in(file.problems)]


def _is_suite(root: Node) -> bool:
    """True if it has a suite's keys, or cases that lack the key above them or misspell it."""
    items = (item for node in (root, *root.entries.values()) for item in node.items)
    has_cases = "name" not in root.entries and any("agent" in item.entries for item in items)
    return has_cases or "cases" in root.entries or "floors" in root.entries


def _suite_cases(files: list[DataFile]) -> Iterator[Case]:
    for file in files:
        names: set[str] = set()
        for root in [] if errors_in(file.problems) else file.roots:
            floors = root.entries.pop("floors", Node(None))
            with file.at(floors, "floors"):
                shared = Floors.model_validate(floors.text or {}).to_dict()
                nodes = _case_nodes(root, file)[::-1]
                root.entries.clear()
                while nodes:  # Each is let go of once read, as a suite may hold thousands.
                    with file.at(node := nodes.pop()):
                        for case in _stated_cases(node, shared, file):
                            if case.name and case.id in names:
                                detail = f"is {quoted(case.name)}, as is an earlier one. Rename it."
                                raise invalid(Code.DUPLICATE_NAME, detail, "name")
                            names.add(case.id)
                            yield case
        file.finish()


def _case_nodes(root: Node, file: DataFile) -> list[Node]:
    for label in ("name", "description"):
        root.entries.pop(label, None)
    if "cases" not in root.entries:
        detail = "is required. List the cases under it; `eidos eval suite` prints an example."
        refuse([root.place(Problem(Code.MISSING_FIELD, detail, ("cases",)))])
    return listed(root, "cases", file.problems)


def _stated_cases(node: Node, floors: dict[str, Any], file: DataFile) -> Iterator[Case]:
    if not isinstance(fields := node.text, dict):
        raise invalid(Code.WRONG_TYPE, "A case is a mapping. Start it with `agent: ...`.")
    if isinstance(own := fields.get("floors") or {}, dict):
        fields["floors"] = floors | own
    for key in ("original", "prompt"):
        if fields.pop(f"{key}_file", None) is not None:
            if key in fields:
                raise invalid(Code.CONTRADICTION, f"is given, and so is {key}_file.", key)
            fields[key], warnings = read_given(file.named(node, f"{key}_file"))
            file.problems += warnings
    agents: list[Any] = [fields.get("agent")]
    only, name, formats = fields.pop("agent_id", None), fields.get("name"), fields.get("format")
    if isinstance(agents[0], str):
        agents = [loaded.agent for loaded in file.agents(node, only)]
    elif only is not None:
        detail = "chooses among the agents at a path, and `agent` is no path. Remove it."
        raise invalid(Code.CONTRADICTION, detail, "agent_id")
    elif isinstance(agents[0], dict):
        faults: list[Problem] = []
        agents = [fields_in(node.entries["agent"], faults)]
        refuse(faults)
    for agent in agents:
        if name and agents[1:]:
            fields["name"] = f"{name}/{agent.id}"
        for format in formats if isinstance(formats, list) and formats else [formats]:
            yield Case.model_validate(fields | {"agent": agent, "format": format})
