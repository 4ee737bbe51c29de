"""A file that the reader is sent to does not exist.

Links, `@` imports, hooks' scripts, paths below a plugin's or a skill's folder, and paths that a
project's own prompt says to read are looked up. One that the agent is to create, that Git ignores
or that belongs to the user's project is not missing. Case counts, as it does on Linux.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from eidos.hosts.discovery.documents import DocumentKind, LoadedDocument
from eidos.hosts.formats.claude.plugins import plugin_of
from eidos.phrasing import closest, is_slip, quoted
from eidos.problems import Problem
from eidos.syntax.code_spans import backticked
from eidos.syntax.tree import Node
from eidos.workspace.lint.inventory import Inventory
from eidos.workspace.lint.orders import is_hedged, is_meant
from eidos.workspace.lint.project import Project
from eidos.workspace.lint.prompt import Prompt
from eidos.workspace.lint.rule import LintRule, claude_agent

_PATH = r"(?P<path>[\w./-]{1,200}\.[A-Za-z]{1,5}\d?)(?![\w/<{\[$*-]|\.\w)"
_LINK = re.compile(
    r"\]\(<?(?P<path>(?!\w+:|www\.|/)[\w./%-]{1,200}(?:\.[A-Za-z]{1,5}|/))"
    r"(?:#[^)]*)?>?(?: \"[^\"]*\")?\)"
)
_IMPORT = re.compile(r"(?:(?<!\S)@|#file:)(?P<path>[\w./-]{1,200}\.(?:md|txt|json|ya?ml|toml))\b")
_ROOTED = re.compile(rf"\$\{{?CLAUDE_(?P<home>PLUGIN_ROOT|SKILL_DIR|PROJECT_DIR)\}}?\"?/{_PATH}")
_BUNDLED = re.compile(
    rf"(?<![\w/.}}>\]$~-])(?=(?:\./)?(?:references?|scripts|assets|templates)/){_PATH}"
)
_TO_READ = re.compile(
    r"(?i:\b(?:read|see|follow|consult|refer to|load|(?:defined|described|documented) in)):?"
    rf" `(?=[\w.-]+/){_PATH}`"
)
_SCRIPT = re.compile(
    r"(?<![\w/.$}\"-])(?=\./|\.claude/)(?P<path>[\w./-]+\.(?:sh|py|js|mjs|ts|ps1))\b"
)
_STAND_IN = re.compile(
    r"(?i)(?:^|[/_.-])(?:path/to|my|your|foo|bar|example|sample|some|xxx+|nnn+|yyyy|name|file(?:name)?|x)"
    r"\d?(?:$|[/_.-])|\.\.\."
)
# A skill on writing skills names such files without sending its reader to them.
_POINTS = re.compile(
    r"(?i)\b(?:see|read|load|consult|refer|references?|follow|use|run|check|resources|scripts"
    r"|templates|assets|files|bundled|(?:is|are|found|defined|described|documented) in)\b"
)
_IS_MADE = re.compile(
    r"(?i)\b(?:creat|writ|wrote|sav|generat|output|produc|append|updat|add|scaffold|cop[yi]|download"
    r"|exist|present|missing|absent|found|optional|if any|e\.g|such as|for example|like\b)|>"
)


def check(prompt: Prompt, project: Project) -> Iterator[Problem]:
    """Report each path that leads nowhere, once."""
    around = project.around(prompt.path)
    if not around.is_known:
        return
    here = Path(os.path.abspath(prompt.path)).parent
    yield from _in_hooks(prompt, here, around)
    seen = set()
    for pattern, match in _mentions(prompt, here, around):
        if (name := match["path"]) in seen:
            continue
        places = _places(match, here, around)
        if not _is_absent(places, around) or _STAND_IN.search(name):
            seen.add(name)
        elif _is_ours(pattern, name, prompt, here, around) and _is_sent_to(prompt, pattern, match):
            seen.add(name)
            is_local = any(map(around.is_ignored, places[:1] + places[-1:]))
            if not (is_local or _is_made(prompt, name) or _is_shown(prompt, match, places, around)):
                yield prompt.locate(_problem(name, places, around), *match.span("path"))


def _mentions(
    prompt: Prompt, here: Path, around: Inventory
) -> Iterator[tuple[re.Pattern[str], re.Match[str]]]:
    searches = {_LINK: ["]("], _ROOTED: ["claude_"]}
    if isinstance(prompt.origin, LoadedDocument) and prompt.origin.format.has_imports:
        searches[_IMPORT] = ["@"]
    elif prompt.host == "copilot":
        searches[_IMPORT] = ["#file:"]
    if prompt.kind is DocumentKind.SKILL:
        searches[_BUNDLED] = ["reference", "scripts/", "assets/", "templates/"]
    if _is_resident(prompt, here, around):
        searches[_TO_READ] = [" `"]
    for pattern, signs in searches.items():
        yield from ((pattern, match) for match in prompt.search(pattern, *signs))


def _is_resident(prompt: Prompt, here: Path, around: Inventory) -> bool:
    """Whether it is written for this repository, and not to be copied into others."""
    steps = here.relative_to(around.root).parts if here.is_relative_to(around.root) else ("",)
    if prompt.kind is DocumentKind.MEMORY:
        return not steps or steps[0].startswith(".")
    is_descriptor = prompt.agent and not prompt.host and around.repository.settings_path
    return bool(is_descriptor or (steps and steps[0].startswith(".")))


def _places(match: re.Match[str], here: Path, around: Inventory) -> list[Path]:
    """Where a path may lie: from its file's folder, or from any above it."""
    homes = [home for home in (here, *here.parents) if home.is_relative_to(around.root)]
    name = unquote(match["path"])
    match match.groupdict().get("home"):
        case "PLUGIN_ROOT":
            homes = [plugin[1]] if (plugin := plugin_of(here / "_")) else []
        case "SKILL_DIR":
            homes = homes[:1]
        case "PROJECT_DIR":
            homes = [home.parent for home in homes if home.name == ".claude"]
    if name.startswith("../") and match.re is _LINK:
        homes = homes[:1]
    return [Path(os.path.normpath(home / name)) for home in homes]


