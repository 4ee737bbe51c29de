"""The scripts, targets and recipes that a repository defines, read from their files."""

import json
import re
import tomllib
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

_TARGETS = re.compile(r"(?m)^([^\s:=#][^:=#\n]*)::?(?![:=])")
_RECIPE = re.compile(r"(?m)^(?:alias +|mod\?? +|@)?([\w-]+)(?:[^\n:]*:|$| +[\"'])")


class TaskRunner(NamedTuple):
    """A program that runs a project's tasks by name."""

    noun: str
    files: str
    """A pattern for the names of the files that define them."""
    read: Callable[[str], Iterable[str]]
    """Gives the names in one file. A `*` in one stands for any text."""


def _keys(parse: Callable[[str], Any], path: str, text: str) -> Iterable[str]:
    try:
        data = parse(text)
        for key in path.split("."):
            data = data[key]
        return list(map(str, data))
    except (ValueError, RecursionError):
        return ["*"]
    except (TypeError, KeyError):
        return []


def _targets(text: str) -> Iterable[str]:
    lines = _TARGETS.findall(text.replace("\\\n", " "))
    return re.sub(r"%|\$[({][^)}]*[)}]+", "*", " ".join(lines)).split()


def _recipes(text: str) -> Iterable[str]:
    is_open = re.search(r"(?m)^import\b(?!.*(?:\.just|justfile)['\"])", text)  # A file not read.
    return ["*"] if is_open else _RECIPE.findall(text)


SCRIPTS = TaskRunner("script", r"package\.json", partial(_keys, json.loads, "scripts"))
RUNNERS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun"), SCRIPTS),
    "make": TaskRunner("target", r"(?i:(?:gnu)?makefile)(?:\..+)?|.+\.(?:mk|make)", _targets),
    "just": TaskRunner("recipe", r"(?i:(?:.*\.)?justfile)|.+\.just", _recipes),
    "poe": TaskRunner("task", r"pyproject\.toml", partial(_keys, tomllib.loads, "tool.poe.tasks")),
    "task": TaskRunner(
        "task", r"pyproject\.toml", partial(_keys, tomllib.loads, "tool.taskipy.tasks")
    ),
}

LOCK_FILES = (
    {
        "package-lock.json": "npm",
        "pnpm-lock.yaml": "pnpm",
        "yarn.lock": "yarn",
        "bun.lock": "bun",
        "bun.lockb": "bun",
    },
    {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv"},
)
"""For each language, the package manager that writes each lock file."""
