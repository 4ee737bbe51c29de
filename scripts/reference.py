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
from eidos.evals import evaluate
from eidos.fleet import AgentStateStore, Fleet
from eidos.problems import Code
from eidos.project.settings import Settings
from eidos.verification import Statement
from eidos.workspace.lint.registry import all_rules

DOCS = Path(__file__).parent.parent / "docs"
# A class's methods are not listed again where they are those of another.
TWINS = {"AsyncFleet": Fleet} | dict.fromkeys(
    ("InMemoryAgentStateStore", "NoOpAgentStateStore", "SqlAgentStateStore"), AgentStateStore
)
# Records whose fields descriptor.md has.
DESCRIBED = {
    "AgentCapability": "a-capability",
    "AgentConstraint": "a-constraint",
    "AgentDescriptor": "keys",
    "AgentDisposition": "the-disposition",
    "AgentExample": "functions-and-examples",
    "AgentFunction": "functions-and-examples",
    "AgentGoal": "a-goal",
    "ToolPolicy": "tools",
}
# Functions whose keywords are given only where they differ from those of `evaluate`.
LIKE_EVALUATE = {"calibrate", "rejudge"}
# Flags that come together, and so have one name in the table of commands.
GROUPS = {
    "context": (
        "--goal",
        "--sub-goal",
        "--case-ref",
        "--resource",
        "--situation",
        "--var",
        "--raw",
    ),
    "checker": ("--checker", "--timeout", "--max-tokens"),
    "store": ("--store", "--tenant"),
    "reading": ("--from", "--vocabulary", "--confine"),
}


def _table(columns, rows):
    lines = [columns, ["---"] * len(columns), *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _fields(record):
    return _list(
        (name, "**Required.** " * field.is_required() + field.description)
        for name, field in record.model_fields.items()
    )


def _list(entries):
    return "\n".join(f"- `{name}`: {meaning}" for name, meaning in entries)


def _names(names):
    return ", ".join(f"`{name}`" for name in names)


def _commands(app, prefix="eidos"):
    """Each command's name, its summary, and its arguments with their meanings."""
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
        yield f"{prefix} {name}", _summary(command.default_command), arguments


def _usage(arguments):
    """A command's arguments, with the name of each group in place of its flags."""
    flags = [flag for flag, _ in arguments]
    groups = [name for name, members in GROUPS.items() if set(members) <= set(flags)]
    grouped = {flag for name in groups for flag in GROUPS[name]}
    own = [f"`{flag}`" for flag in flags if flag not in grouped]
    return " ".join([*own, *(f"*{name}*" for name in groups)])


def _command_sections():
    """A table of the commands, and the meanings of the arguments that several share."""
    commands = list(_commands(build_app(listed=True)))
    counts = Counter(argument for *_, arguments in commands for argument in arguments)
    shared = dict(argument for argument, count in counts.most_common()[::-1] if count > 2)
    shared |= {flag: meaning for flag, meaning in counts if flag in GROUPS["context"]}
    rows = ([f"`{name}`", summary, _usage(arguments)] for name, summary, arguments in commands)
    yield " ".join(f"*{name.title()}* stands for {_names(GROUPS[name])}." for name in GROUPS)
    yield _table(["Command", "Purpose", "Arguments"], rows)
    yield "## Shared arguments"
    yield "A command's `--help` gives any other meaning."
    yield _list(sorted(shared.items()))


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
    parameters = [plain(each) for each in parameters if each.name != "self"]
    if name in LIKE_EVALUATE:
        common = [plain(each) for each in inspect.signature(evaluate).parameters.values()]
        parameters = [each for each in parameters if each not in common]
        parameters.append(inspect.Parameter("options", inspect.Parameter.VAR_KEYWORD))
    signature = inspect.Signature(parameters)
    return f"{'await ' * inspect.iscoroutinefunction(function)}{name}{signature}"


def _summary(thing):
    return (inspect.getdoc(thing) or "").partition("\n")[0]


def _class(name, kind):
    """An entry for a class, which names its fields and properties, and lists its own methods."""
    if issubclass(kind, Enum):
        return name, f"{_summary(kind)} One of {_names(kind)}."
    if kind is Statement:
        return name, f"{_summary(kind)} A checker reads its `text`."
    fields = getattr(kind, "model_fields", None) or getattr(kind, "__dataclass_fields__", None)
    fields = [key for key in fields or getattr(kind, "_fields", ()) if key[0] != "_"]
    is_made = inspect.isfunction(kind.__init__) and not (
        fields or is_dataclass(kind) or Protocol in kind.__bases__
    )
    twin = TWINS.get(name)
    ours = [base for base in kind.__mro__ if base.__module__.startswith("eidos.fleet")]
    members = {key: member for base in (*ours[::-1], kind) for key, member in vars(base).items()}
    properties, methods = [], []
    for key, member in members.items():
        if key.startswith(("_", "model_")) or key == "to_dict" or hasattr(twin, key):
            continue
        if isinstance(member, property | cached_property):
            properties.append(key)
        elif isinstance(member, FunctionType | classmethod | staticmethod):
            methods.append(f"\n  - `{_call(key, getattr(kind, key))}`")
    text = _summary(kind)
    if name in DESCRIBED:
        text = f"See [its keys](descriptor.md#{DESCRIBED[name]})."
    elif fields:
        text += f" Fields: {_names(fields)}."
    if properties:
        text += f" Properties: {_names(properties)}."
    return _call(name, kind) if is_made else name, text + "".join(methods)


def _surface(package):
    """An entry for each public name of a package, but for those that `eidos` itself has."""
    for name in package.__all__:
        thing = getattr(package, name)
        if package is not eidos and name in eidos.__all__:
            continue
        if thing is Code:
            yield name, "[The codes of problems](checking.md#rules)."
        elif inspect.isclass(thing):
            yield _class(name, thing)
        elif inspect.iscoroutinefunction(thing) and name[1:] in package.__all__:
            yield f"await {name}(...)", f"`{name[1:]}`, for async code."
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
        rules = all_rules().values()
        return "\n\n".join(
            f"**{severity.title()}s:** {_names(r.id for r in rules if r.severity == severity)}."
            for severity in sorted({rule.severity for rule in rules})
        )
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