def _is_absent(places: list[Path], around: Inventory) -> bool:
    """What lies outside the repository is not looked at."""
    inside = [place for place in places if place.is_relative_to(around.root)]
    return inside[:1] == places[:1] != [] and not any(map(around.exists, inside))


def _is_ours(
    pattern: re.Pattern[str], name: str, prompt: Prompt, here: Path, around: Inventory
) -> bool:
    """Whether the path is this repository's to provide, and not the user's project's."""
    first = name.removeprefix("./").partition("/")[0]
    if pattern is _ROOTED:
        return True
    if pattern is _BUNDLED:
        is_bundled = first == "references" or first in around.names_in(here)
        return is_bundled and not _is_anothers(name, prompt, around)
    if pattern is _TO_READ:
        path = Path(os.path.normpath(around.root / name))
        is_in_a_folder = path.parent.is_relative_to(around.root) and around.exists(path.parent)
        beside = around.names_in(path.parent) if is_in_a_folder else ()
        if prompt.kind is DocumentKind.MEMORY and first in around.names_in(around.root):
            return True
        return is_in_a_folder and (first[0] == "." or any(is_slip(path.name, n) for n in beside))
    if _is_resident(prompt, here, around) and (
        pattern is _LINK or prompt.kind is DocumentKind.MEMORY
    ):
        return True
    is_beside = first in around.names_in(here) or first == "references"
    return pattern is _LINK and (
        name.startswith(("./", "../"))
        or is_beside
        or (prompt.kind is DocumentKind.SKILL and first == name and name.endswith(".md"))
    )


