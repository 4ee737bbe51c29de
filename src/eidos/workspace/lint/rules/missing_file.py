"""A file that the reader is sent to does not exist.

Links, `@` imports, hooks' scripts, paths below a plugin's or a skill's folder, and paths that a
project's own prompt says to read or run are looked up. One that the agent is to create, that Git
ignores or that belongs to the user's project is not missing. Case counts, as it does on Linux.
"""

import functools
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from eidos.hosts.claude.plugins import plugin_of
from eidos.hosts.documents.format import DocumentKind
from eidos.phrasing import quoted
from eidos.problems import Problem
from eidos.project.documents import Document, LoadedAgent
from eidos.project.inventory import Inventory
from eidos.syntax.code_spans import backticked
from eidos.syntax.credentials import secrets_in
from eidos.syntax.nodes import Node
from eidos.workspace.lint.prose.hedges import is_hedged, is_meant
from eidos.workspace.lint.prose.made_files import ANY_PATH, made_files
from eidos.workspace.lint.rule import Rule, claude_agent

_PATH = r"(?P<path>[\w./-]{1,200}\.[A-Za-z]{1,10}\d?)(?![\w/<{\[$*-]|\.\w)"
_LINK = re.compile(
    r"\]\(<?(?:mdc:)?(?P<path>(?!\w+:|www\.|/)[\w./%-]{1,200}(?:\.[A-Za-z]{1,5}|/))"
    r"(?:#[^)]{0,200})?>?(?: \"[^\"]{0,200}\")?\)"
)
_IMPORTED = r"(?P<path>[\w./-]{1,200}\.(?:md|txt|json|ya?ml|toml))\b"
_IMPORT = re.compile(rf"@(?<!\S@){_IMPORTED}")
_FILE_IMPORT = re.compile(rf"#file:{_IMPORTED}")
_ROOTED = re.compile(rf"\$\{{?CLAUDE_(?P<home>PLUGIN_ROOT|SKILL_DIR|PROJECT_DIR)\}}?\"?/{_PATH}")
_BUNDLED = re.compile(
    rf"(?<![\w/.}}>\]$~-])(?=(?:\./)?(?:references?|scripts|assets|templates)/){_PATH}"
)
_TO_READ = re.compile(
    r"(?i:\b(?:(?:read|see|follow|consult|refer to|load|check|use|apply|obey|against"
    r"|(?:according|adhere|conform) to|comply with)"
    r"(?: the(?: [\w-]+){1,3} (?:in|at|from))?|(?:defined|described|documented|is|are|lives?) in"
    r"|run|execute)):?"
    rf" \**`?(?:(?:bash|sh|python3?|node) )?(?=[\w.-]+/){_PATH}"
)
# The map of a project: "- `src/db.ts`: the queries", or a table's row.
_MAPPED = re.compile(
    rf"(?m)^[ \t]*+[-*+|] \**`(?=[\w.-]+/){_PATH}`\**(?=:| [-\u2013\u2014|(]| [a-z]+s\b)"
)
# "Use docs/plan.md to track it" may start the file, and so may a stage named after the path.
_MAY_START_IT = re.compile(r"(?i)(?:use|check|lives? in):? \W*[\w.-]+/")
_MADE_BY = re.compile(r"(?i)[^.\n]{0,60}\b(?:creat|produce|generate|writes|written)")
_SCRIPT = re.compile(
    r"(?<![\w/.$}\"-])(?=\./|\.claude/)(?P<path>[\w./-]+\.(?:sh|py|js|mjs|ts|ps1))\b"
)
_STAND_IN = re.compile(
    r"(?i)(?:^|[/_.-])(?:path/to|my|your|foo|bar|example|sample|some|xxx+|nnn+|yyyy|name"
    r"|file(?:name)?|x|local)\d?(?:$|[/_.-])|\.\.\."
)
# A skill on writing skills names such files without sending its reader to them.
_POINTS = re.compile(
    r"(?i)\b(?:see|read|load|consult|refer|follow|use|run|check|(?:is|are|found|\w+ed) in)\b|^\W*$"
    r"|^\W*[-\u2013\u2014:] "
)
_LISTS_FILES = re.compile(r"(?i)\b(?:references?|resources|scripts|templates|assets|files)\b")


def check(document: Document, around: Inventory) -> Iterator[Problem]:
    """Report each path that leads nowhere, once."""
    if around.is_home_of(document.path):
        path = (
            around.project.builds.read_at(document)
            if isinstance(document, LoadedAgent)
            else document.path
        )
        paths = _Paths(document, around, Path(os.path.abspath(path)).parent)
        yield from paths.missing_in_hooks()
        yield from paths.missing_in_text()


