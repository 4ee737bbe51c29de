"""`store export` and `store load`."""

import sys
from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from eidos.cli.fleet.flags import Stored
from eidos.cli.inputs import AsJson
from eidos.cli.output import UsageError, print_result
from eidos.cli.progress import working
from eidos.phrasing import counted

_NOUNS = {"label": "label move", "vocabulary": "vocabulary list"}

store = App(name="store", help="Move a whole store, as between SQLite and PostgreSQL.")


@store.command
def export(
    file: Annotated[Path | None, Parameter(alias="--out", allow_leading_hyphen=True)] = None,
    *,
    stored: Stored = Stored(),
    as_json: AsJson = False,
) -> None:
    """Write all that a store holds as JSON Lines: every tenant's, or one's.

    Example: `eidos store export fleet.jsonl`

    Args:
        file: Default: standard output.
    """
    from eidos.fleet.fleet import Fleet

    file = file and _named(file)
    # An empty export must not take the place of a backup.
    with Fleet(stored.store, create=False) as fleet:
        if file is None or str(file) == "-":
            fleet.export(sys.stdout, tenant=stored.tenant)
        else:
            with working("Exporting"):
                counts = fleet.export(file, tenant=stored.tenant)
            _print_counts("Exported", counts, as_json)


@store.command
def load(
    file: Annotated[Path, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    allow_secrets: bool = False,
    stored: Stored = Stored(),
    as_json: AsJson = False,
) -> None:
    """Read an export into a store that has no agents of its tenants, all of it or none.

    Example: `eidos store load fleet.jsonl --store postgresql://eidos@db.example/fleet`

    Args:
        file: An export, or - for standard input.
        allow_secrets: Also load what seems to be a literal secret.
    """
    file = _named(file)
    with stored.open(create=True) as fleet, working("Loading"):
        counts = fleet.load(file, allow_secrets=allow_secrets)
    _print_counts("Loaded", counts, as_json)


def _named(file: Path) -> Path:
    """The file, unless it is a mistyped flag or a store's URL, which may hold a password."""
    if str(file).startswith(("--", "postgres:", "postgresql:", "postgresql+", "sqlite:")):
        raise UsageError("Name the export's file, and give the store with --store.")
    return file


def _print_counts(verb: str, counts: dict[str, int], as_json: bool) -> None:
    listing = ", ".join(counted(count, _NOUNS.get(kind, kind)) for kind, count in counts.items())
    print_result(counts, [f"{verb} {listing}."], as_json)
