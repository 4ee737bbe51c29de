"""Writes the tables of the docs that come from the code. A test checks that they are current.

A table stands between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import importlib
import inspect
import re
from collections import Counter
from dataclasses import is_dataclass
from enum import Enum
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Protocol

import eidos
from eidos.cli.app import build_app
from eidos.fleet import AgentStateStore, Fleet
from eidos.problems import Code
from eidos.project.settings import Settings
from eidos.workspace.lint.registry import all_rules

DOCS = Path(__file__).parent.parent / "docs"
# A class's methods are not listed again where they are those of another.
TWINS = {"AsyncFleet": Fleet} | dict.fromkeys(
    ("InMemoryAgentStateStore", "NoOpAgentStateStore", "SqlAgentStateStore"), AgentStateStore
)


def _table(columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _fields(record):
    rows = (
        [f"`{name}`", ("**Required.** " if field.is_required() else "") + field.description]
        for name, field in record.model_fields.items()
    )
    return _table(["Key", "Meaning"], rows)


def _list(entries):
    return "\n".join(f"- `{name}`: {meaning}" for name, meaning in entries)


def _commands(app, prefix="eidos"):
    """Each command's name, its docstring, and its arguments with their meanings."""
    for name in app:
        if name.startswith("-"):
            continue
        command = app[name]
        if command.default_command is None:
            yield from _commands(command, f"{prefix} {name}")
            continue
        declared = command.assemble_argument_collection(parse_docstring=True)
        shown = (argument for argument in declared if argument.show and not argument.children)
        arguments = [(a.name, (a.parameter.help or "").replace("\n", " ")) for a in shown]
        text = inspect.getdoc(command.default_command).partition("\n\nArgs:")[0]
        yield f"{prefix} {name}", text, arguments


def _command_sections():
    """A section for each command. An argument's most common meaning is given once, at the end."""
    commands = list(_commands(build_app(listed=True)))
    counts = Counter(argument for *_, arguments in commands for argument in arguments)
    shared = dict(argument for argument, count in counts.most_common()[::-1] if count > 1)
    for name, text, arguments in commands:
        own = [argument for argument in arguments if argument not in shared.items()]
        also = " ".join(f"`{flag}`" for flag, meaning in arguments if (flag, meaning) not in own)
        parts = (f"## `{name}`", text, _list(own), also and f"[Shared](#shared-arguments): {also}")
        yield "\n\n".join(filter(None, parts))
    yield f"## Shared arguments\n\n{_list(sorted(shared.items()))}"


def _call(name, function):
    """A call as a caller writes it: its parameters' names, kinds and defaults."""

    class Shown(str):
        __repr__ = str.__str__

    def plain(parameter):
        default = parameter.default
        if default is not parameter.empty and not isinstance(
            default, int | float | str | tuple | None
        ):
            default = Shown("...")
        return parameter.replace(annotation=parameter.empty, default=default)

    parameters = inspect.signature(function).parameters.values()
    signature = inspect.Signature([plain(each) for each in parameters if each.name != "self"])
    return f"{'await ' * inspect.iscoroutinefunction(function)}{name}{signature}"


def _summary(thing):
    return (inspect.getdoc(thing) or "").partition("\n")[0]


def _members(name, kind):
    """An entry for a class, and one for each public method and property that is its own."""
    if issubclass(kind, Enum):
        yield name, f"{_summary(kind)} One of {', '.join(f'`{value}`' for value in kind)}."
        return
    fields = getattr(kind, "model_fields", None) or getattr(kind, "__dataclass_fields__", None)
    fields = [f"`{key}`" for key in fields or getattr(kind, "_fields", ()) if key[0] != "_"]
    is_made = inspect.isfunction(kind.__init__) and not (
        fields or is_dataclass(kind) or Protocol in kind.__bases__
    )
    listed = f" Fields: {', '.join(fields)}." if fields else ""
    yield _call(name, kind) if is_made else name, _summary(kind) + listed
    twin = TWINS.get(name)
    ours = [base for base in kind.__mro__ if base.__module__.startswith("eidos.fleet")]
    members = {key: member for base in (*ours[::-1], kind) for key, member in vars(base).items()}
    for key, member in members.items():
        if key.startswith(("_", "model_")) or key == "to_dict" or hasattr(twin, key):
            continue
        if isinstance(member, property | cached_property):
            yield f"{name}.{key}", _summary(member)
        elif isinstance(member, FunctionType | classmethod | staticmethod):
            yield _call(f"{name}.{key}", getattr(kind, key)), _summary(member)


def _surface(package):
    """An entry for each public name of a package, but for those that `eidos` itself has."""
    for name in package.__all__:
        thing = getattr(package, name)
        if package is not eidos and name in eidos.__all__:
            continue
        if thing is Code:
            yield name, "[The codes of problems](checking.md#rules)."
        elif inspect.isclass(thing):
            yield from _members(name, thing)
        elif inspect.isfunction(thing):
            yield _call(name, thing), _summary(thing)
        else:
            yield name, "A type, for annotations."


def _generate(name):
    if name.partition(".")[0] == "eidos":
        return _list(_surface(importlib.import_module(name)))
    if name == "commands":
        return "\n\n".join(_command_sections())
    if name == "rules":
        rows = ([f"`{rule.id}`", rule.severity, rule.summary] for rule in all_rules().values())
        return _table(["Rule", "Severity", "Meaning"], rows)
    if name == "vocabularies":
        rows = (
            [f"`{known.uri}`", ", ".join(term.value for term in known.terms)]
            for known in eidos.VocabularyRegistry.builtin()
        )
        return _table(["URI", "Terms"], rows)
    return _fields(Settings if name == "Settings" else getattr(eidos, name))


def refreshed(page):
    """A page's text with its generated parts made anew."""
    return re.sub(
        r"(<!-- generated: (\S+) -->\n).*?(<!-- end -->)",
        lambda match: f"{match[1]}{_generate(match[2])}\n{match[3]}",
        page,
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(refreshed(path.read_text("utf-8")), "utf-8", newline="\n")
