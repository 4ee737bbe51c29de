"""Running every rule over a project."""

import os
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from eidos.problems import Code, Problem, codes_named
from eidos.project.cache import ProjectCache, packed, unpacked
from eidos.project.documents import Document, LoadedAgent, LoadedFile, documents_in
from eidos.project.project import Project
from eidos.project.references.inventory import Inventory
from eidos.project.roots import lies_in
from eidos.syntax.credentials import without_secrets
from eidos.workspace.lint import built_files
from eidos.workspace.lint.ignore_comments import Ignore, ignores_among_keys, ignores_in_prompt
from eidos.workspace.lint.paths.origin import origin_of
from eidos.workspace.lint.registry import lint_rules
from eidos.workspace.lint.suppression import suppress


def findings(
    project: Project, ignore: Collection[str] = (), cache: ProjectCache | None = None
) -> list[Problem]:
    """List a project's problems, file by file and line by line, less the ignored warnings."""
    rules, around = lint_rules(), Inventory(project)
    files = [file for file in project.agent_files if _is_reported(file, project)]
    files += (*project.document_files, *project.configuration_files)
    problems = [problem for file in files for problem in _faults(file, project)]
    for loaded in project.agents:
        for rule in rules:
            problems += map(loaded.place, rule.check_descriptor(loaded.agent, project.vocabularies))
            problems += rule.check_agent(loaded, project)
    copies = set(built_files.copies(project))
    ignores: list[Ignore] = []
    for document, is_a_page in _with_pages(files, around):
        if document not in copies:
            problems += [] if is_a_page else _own_findings(document, cache)
            for rule in rules:
                problems += rule.check_references(document, around)
        if "eidos:" in document.text:
            ignores += ignores_in_prompt(document)
        document.forget_prose()
    for rule in rules:
        problems += rule.check_project(project)
    if project.out:
        problems += project.builds.problems
    ignores += _ignores_among_keys(files, problems, project)
    has_folders = any(map(project.tree.is_folder, project.paths))
    not_run = [rule.id for rule in rules if rule.spans_files and not has_folders]
    built = {str(file.path) for file in project.live_files}
    traced = built_files.traced(project)
    kept = suppress(problems, dict.fromkeys(ignores), not_run, built, traced)
    failures = {traced.get(problem, problem) for file in files for problem in file.failures}
    kept = [replace(p, severity="error") if p in failures else p for p in kept]
    return _in_order(_graded(kept, files, ignore), files)


def _with_pages(files: list[LoadedFile], around: Inventory) -> Iterator[tuple[Document, bool]]:
    """Give each document, and the pages of the project's own skills, whose references count too."""
    for document in documents_in(files):
        yield document, False
        if document.is_skill and origin_of(document, around).is_resident:
            yield from ((page, True) for page in around.project.pages_of(document))


def _own_findings(document: Document, cache: ProjectCache | None) -> list[Problem]:
    """Run the rules that need only the document, unless their findings are cached."""
    if cache:
        name = f"{document.path}:{document.header.position}"
        texts = (piece.file.text for piece in document.body.pieces if piece.file)
        facts = (repr(document.format.host), document.format.product, document.kind, os.getcwd())
        derived = repr(document.agent.hosts) if isinstance(document, LoadedAgent) else ""
        document.results = cache.results_of(name, document.file.text, *texts, *facts, derived)
    if "findings" not in document.results:
        found = (problem for rule in lint_rules() for problem in rule.check_document(document))
        document.results["findings"] = packed(list(map(_without_secrets, found)))
    return unpacked(document.results["findings"])


def _is_reported(file: LoadedFile, project: Project) -> bool:
    """Tell whether a file's result counts. A folder that has documents needs no agents."""
    if [problem.code for problem in file.problems] == [Code.NO_AGENTS]:
        others = (*project.document_files, *project.configuration_files)
        has_documents = any(lies_in(other.path, file.path) for other in others)
        return not (has_documents and project.tree.is_folder(file.path))
    return True


def _faults(file: LoadedFile, project: Project) -> Iterable[Problem]:
    is_live = file.agents and project.is_live(file)
    return built_files.faults(file, project) if is_live else file.problems


def _ignores_among_keys(
    files: list[LoadedFile], problems: list[Problem], project: Project
) -> Iterator[Ignore]:
    texts = {str(found.path): found.file.text for found in documents_in(files)}
    paths = (*(str(file.path) for file in files), *(problem.path for problem in problems))
    for path in filter(None, dict.fromkeys(paths)):
        yield from ignores_among_keys(path, texts.get(path) or project.tree.text_or_nothing(path))


def _graded(
    problems: list[Problem], files: list[LoadedFile], ignore: Collection[str]
) -> Iterator[Problem]:
    """Drop the warnings that are ignored, and let only a file that is surely ours fail a run."""
    ignored = {code for name in ignore for code in codes_named(name)}
    doubtful = {str(file.path) for file in files if not file.is_ours}
    refused = {p.path for p in problems if p.code is Code.BODY_OVER_LIMIT and p.code not in ignored}
    for problem in problems:
        if problem.path in doubtful:
            problem = replace(problem, severity="warning")
        is_said_already = problem.code is Code.LARGE_PROMPT and problem.path in refused
        if problem.severity == "error" or not (problem.code in ignored or is_said_already):
            yield problem


def _in_order(problems: Iterable[Problem], files: list[LoadedFile]) -> list[Problem]:
    """Give each problem once, however many agents include its file or files are built from it."""
    order: dict[str | None, int] = {str(file.path): index for index, file in enumerate(files)}
    once: dict[object, Problem] = {}
    for problem in problems:
        once.setdefault((problem.path, problem.line, problem.column, problem.message), problem)
    shown = map(_without_secrets, once.values())
    return sorted(shown, key=lambda p: (order.get(p.path, -1), p.path, p.line or 0, p.column or 0))


def _without_secrets(problem: Problem) -> Problem:
    if problem.replacement and without_secrets(problem.replacement) != problem.replacement:
        problem = replace(problem, replacement=None)
    detail = without_secrets(problem.detail)
    return problem if detail == problem.detail else replace(problem, detail=detail)
