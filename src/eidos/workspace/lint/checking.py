"""`check`: every problem of every agent, skill, command and rule file, in one pass."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from eidos.descriptor.vocabulary import Vocabularies, registry_of
from eidos.problems import Code, Problem, codes_named
from eidos.project.documents import document_format, find_documents, read_document
from eidos.project.loading import LoadedAgent, LoadedFile, PathLike, paths_in, read_files
from eidos.syntax.credentials import without_secrets
from eidos.workspace.lint.ignore_comments import Ignore, ignores_among_keys, ignores_in_prompt
from eidos.workspace.lint.inventory import Inventory
from eidos.workspace.lint.live_files import LiveFiles, lies_in
from eidos.workspace.lint.project import Project
from eidos.workspace.lint.prompt import Prompt
from eidos.workspace.lint.registry import lint_rules
from eidos.workspace.lint.rule import MAX_PROMPT
from eidos.workspace.lint.suppression import suppress


def check(
    paths: PathLike | Iterable[PathLike],
    *,
    host: str | None = None,
    vocabularies: Vocabularies = None,
    ignore: Collection[str] = (),
    max_prompt: int = MAX_PROMPT,
    root: PathLike | None = None,
    confine: bool = False,
) -> list[Problem]:
    """The problems of the agents and documents at these paths, file by file and line by line.

    Warnings whose rule or code is in `ignore` are left out. Errors never are. With the `root` of a
    build, the hosts' files and the documents there are checked too, since those are what the hosts
    read. `confine` opens nothing outside the project.
    """
    paths = paths_in(paths)
    live = LiveFiles(None if root is None else Path(root), paths)
    documents = [] if host else _documents(paths, live.root, confine=confine)
    files = _agent_files([*paths, *live.folders], documents, host, confine=confine)
    sources = [file for file in files if not live.take(file)]
    agents = [loaded for file in sources for loaded in file.agents]
    everyone = [loaded for file in files for loaded in file.agents]
    inventories = Inventory.of(
        [*paths, *filter(None, [live.root])], everyone, documents, confine=confine
    )
    has_folders = any(map(os.path.isdir, paths))
    project = Project(agents, live, registry_of(vocabularies), max_prompt, has_folders, inventories)
    rules = lint_rules()

    problems = [problem for file in sources for problem in file.problems]
    ignores: list[Ignore] = []
    for loaded in agents:
        for rule in rules:
            problems += map(loaded.place, rule.check_descriptor(loaded.agent, project.vocabularies))
            problems += rule.check_agent(loaded, project)
    copies = {id(loaded) for loaded in live.copies_of(agents)}
    uncommented: set[str] = set()
    for prompt in _prompts(everyone, documents, project, problems):
        uncommented.update(() if "eidos:" in prompt.file.text else [str(prompt.path)])
        if id(prompt.origin) not in copies:
            problems += (
                problem for rule in rules for problem in rule.check_prompt(prompt, project)
            )
        ignores += ignores_in_prompt(prompt.document) if "eidos:" in prompt.text else ()
    problems += (problem for rule in rules for problem in rule.check_project(project))
    problems += live.problems()

    read = [*(str(file.path) for file in files), *map(str, documents)]
    closed = {problem.path for problem in problems if problem.rule == "outside-project"}
    for path in dict.fromkeys((*read, *(problem.path for problem in problems))):
        ignores += (
            ignores_among_keys(path)
            if path and path not in uncommented and not (path in closed and os.path.islink(path))
            else ()
        )
    not_run = [rule.id for rule in rules if rule.spans_files and not has_folders]
    built = {str(f.path) for f in live.files}
    kept = suppress(problems, dict.fromkeys(ignores), not_run, built, live.traced(agents))
    ignored = {code for name in ignore for code in codes_named(name)}
    kept = [p for p in kept if p.severity == "error" or p.code not in ignored]
    refused = {problem.path for problem in kept if problem.code is Code.BODY_OVER_LIMIT}
    kept = [p for p in kept if not (p.code is Code.LARGE_PROMPT and p.path in refused)]
    return _in_order(kept, read)


def _documents(paths: Sequence[Path], root: Path | None, *, confine: bool) -> list[Path]:
    """The documents at or under the paths. Of several links to one, the file itself is kept."""
    found: list[Path] = []
    is_covered = root is None or lies_in(root, paths)
    for path in paths if is_covered or root is None else (*paths, root):
        if os.path.isdir(path):
            found += find_documents(path, confine=confine)
        elif "\0" not in str(path) and document_format(path):
            found.append(path)
    by_file: dict[str, Path] = {}
    for path in sorted(found, key=os.path.islink):
        by_file.setdefault(os.path.realpath(path), path)
    return list(by_file.values())


def _agent_files(
    paths: Sequence[Path], documents: Sequence[Path], host: str | None, *, confine: bool
) -> list[LoadedFile]:
    """What the paths give as agents. A folder that has documents needs none."""
    taken = set(documents)
    rest = [path for path in paths if path not in taken]
    return [
        file
        for file in read_files(rest, host=host, copies=True, confine=confine)
        if file.path not in taken
        and not (
            [problem.code for problem in file.problems] == [Code.NO_AGENTS]
            and os.path.isdir(file.path)
            and any(lies_in(document, [file.path]) for document in documents)
        )
    ]


def _prompts(
    agents: Iterable[LoadedAgent],
    documents: Iterable[Path],
    project: Project,
    faults: list[Problem],
) -> Iterator[Prompt]:
    """Each prompt in turn, so that only one is held as statements. Notes the documents' faults."""
    yield from map(Prompt, agents)
    for path in documents:
        if outside := project.around(path).link_fault(path):
            faults.append(replace(outside, path=str(path), line=1, column=1))
        if not (outside and outside.severity == "error"):
            document = read_document(path)
            faults += document.problems
            project.documents.append(document.without_text())
            yield Prompt(document)


def _in_order(problems: Iterable[Problem], paths: Sequence[str]) -> list[Problem]:
    """Each problem once, however many agents include its file or files are built from it."""
    order: dict[str | None, int] = {path: index for index, path in enumerate(paths)}
    once: dict[object, Problem] = {}
    for problem in problems:
        once.setdefault((problem.path, problem.line, problem.column, problem.message), problem)
    shown = (replace(p, detail=without_secrets(p.detail)) for p in once.values())
    return sorted(shown, key=lambda p: (order.get(p.path, -1), p.path, p.line or 0, p.column or 0))
