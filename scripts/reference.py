"""Writes the tables of the docs that come from the code. A test checks that they are current.

A table stands between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import importlib
import inspect
import re
from dataclasses import is_dataclass
from enum import Enum
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Protocol

import eidos
from eidos.cli.app import build_app
from eidos.problems import Code
from eidos.workspace.lint.registry import all_rules
from eidos.workspace.settings import Settings

DOCS = Path(__file__).parent.parent / "docs"


def _table(columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _fields(record):
    rows = (
        [f"`{name}`", ("**Required.** " if field.is_required() else "") + field.description]
        for name, field in record.model_fields.items()
    )
    return _table(["Key", "Meaning"], rows)


def _commands(app, prefix="eidos"):
    """A section for each command: its summary, its example and its flags."""
    for name in app:
        if name.startswith("-"):
            continue
        command = app[name]
        if command.default_command is None:
            yield from _commands(command, f"{prefix} {name}")
            continue
        flags = (
            [f"`{argument.name}`", (argument.parameter.help or "").replace("|", r"\|")]
            for argument in command.assemble_argument_collection()
            if argument.show and not argument.children
        )
        rows = list(flags)
        table = f"\n\n{_table(['Argument', 'Meaning'], rows)}" if rows else ""
        yield f"## `{prefix} {name}`\n\n{inspect.getdoc(command.default_command)}{table}"


def _call(name, function):
    """A call as a caller writes it: its parameters' names, kinds and defaults."""

    class Shown(str):
        __repr__ = str.__str__

    def plain(one):
        default = one.default
        if default is not one.empty and not isinstance(default, int | float | str | tuple | None):
            default = Shown("...")
        return one.replace(annotation=one.empty, default=default)

    parameters = inspect.signature(function).parameters.values()
    signature = inspect.Signature([plain(one) for one in parameters if one.name != "self"])
    return f"{'await ' * inspect.iscoroutinefunction(function)}{name}{signature}"


def _summary(thing):
    return (inspect.getdoc(thing) or "").partition("\n")[0].replace("|", r"\|")


def _members(name, kind):
    """A row for a class, and one for each public method and property that Eidos gave it."""
    if issubclass(kind, Enum):
        yield [f"`{name}`", f"{_summary(kind)} One of {', '.join(f'`{one}`' for one in kind)}."]
        return
    fields = getattr(kind, "model_fields", None) or getattr(kind, "__dataclass_fields__", None)
    fields = [f"`{key}`" for key in fields or getattr(kind, "_fields", ()) if key[0] != "_"]
    is_made = "__init__" in vars(kind) and not (
        fields or is_dataclass(kind) or Protocol in kind.__bases__
    )
    listed = f" Fields: {', '.join(fields)}." if fields else ""
    yield [f"`{_call(name, kind) if is_made else name}`", _summary(kind) + listed]
    for key, member in vars(kind).items():
        if key.startswith(("_", "model_")):
            continue
        if isinstance(member, property | cached_property):
            yield [f"`{name}.{key}`", _summary(member)]
        elif isinstance(member, FunctionType | classmethod | staticmethod):
            yield [f"`{_call(f'{name}.{key}', getattr(kind, key))}`", _summary(member)]


def _surface(package):
    """A row for each public name of a package, but for those that `eidos` itself has."""
    for name in package.__all__:
        thing = getattr(package, name)
        if package is not eidos and name in eidos.__all__:
            continue
        if thing is Code:
            yield ["`Code`", "[The codes of problems](checking.md#rules)."]
        elif inspect.isclass(thing):
            yield from _members(name, thing)
        elif inspect.isfunction(thing):
            yield [f"`{_call(name, thing)}`", _summary(thing)]
        else:
            yield [f"`{name}`", "A type, for annotations."]


def _rule_name(rule):
    return f"`{rule.id}` (`{rule.code}`)" if rule.shared_code else f"`{rule.id}`"


def _generate(name):
    if name.partition(".")[0] == "eidos":
        return _table(["Name", "Meaning"], _surface(importlib.import_module(name)))
    if name == "commands":
        return "\n\n".join(_commands(build_app(listed=True)))
    if name == "rules":
        rows = ([_rule_name(rule), rule.severity, rule.summary] for rule in all_rules().values())
        return _table(["Rule", "Severity", "Meaning"], rows)
    if name == "vocabularies":
        rows = (
            [f"`{one.uri}`", ", ".join(term.value for term in one.terms)]
            for one in eidos.VocabularyRegistry.builtin()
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
