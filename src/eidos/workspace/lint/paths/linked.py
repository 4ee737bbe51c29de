"""The paths that a prompt links to, imports, or names below a plugin's or a skill's folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from eidos.syntax.code_spans import backticked
from eidos.workspace.lint.paths.made_files import ANY_PATH, made_by
from eidos.workspace.lint.paths.origin import STAND_IN, Origin
from eidos.workspace.lint.prose.hedges import is_hedged, is_meant
from eidos.workspace.lint.prose.mentions import Naming

_PATH = r"(?P<path>[\w./-]{1,200}\.[A-Za-z]{1,10}\d?)(?![\w/<{\[$*-]|\.\w)"
_LINK = re.compile(
    r"\]\(<?(?:mdc:)?(?P<path>(?!\w+:|www\.|/)[\w./%-]{1,200}(?:\.[A-Za-z]{1,5}|/))"
    r"(?:#[^)]{0,200})?>?(?: \"[^\"]{0,200}\")?\)"
)
_IMPORTED = r"(?P<path>[\w./-]{1,200}\.(?:md|txt|json|ya?ml|toml))\b"
_IMPORT = re.compile(rf"@(?<!\S@){_IMPORTED}")
_FILE_IMPORT = re.compile(rf"#file:{_IMPORTED}")
_ROOTED = re.compile(rf"\$\{{?CLAUDE_(?P<home>PLUGIN_ROOT|SKILL_DIR|PROJECT_DIR)\}}?\"?/{_PATH}")
_BUNDLED = Naming(
    rf"(?<![\w/.}}>\]$~-])(?=(?:\./)?(?:references?|scripts|assets|templates)/)(?={_PATH})[./]*+\w+",
    r"/(?:(?<=reference/)|(?<=references/)|(?<=scripts/)|(?<=assets/)|(?<=templates/))[\w./-]*+",
)
# A skill on writing skills names such files without sending its reader to them.
_POINTS = re.compile(
    r"(?i)\b(?:see|read|load|consult|refer|follow|use|run|check|(?:is|are|found|\w+ed) in)\b|^\W*$"
    r"|^\W*[-\u2013\u2014:] "
)
_LISTS_FILES = re.compile(r"(?i)\b(?:references?|resources|scripts|templates|assets|files)\b")


def dead_links(origin: Origin) -> Iterator[tuple[re.Match[str], list[Path]]]:
    """List each such path that leads nowhere, once, with the places where it might have lain."""
    around, seen = origin.around, set()
    for match in _mentions(origin):
        if (name := match["path"]) in seen:
            continue
        places = _places(match, origin)
        is_inside = places and around.holds(places[0])
        if not is_inside or any(map(around.may_exist, places)) or STAND_IN.search(name):
            seen.add(name)
        elif _is_ours(match, origin) and _is_sent_to(match, places[0], origin):
            seen.add(name)
            is_local = any(map(around.is_ignored, {places[0], places[-1]}))
            if not (is_local or made_by(origin.document)(Path(name).name)):
                yield match, places


def _mentions(origin: Origin) -> Iterator[re.Match[str]]:
    document, patterns = origin.document, [_LINK, _ROOTED]
    if document.format.has_imports and not document.is_memory:
        patterns.append(_IMPORT)
    elif document.coding_host == "copilot":
        patterns.append(_FILE_IMPORT)
    for pattern in patterns:
        yield from document.search(pattern)
    if document.is_skill:
        yield from _BUNDLED.find(document)


def _places(match: re.Match[str], origin: Origin) -> list[Path]:
    name = unquote(match["path"])
    if match.re is _ROOTED:
        folder = origin.folder_of(match["home"])
        return [Path(os.path.normpath(folder / name))] if folder else []
    is_from_here = name.startswith("../") and match.re is _LINK
    return origin.places_of(name)[: 1 if is_from_here else None]


def _is_ours(match: re.Match[str], origin: Origin) -> bool:
    """Tell whether the path is this repository's to provide, and not the user's project's."""
    around, document, name = origin.around, origin.document, match["path"]
    first = name.removeprefix("./").partition("/")[0]
    is_beside = first == "references" or first in around.files_in(origin.here).names
    if match.re is _ROOTED:
        return True
    if match.re is _BUNDLED.whole:
        return is_beside and not _is_another_skills(name, origin)
    if origin.is_resident and (match.re is _LINK or document.is_memory):
        return True
    if match.re is not _LINK:
        return origin.is_resident and around.has_path(first, origin.homes) and "/" in name
    is_a_page = document.is_skill and first == name and name.endswith(".md")
    return name.startswith(("./", "../")) or is_beside or is_a_page


def _is_another_skills(name: str, origin: Origin) -> bool:
    words = set(re.findall(r"[\w-]+", origin.document.text.lower()))
    named = (skill for word in words for skill in origin.around.skills.get(word, ()))
    return any(origin.around.tree.kind(skill.path.parent / name) for skill in named)


def _is_sent_to(match: re.Match[str], place: Path, origin: Origin) -> bool:
    statement = origin.document.prose.statement_at(offset := match.start("path"))
    if statement is None or statement.in_example:
        return False
    if statement.kind == "code":  # Without its folder, it is some other plugin's file.
        is_misspelt = origin.around.files_in(place.parent).meant_by(place.name)
        is_own = match.re is _ROOTED or (match.re is _BUNDLED.whole and is_misspelt)
        is_a_command = is_own and re.match(r"[`~]+ ?(?:ba|z)?sh", statement.text)
        return bool(is_a_command) and origin.around.exists(place.parent)
    start = offset - statement.start
    near = statement.text[max(start - 300, 0) : start + 300]
    if match.re is _BUNDLED.whole:
        leads = (ANY_PATH.sub("", lead.text[:300]) for lead in statement.governors[-2:])
        if not (_POINTS.search(ANY_PATH.sub("", near)) or any(map(_LISTS_FILES.search, leads))):
            return False
    spans = backticked(near) if match.re in (_LINK, _IMPORT, _FILE_IMPORT) else ()
    if any(first <= min(start, 300) < last for first, last in spans):
        return False
    return (match.re is _LINK or is_meant(statement)) and not is_hedged(statement)
