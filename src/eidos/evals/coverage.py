"""`coverage`: a project's rules, each with its place, its hosts, its guards and its tests."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from eidos.evals.behaviour.reading import TestFiles
from eidos.evals.reading import Reader
from eidos.hosts.documents.format import DocumentKind
from eidos.json_data import JsonResult
from eidos.problems import Code, Problem, errors_in
from eidos.project.documents import documents_in
from eidos.project.hosting.views import hosts_in_use
from eidos.project.project import Project
from eidos.project.references.inventory import Inventory
from eidos.project.roots import from_here, paths_in, trees_at
from eidos.prose.reader import Force
from eidos.prose.statements import Statement, rules_among
from eidos.tree.tree import AnyPath
from eidos.workspace.guarding import guards_of


class CoveredRule(JsonResult):
    """One rule, however many agents include its file."""

    path: str
    line: int
    end_line: int
    text: str
    force: Force | None
    safeguard: bool
    reaches: tuple[str, ...]
    """The hosts in use that load it, for their main agent or for the agent whose rule it is."""
    guards: tuple[str, ...]
    """The places of its guards, and of the denials in the hosts' own settings."""
    tests: tuple[str, ...]
    """The places of the tests that name it. A draft is no test."""


@dataclass(frozen=True)
class Coverage:
    """The rules, safeguards first, and what kept any from being read."""

    rules: list[CoveredRule]
    problems: list[Problem]


def rule_coverage(
    paths: AnyPath | Iterable[AnyPath] = ".", *, host: str | None = None, confine: bool = True
) -> Coverage:
    """List the rules of the agents and documents at these paths."""
    reader = Reader(host=host, confine=confine)
    rules: list[CoveredRule] = []
    for tree, own in trees_at(paths_in(paths), confine=confine):
        rules += _rules_of(Project(tree, own, host=host), reader)
    rules.sort(key=lambda rule: not rule.safeguard)
    return Coverage(rules, list(dict.fromkeys(reader.problems)))


def _rules_of(project: Project, reader: Reader) -> Iterable[CoveredRule]:
    for file in (*project.agent_files, *project.document_files):
        problems = errors_in(file.problems)
        reader.problems += (p for p in problems if p.code is not Code.NO_AGENTS)
    documents = documents_in((*project.document_files, *project.configuration_files))
    tests, rules = _tests_of(project, reader), dict[object, CoveredRule]()
    whole = Inventory(project).whole
    views = hosts_in_use(whole)
    for document in (*project.agents, *documents):
        reader.problems += document.reading_problems()
        for statement in rules_among(document.statements):
            place, key = statement.place, _key_of(statement)
            hosts = {view.name for view in views if view.reaches(document, place.line or 1)}
            if document.kind is DocumentKind.SETTINGS:  # Codex's `developer_instructions`.
                hosts.add(str(document.format.host))
            hosts.update(rules[key].reaches if key in rules else ())
            rules[key] = CoveredRule(
                path=place.path or str(document.path),
                line=place.line or 1,
                end_line=place.end_line or 1,
                text=statement.shown(statement.firm_lead),
                force=statement.force,
                safeguard=statement.is_safeguard,
                reaches=tuple(sorted(hosts)),
                tests=tuple(tests.get(key, ())),
                guards=tuple(dict.fromkeys(guards_of(statement, document, whole, views))),
            )
        document.forget_prose()
    return rules.values()


def _tests_of(project: Project, reader: Reader) -> dict[object, list[str]]:
    """Map each rule to the places of its tests, wherever in the project they lie."""
    own = replace(reader)
    found, places = TestFiles(own), defaultdict(list)
    for file in found.read(found.at(from_here(project.tree.root))):
        for test in (test for test in file.tests if not test.stated.draft):
            for statement in (rule.statement for rule in test.rules if rule.statement):
                places[_key_of(statement)].append(f"{file.path}:{test.line}")
    reader.problems += (replace(p, severity="warning") for p in errors_in(own.problems))
    return dict(places)


def _key_of(statement: Statement) -> object:
    path, line, column = statement.place[:3]
    return os.path.realpath(path or ""), line, column
