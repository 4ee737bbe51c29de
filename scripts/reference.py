"""Writes the tables of the docs that come from the code. A test checks that they are current.

A table stands between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import inspect
import re
from pathlib import Path

import eidos
from eidos.cli.app import build_app
from eidos.problems import Code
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


def _generate(name):
    if name == "commands":
        return "\n\n".join(_commands(build_app(listed=True)))
    if name == "codes":
        return _table(["Code", "Meaning"], ([f"`{code}`", code.summary] for code in Code))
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