@functools.lru_cache(maxsize=1)
def _made_anywhere(around: Inventory) -> set[str]:
    """Name the files that one of the repository's prompts has made, for another to read."""
    return {name for document in around.whole.documents for name in _made_by(document)}


def _made_by(document: Document) -> set[str]:
    if "made" not in document.results:
        document.results["made"] = {n for n in made_files(document.text) if not secrets_in(n)}
    made: set[str] = document.results["made"]
    return made


@dataclass(frozen=True)
class _Paths:
    """The paths that one prompt names."""

    document: Document
    around: Inventory
    here: Path
    """The folder in which a host finds the prompt."""

    def missing_in_text(self) -> Iterator[Problem]:
        seen = set()
        for match in self._mentions():
            if (name := match["path"]) in seen:
                continue
            places = self._places(match)
            if not self._is_absent(places) or _STAND_IN.search(name):
                seen.add(name)
            elif self._is_ours(match) and self._is_sent_to(match, places[0]):
                seen.add(name)
                is_local = any(map(self.around.is_ignored, {places[0], places[-1]}))
                if not (is_local or Path(name).name in _made_by(self.document)):
                    yield self.document.locate(self._problem(name, places), *match.span("path"))

    def missing_in_hooks(self) -> Iterator[Problem]:
        hooks = self.document.header.entries.get("hooks")
        waiting: list[Node] = [hooks] if hooks else []
        while waiting:
            node = waiting.pop()
            waiting += (*node.items, *node.entries.values())
            command = self.document.file.placed(node.entries.get("command"))
            patterns = (_ROOTED, _SCRIPT) if self._is_resident else (_ROOTED,)
            for match in (found for each in patterns for found in each.finditer(command.text)):
                places = self._places(match)
                if self._is_absent(places) and not self.around.is_ignored(places[-1]):
                    problem = replace(self._problem(match["path"], places), replacement=None)
                    yield command.place(*match.span("path")).locate(problem)

    def _mentions(self) -> Iterator[re.Match[str]]:
        document, patterns = self.document, [_LINK, _ROOTED]
        if document.format.has_imports:
            patterns.append(_IMPORT)
        elif document.coding_host == "copilot":
            patterns.append(_FILE_IMPORT)
        if document.kind is DocumentKind.SKILL:
            patterns.append(_BUNDLED)
        if self._is_resident or document.kind is DocumentKind.MEMORY:
            patterns.append(_TO_READ)
        if document.kind is DocumentKind.MEMORY:
            patterns.append(_MAPPED)
        for pattern in patterns:
            yield from document.search(pattern)

    @cached_property
    def _homes(self) -> list[Path]:
        """The prompt's folder and those above it, within the repository."""
        depth = len(self.here.parts) - len(self.around.root.parts)
        is_within = self.here.is_relative_to(self.around.root)
        return [self.here, *self.here.parents][: depth + 1] if is_within else []

    @cached_property
    def _is_resident(self) -> bool:
        """Whether it is written for this repository, and not to be copied into others."""
        document, homes = self.document, self._homes
        if len(homes) == 1 and document.kind is DocumentKind.MEMORY:
            return True
        is_unbuilt = self.here == Path(os.path.abspath(document.path)).parent
        if isinstance(document, LoadedAgent) and not document.coding_host and is_unbuilt:
            return bool(self.around.project.settings_at(self.here))
        return len(homes) > 1 and homes[-2].name.startswith(".")

    @cached_property
    def _plugin_homes(self) -> list[Path]:
        return [plugin[1]] if (plugin := plugin_of(self.here / "_", self.around.tree)) else []

    def _places(self, match: re.Match[str]) -> list[Path]:
        """Where a path may lie: from its file's folder, or from any above it."""
        homes, name = self._homes, unquote(match["path"])
        match match.groupdict().get("home"):
            case "PLUGIN_ROOT":
                homes = self._plugin_homes
            case "SKILL_DIR":
                homes = homes[:1]
            case "PROJECT_DIR":
                homes = [home.parent for home in homes if home.name == ".claude"]
        if name.startswith("../") and match.re is _LINK:
            homes = homes[:1]
        return [Path(os.path.normpath(home / name)) for home in homes]

    def _is_absent(self, places: list[Path]) -> bool:
        """What lies outside the repository is not looked at."""
        is_inside = bool(places) and places[0].is_relative_to(self.around.root)
        return is_inside and not any(map(self.around.may_exist, places))

    def _is_ours(self, match: re.Match[str]) -> bool:
        """Whether the path is this repository's to provide, and not the user's project's."""
        around, kind, name = self.around, self.document.kind, match["path"]
        first = name.removeprefix("./").partition("/")[0]
        is_beside = first == "references" or first in around.files_in(self.here).names
        if match.re is _ROOTED or (match[0].startswith("#file:../") and self._is_resident):
            return True
        if match.re is _BUNDLED:
            others = (skill.parent / name for skill in self._named_skills)
            return is_beside and not any(map(around.tree.kind, others))
        is_an_import = (
            match.re in (_IMPORT, _FILE_IMPORT)
            and kind is not DocumentKind.MEMORY
            and self._is_resident
        )
        if match.re in (_TO_READ, _MAPPED) or is_an_import:
            is_doubtful = _MAY_START_IT.match(match[0]) or _MADE_BY.match(match.string, match.end())
            return self._is_of_this_project(name, only_slips=bool(is_doubtful))
        if self._is_resident and (match.re is _LINK or kind is DocumentKind.MEMORY):
            return True
        is_a_page = kind is DocumentKind.SKILL and first == name and name.endswith(".md")
        return match.re is _LINK and (name.startswith(("./", "../")) or is_beside or is_a_page)

    def _is_of_this_project(self, name: str, *, only_slips: bool) -> bool:
        """Whether a path that the prompt says to read or run was once here, or is misspelt."""
        around, first = self.around, name.removeprefix("./").partition("/")[0]
        home = around.root if self._is_resident else self.here  # A package has its own AGENTS.md.
        path = Path(os.path.normpath(home / name))
        has_folder = around.exists(path.parent)
        if has_folder and around.files_in(path.parent).slip_for(path.name):
            is_ours = True
        elif only_slips:
            is_ours = False
        elif self.document.kind is DocumentKind.MEMORY:
            is_ours = first in around.files_in(home).names
        else:
            is_ours = has_folder and (first.startswith(".") or path.suffix in (".md", ".sh"))
        if not is_ours or path.name in _made_anywhere(around):
            return False
        # In a repository of several packages, a path may start at one of them.
        return not any(other.endswith(f"/{name}") for other in around.files.get(path.name, ()))

    def _is_sent_to(self, match: re.Match[str], place: Path) -> bool:
        statement = self.document.prose.statement_at(offset := match.start("path"))
        if statement is None or statement.in_example:
            return False
        if statement.kind == "code":  # Without its folder, it is some other plugin's file.
            is_own = match.re is _ROOTED or (match.re is _BUNDLED and self._is_misspelt(place))
            is_a_command = is_own and re.match(r"[`~]+ ?(?:ba|z)?sh", statement.text)
            return bool(is_a_command) and self.around.exists(place.parent)
        start = offset - statement.start
        near = statement.text[max(start - 300, 0) : start + 300]
        if match.re is _BUNDLED:
            leads = (ANY_PATH.sub("", lead.text[:300]) for lead in statement.governors[-2:])
            if not (_POINTS.search(ANY_PATH.sub("", near)) or any(map(_LISTS_FILES.search, leads))):
                return False
        spans = backticked(near) if match.re in (_LINK, _IMPORT, _FILE_IMPORT) else ()
        if any(first <= min(start, 300) < last for first, last in spans):
            return False
        return (match.re is _LINK or is_meant(statement)) and not is_hedged(statement)

    def _is_misspelt(self, place: Path) -> bool:
        return bool(self.around.files_in(place.parent).meant_by(place.name))

    @cached_property
    def _named_skills(self) -> list[Path]:
        skills = self.around.skills
        words = set(re.findall(r"[\w-]+", self.document.text.lower()))
        return [skill.path for word in words for skill in skills.get(word, ())]

    def _problem(self, name: str, places: list[Path]) -> Problem:
        detail, base = f"{quoted(name)} does not exist.", places[0].name
        for place in places:
            is_there = self.around.exists(place.parent)
            if near := is_there and self.around.files_in(place.parent).meant_by(base):
                meant = near.join(name.rsplit(base, 1))
                problem = RULE.problem(f"{detail} Did you mean {quoted(meant)}?")
                is_cased = meant != name and meant.casefold() == name.casefold()
                return replace(problem, replacement=meant if is_cased else None)
        moved = self.around.files.get(base, []) if self._is_resident else []
        if len(moved) == 1:
            return RULE.problem(f"{detail} Did you mean the one at {quoted(moved[0])}?")
        return RULE.problem(f"{detail} Add the file, or mend the path.")


RULE: Rule = Rule(
    id="missing-file",
    explanation=__doc__,
    bad=claude_agent("Follow [the map](../../docs/map.md)."),
    good={"docs/map.md": "The sources are in src.\n"},
    check_references=check,
)
