"""The imports, scripts and parts of plugins that a host will look for in vain."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from eidos.hosts.documents.settings import SETTINGS
from eidos.hosts.tables import values_at
from eidos.phrasing import quoted
from eidos.problems import Code, Problem
from eidos.project.hosting.programs import programs_in
from eidos.project.hosting.views import hosts_in_use
from eidos.workspace.lint.paths.origin import Origin

_FILE = re.compile(r"(.+\.(?:md|mdc|txt|json|ya?ml|toml))\W*")
_SCRIPT = re.compile(
    r"(?:\$\{?(?:\w+_(?P<home>PROJECT_DIR|PLUGIN_ROOT|SKILL_DIR)|workspaceFolder)\}?\"?/"
    r"|(?<!\S)(?=[\w.-]+/))(?P<path>[\w./-]+\.(?:sh|py|[cm]?[jt]s|ps1|rb))(?![\w./])"
)
# A command that looks before it runs, or that runs elsewhere.
_WARY = re.compile(r"(?:\[|\btest) +!? *-[fex] |\bcd |\bdocker |--(?:directory|cwd|prefix)\b")


def dead_in_keys(origin: Origin) -> Iterator[Problem]:
    """Report each part that a manifest lists, and each script of a hook or server, if absent."""
    document, around = origin.document, origin.around
    home = origin.here.parent  # Above `.claude-plugin`.
    for path in document.format.facts.get("paths", ()):
        for keys, name in values_at(document.header.data, path):
            if str(name).startswith("./") and (fix := _absence(home, name, origin)):
                yield document.place(
                    _missing(f"is {quoted(name)}, which does not exist. {fix}", *keys)
                )
    is_local = origin.is_resident or SETTINGS.fullmatch(around.tree.within(document.path) or "")
    for program in programs_in(document):
        if not program.name or _WARY.search(program.command):
            continue
        for script in _SCRIPT.finditer(program.command):
            # What is published starts in its user's project.
            folder = origin.folder_of(script["home"]) if script["home"] or is_local else None
            if folder and (fix := _absence(folder, script["path"], origin)):
                detail = f"The {program.kind} {program.name} runs {script['path']!r}"
                yield program.place.locate(_missing(f"{detail}, which does not exist. {fix}"))


def dead_imports(origin: Origin) -> Iterator[Problem]:
    """Report each import, however deep, that a host in use cannot follow from a document."""
    around = origin.around
    for view in hosts_in_use(around.whole) if "@" in origin.document.text else ():
        for source, name, start in view.loader.dead_imports[around.tree.real(origin.document.path)]:
            if not (file := _FILE.fullmatch(name)):
                continue
            here, meant = Path(around.tree.real(source.path)).parent, around.root / name
            if around.tree.real(here / file[1]) in view.loader.deliveries:
                continue  # It is imported properly too.
            fix = _absence(here, file[1], origin)
            if around.exists(meant):
                fix = f"An import starts at its own file. Write @{os.path.relpath(meant, here)}."
            elif not fix:
                fix = "Put a space before the punctuation, which is taken for part of the name."
            problem = _missing(f"The import {name!r} leads nowhere. {fix}")
            yield source.locate(problem, start, start + len(name))


def _absence(folder: Path, name: str, origin: Origin) -> str | None:
    """Say how to mend a path, if it is missing from the repository and no build makes it."""
    around, path = origin.around, Path(os.path.normpath(folder / name))
    if not around.holds(path) or around.may_exist(path) or around.is_ignored(path):
        return None
    return around.files_in(path.parent).hint(path.name, "Add it, or mend the path.")


def _missing(detail: str, *keys: str | int) -> Problem:
    return Problem(Code.MISSING_FILE, detail, keys, "warning")
