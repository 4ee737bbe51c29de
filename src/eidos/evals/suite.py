"""Cases: from a suite's file, or one for each agent and format."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.context import AgentPromptContext, RenderFormat
from eidos.descriptor.record import Record
from eidos.errors import AgentValidationError, EidosError, EidosWarning
from eidos.evals.case import Case
from eidos.evals.suite_file import Reading, SuiteFile
from eidos.phrasing import quoted
from eidos.problems import Code, Problem, errors_in
from eidos.project.loading import PathLike, read_files

BUILTIN = "builtin"
"""Stands for the shipped suite wherever a path does."""
SHIPPED = Path(__file__).with_name("suite.yaml")


Source = PathLike | Case | AgentDescriptor
Sources = Source | Iterable[Source]
"""Suites, agents' files and folders, `builtin`, cases or descriptors: one, or several."""


def load_cases(
    sources: Sources, *, formats: Sequence[str] = (), host: str | None = None
) -> list[Case]:
    """The cases of suites, and one for each agent and format. `formats` keeps only those."""
    problems: list[Problem] = []
    cases = list(read_cases(sources, formats, Reading(host), problems))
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
    sources: Sources, formats: Sequence[str], reading: Reading, problems: list[Problem]
) -> Iterator[Case]:
    """Each valid case, with an id that no other has. Every fault is added to `problems`."""
    formats = [formats] if isinstance(formats, str) else formats
    wanted = list(dict.fromkeys(AgentPromptContext().with_format(f).format for f in formats))
    if isinstance(sources, str | os.PathLike | Record) or not isinstance(sources, Iterable):
        sources = [sources]
    seen: Counter[str] = Counter()
    for source in sources:
        for case in _cases(source, wanted or list(RenderFormat), reading, problems):
            unique = case
            while seen[unique.id]:
                seen[case.id] += 1
                unique = case.replace(name=f"{case.name or case.agent.id}~{seen[case.id]}")
            seen[unique.id] += 1
            if not wanted or case.format in wanted:
                yield unique


def _cases(
    source: object, formats: list[RenderFormat], reading: Reading, problems: list[Problem]
) -> Iterator[Case]:
    if isinstance(source, Case):
        yield source
    elif isinstance(source, AgentDescriptor):
        yield from (Case(agent=source, format=format) for format in formats)
    elif not isinstance(source, str | os.PathLike):
        raise EidosError(f"{quoted(source)} cannot be evaluated. Give a path, a Case or an agent.")
    elif suite := SuiteFile.at(SHIPPED if source == BUILTIN else Path(source), reading):
        yield from suite.read(problems)
    else:
        for file in read_files([source], host=reading.host, confine=reading.confine):
            is_empty = any(problem.code is Code.NO_AGENTS for problem in file.problems)
            if is_empty and (suites := _suites_in(Path(source), reading)):
                for suite in suites:
                    yield from suite.read(problems)
            else:
                problems += file.problems
                yield from (
                    Case(agent=loaded.agent, format=f) for loaded in file.agents for f in formats
                )


def _suites_in(folder: Path, reading: Reading) -> list["SuiteFile"]:
    found = (SuiteFile.at(path, reading) for path in sorted(folder.glob("[!.]*")))
    return [suite for suite in found if suite]