def _is_anothers(name: str, prompt: Prompt, around: Inventory) -> bool:
    """Whether a skill that the prompt names has the file."""
    words = set(re.findall(r"[\w-]+", prompt.folded))
    skills = (path for word in words & around.skills.keys() for path in around.skills[word])
    return any(os.path.lexists(path.parent / name) for path in skills)


def _is_sent_to(prompt: Prompt, pattern: re.Pattern[str], match: re.Match[str]) -> bool:
    statement = prompt.statement_at(offset := match.start("path"))
    if statement is None or statement.in_example:
        return False
    if statement.kind == "code":
        is_a_command = re.match(r"[`~]{3,} ?(?:ba|z)?sh", statement.text)
        return pattern is _ROOTED and bool(is_a_command)
    leads = (governor.text for governor in statement.governors[-2:])
    if pattern is _BUNDLED and not any(
        _POINTS.search(re.sub(r"[\w./-]*/[\w./-]*", "", text)) for text in (statement.plain, *leads)
    ):
        return False
    spans = backticked(statement.text) if pattern in (_LINK, _IMPORT) else ()
    if any(start <= offset - statement.start < end for start, end in spans):
        return False
    return (pattern is _LINK or is_meant(statement)) and not is_hedged(statement)


def _is_shown(prompt: Prompt, match: re.Match[str], places: list[Path], around: Inventory) -> bool:
    """Whether it is in code, and its folder is absent too: then the code shows another plugin."""
    statement = prompt.statement_at(match.start("path"))
    return bool(statement and statement.kind == "code" and not around.exists(places[0].parent))


def _is_made(prompt: Prompt, name: str) -> bool:
    """Whether any line that names the file has it made, or allows for its absence."""
    base = name.rstrip("/").rpartition("/")[2]
    before = re.compile(rf"^.*(?={re.escape(base)})", re.MULTILINE)
    lines = (found[0][-120:] for found in prompt.search(before, base.lower()))
    return any(_IS_MADE.search(re.sub(r"\[[^]]*\]?|[\w./-]*$|^\s*>", "", line)) for line in lines)


def _in_hooks(prompt: Prompt, here: Path, around: Inventory) -> Iterator[Problem]:
    waiting = [prompt.header.entries.get("hooks", Node(None))]
    while waiting:
        node = waiting.pop()
        waiting += (*node.items, *node.entries.values())
        command = prompt.file.placed(node.entries.get("command"))
        patterns = (_ROOTED, _SCRIPT) if _is_resident(prompt, here, around) else (_ROOTED,)
        for match in (match for pattern in patterns for match in pattern.finditer(command.text)):
            places = _places(match, here, around)
            if _is_absent(places, around) and not around.is_ignored(places[-1]):
                problem = replace(_problem(match["path"], places, around), replacement=None)
                yield command.place(*match.span("path")).locate(problem)


def _problem(name: str, places: list[Path], around: Inventory) -> Problem:
    detail, base = f"{quoted(name)} does not exist.", places[0].name
    for place in (place for place in places if place.is_relative_to(around.root)):
        alike = around.names_in(place.parent) if around.exists(place.parent) else ()
        stems = [other for other in alike if other.rpartition(".")[2] == base.rpartition(".")[2]]
        cased = [other for other in alike if other.casefold() == base.casefold()]
        retyped = sorted(other for other in alike if Path(other).stem == Path(base).stem)
        if near := next(iter(cased or retyped), None) or closest(base, sorted(stems)):
            meant = near.join(name.rsplit(base, 1))
            problem = RULE.problem(f"{detail} Did you mean {quoted(meant)}?")
            return replace(
                problem, replacement=meant if len(cased) == 1 and meant != name else None
            )
    return RULE.problem(f"{detail} Add the file, or mend the path.")


RULE: LintRule = LintRule(
    id="missing-file",
    explanation=__doc__,
    bad=claude_agent("Follow [the map](../../docs/map.md)."),
    good={"docs/map.md": "The sources are in src.\n"},
    check_prompt=check,
    needs_folder=True,
)
