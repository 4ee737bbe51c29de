"""A file or folder that the reader is sent to does not exist.

Links, imports, the scripts of hooks and servers, and a plugin's or a skill's own files are looked
up, and so are the paths that a project's own prompts name. One that the agent is to create, that
Git ignores or that belongs to the user's project is not missing. Case counts, as it does on Linux.
"""

import posixpath
from dataclasses import replace
from pathlib import Path

from eidos.phrasing import some_of
from eidos.problems import Problem
from eidos.project.documents import Document
from eidos.project.references.inventory import Inventory
from eidos.project.references.paths import is_personal
from eidos.workspace.lint.paths.hosted import dead_imports, dead_in_keys
from eidos.workspace.lint.paths.linked import dead_links
from eidos.workspace.lint.paths.named import dead_paths
from eidos.workspace.lint.paths.origin import Origin, origin_of
from eidos.workspace.lint.rule import Findings, Rule, claude_agent

_MANY = 8


def check(document: Document, around: Inventory) -> Findings:
    """Report each path that leads nowhere, or the document once if most of its paths do."""
    origin = origin_of(document, around)
    if not (around.is_home_of(document.path) and origin.homes):
        return
    yield from dead_in_keys(origin)
    yield from dead_imports(origin)
    dead = {link["path"]: (link.start("path"), places) for link, places in dead_links(origin)}
    named, live = dead_paths(origin) if origin.is_about_this_project else ({}, len(dead))
    linked = {posixpath.basename(name) for name in dead}
    for name, start in named.items():
        if posixpath.basename(name) not in linked:
            dead[name] = start, origin.places_of(name)
    names = sorted(dead, key=lambda name: dead[name][0])
    problems = {name: _problem(name, dead[name][1], origin) for name in names}
    if len(dead) >= max(_MANY, live + 1) and not any(p.replacement for p in problems.values()):
        some = some_of(list(map(repr, names)), 3)
        detail = f"Most of this document's paths lead nowhere. They are {some}. Rewrite it."
        problems = {names[0]: RULE.problem(detail)}
    for name, problem in problems.items():
        yield document.locate(problem, dead[name][0], dead[name][0] + len(name))


def _problem(name: str, places: list[Path], origin: Origin) -> Problem:
    """Say what became of a path. A change of case, or a rename that git knows, is its fix."""
    around, last = origin.around, places[0].name
    if is_personal(name):
        return RULE.problem(f"{name!r} is on one person's machine. Give a path in the repository.")
    detail = f"{name!r} does not exist."
    if renamed := _new_name(name, places, origin):
        problem = RULE.problem(f"{detail} It was renamed to {renamed!r}.")
        return replace(problem, replacement=renamed)
    for place in places:
        if near := around.exists(place.parent) and around.files_in(place.parent).meant_by(last):
            meant = near.join(name.rsplit(last, 1))
            is_cased = meant != name and meant.casefold() == name.casefold()
            is_alike = not name.endswith("/") or not Path(near).suffix  # A folder is no file.
            if is_alike and near != last and (is_cased or len(around.paths.called(last)) != 1):
                problem = RULE.problem(f"{detail} Did you mean {meant!r}?")
                return replace(problem, replacement=meant if is_cased else None)
    moved = around.paths.called(last) if origin.is_about_this_project else []
    if len(moved) == 1 and not name.endswith("/"):
        return RULE.problem(f"{detail} Did you mean the one at {moved[0]!r}?")
    if origin.is_about_this_project and around.history.gone.ending_in(name):
        return RULE.problem(f"{detail} It was deleted, so mend the path or drop the words.")
    return RULE.problem(f"{detail} Add it, or mend the path.")


def _new_name(name: str, places: list[Path], origin: Origin) -> str | None:
    """Give a renamed file's path, from the same folder as its old one."""
    history, root = origin.around.history, origin.around.root
    for place in places:
        old = origin.around.tree.within(place)
        if new := old and history.new_name(old):
            way = posixpath.relpath((root / new).as_posix(), place.parent.as_posix())
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), way))
            return f"./{path}" if name.startswith("./") else path
    return None


RULE: Rule = Rule(
    id="missing-file",
    explanation=__doc__,
    bad=claude_agent("Follow [the map](../../docs/map.md)."),
    good={"docs/map.md": "The sources are in src.\n"},
    check_references=check,
)
