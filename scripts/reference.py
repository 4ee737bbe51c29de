"""Writes the tables of the docs that come from the code. A test checks that they are current.

A table stands between `<!-- generated: NAME -->` and `<!-- end -->`.
"""

import re
from pathlib import Path

import eidos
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


def _generate(name):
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
