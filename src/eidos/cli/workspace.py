"""`init` and `schema`."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from eidos.cli.inputs import AsJson
from eidos.cli.output import note, print_json, print_result
from eidos.hosts.native.schema import file_schema
from eidos.workspace import starter


def init(
    folder: Path = Path(),
    /,
    *,
    as_json: AsJson = False,
) -> None:
    """Write a small working descriptor, and the schema that an editor checks it by.

    Example: `eidos init my-team`

    Args:
        folder: Where to start.
    """
    written = [str(path) for path in starter.init(folder)]
    print_result(written, (f"Wrote {path}" for path in written), as_json)
    word = shlex.quote(path := Path(written[0]).as_posix())
    if sys.platform == "win32" and word != path:  # cmd.exe knows no single quotes.
        word = f'"{path}"'
    note(f"Next: eidos render {word}")


def schema(*, as_json: Annotated[bool, Parameter(name="--json", show=False)] = True) -> None:
    """Print the JSON Schema of a descriptor file.

    Example: `eidos schema > eidos.schema.json`
    """
    print_json(file_schema())
