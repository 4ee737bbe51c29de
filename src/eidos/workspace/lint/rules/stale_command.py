"""A command names a script, recipe or target that the project lacks, or another package manager.

The agent runs it, fails, and guesses at another, or writes a second lock file. The commands in a
project's own prompts are set against its `package.json` files, makefiles, justfiles, the tasks of
`pyproject.toml` and its lock files. Nothing is run.
"""

import functools
import re
from fnmatch import fnmatchcase
from pathlib import Path

from eidos.phrasing import closest, did_you_mean
from eidos.project.documents import Document
from eidos.project.references.inventory import Inventory
from eidos.project.references.tasks import LOCK_FILES, RUNNERS, SCRIPTS, TaskRunner
from eidos.workspace.lint.paths.origin import STAND_IN, Origin, origin_of
from eidos.workspace.lint.prose.mentions import is_taken_for_granted
from eidos.workspace.lint.rule import Findings, Rule

_MANAGERS = {manager: files for files in LOCK_FILES for manager in files.values()}
_COMMAND = re.compile(
    r"(?:`|\n|&&)[ \t]*+(?:\$ )?(?:(?:uv|poetry) run (?=poe |task ))?"
    rf"(?P<program>{'|'.join(RUNNERS | _MANAGERS)})"
    r"(?P<options>(?: (?:-r|-s|--silent|(?:--filter|-F|-C|--dir|--prefix|--workspace)[= ]\S+))*+)"
    r"(?P<run> run)? (?P<name>[a-z](?:[:.-]*+\w++)*+)(?![:-]?[*<{/=$\[])(?P<rest>[^`\n#&|]*)"
)
_WORKSPACE = re.compile(r"(?:--filter|-F|--workspace|-w)[= ][\"']?([\w@/.-]+)[\"']?(?: |$)")
_INSTALLS = ("install", "ci", "sync", "add")


def check(document: Document, around: Inventory) -> Findings:
    """Report each stale name once, and each wrong package manager once."""
    origin = origin_of(document, around)
    if not (around.is_home_of(document.path) and origin.is_about_this_project):
        return
    commands = [c for c in document.search(_COMMAND) if not STAND_IN.search(c["name"])]
    known = {c: _known(c, origin) for c in commands if c["program"] in RUNNERS}
    tasks = [c for c in known if _names_a_task(c, known[c])]
    stale = [c for c in tasks if not _is_defined(c["name"], known[c])]
    if not document.is_memory and len(stale) * 3 > len(tasks):
        # A skill from elsewhere lists what projects of its kind can run.
        is_ours = len(tasks) - len(stale) > 2
        stale = [c for c in stale if is_ours or c[0].startswith("`")]
        # Only a name that no other project would have counts, or one that is close to a task's.
        stale = [c for c in stale if re.search("[:_-]", c["name"]) or closest(c["name"], known[c])]
    found = [
        *((command, "name", _no_such_task(command, known[command])) for command in stale),
        *((command, "program", _wrong_manager(command, origin)) for command in commands),
    ]
    seen = set()
    for command, part, detail in found:
        if detail and command[part] not in seen and _is_meant(command, document):
            seen.add(command[part])
            yield document.locate(RULE.problem(detail), *command.span(part))


def _is_meant(command: re.Match[str], document: Document) -> bool:
    start = command.start("program")
    statement = document.prose.statement_at(start)
    if statement is None or not is_taken_for_granted(statement, start):
        return False
    return statement.kind == "code" or "`" in statement.text[: start - statement.start]


def _wrong_manager(command: re.Match[str], origin: Origin) -> str | None:
    program = command["program"]
    is_ordered = command["run"] and program in RUNNERS and origin.document.is_memory
    is_an_install = command["name"] in _INSTALLS and not command["rest"].strip()
    if program not in _MANAGERS or not (is_ordered or is_an_install):
        return None
    files, around = _MANAGERS[program], origin.around
    nearby = ([name for name in files if around.exists(home / name)] for home in origin.homes)
    locks = next(filter(None, nearby), [])
    if not locks or program in map(files.get, locks):
        return None
    manager = files[locks[0]]
    text = origin.document.text
    is_used = any(around.paths.called(name) for name in files if files[name] == program)
    if (is_used and "cd " in text) or command[0].startswith("&&"):
        return None
    is_firm = is_an_install and origin.document.is_memory
    if not is_firm and re.search(rf"(?m)(?:`|^){manager}\b", text):
        return None  # It offers a choice, and either can run a script.
    return f"This runs {program}, but the project's {locks[0]} is {manager}'s. Write {manager}."


def _names_a_task(command: re.Match[str], known: list[str]) -> bool:
    program, name = command["program"], command["name"]
    if "../" in command["options"] or not known:
        return False
    if RUNNERS[program] is not SCRIPTS or (program in ("npm", "pnpm") and command["run"]):
        return True
    # These have commands of their own, and also run files and the dependencies' programs.
    return program != "npm" and (":" in name or _is_defined(name, known))


def _is_defined(name: str, known: list[str]) -> bool:
    return any(fnmatchcase(name.partition("::")[0], task) for task in known)


def _no_such_task(command: re.Match[str], known: list[str]) -> str:
    program, name = command["program"], command["name"]
    fix = did_you_mean(name, known, "Add it, or mend the command.")
    return f"{name!r} is not a {RUNNERS[program].noun} that {program} can run here. {fix}"


def _known(command: re.Match[str], origin: Origin) -> list[str]:
    tasks = _tasks(origin.around, RUNNERS[command["program"]])
    return [task for path in _files(command, origin, list(tasks)) for task in tasks[path]]


def _files(command: re.Match[str], origin: Origin, files: list[Path]) -> list[Path]:
    """Pick the files that may define a command's task. Prose may send it to any folder."""
    if chosen := _WORKSPACE.search(f"{command['options']} {command['rest']}"):
        named = f'"name": "{chosen[1]}"'
        tree = origin.around.tree
        return [path for path in files if named in tree.text_or_nothing(path)] or files
    is_in_a_package = not origin.is_resident and any(path.parent == origin.here for path in files)
    if is_in_a_package and not command["options"] and "cd " not in origin.document.text:
        return [
            path for path in files if path.parent in origin.homes or origin.here in path.parents
        ]
    return files


@functools.lru_cache(maxsize=len(RUNNERS))
def _tasks(around: Inventory, runner: TaskRunner) -> dict[Path, list[str]]:
    paths = (around.root / path for path in around.paths.matching(runner.files))
    return {path: list(runner.read(around.tree.text_or_nothing(path))) for path in paths}


RULE: Rule = Rule(
    id="stale-command",
    explanation=__doc__,
    bad={"AGENTS.md": "Run `make tests` first.\n", "Makefile": "test:\n\tpytest\n"},
    good={"AGENTS.md": "Run `make test` first.\n"},
    check_references=check,
)
