"""The one file that the hosts' hooks run: the guards, and the matcher's own source."""

import ast
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import eidos.calls
from eidos.descriptor.guards import Guard
from eidos.errors import EidosError
from eidos.hosts.hooks import SCRIPT
from eidos.hosts.tables import without

VERSION = 1
_MODULES = ("shell", "programs", "guards", "hook")
_OPENING = "# Written by `eidos build`. Change the guards where they are declared, not here.\n"
_ENDING = """\
status = main(RECORD, os.path.dirname(os.path.abspath(__file__)))
sys.stdout.flush()
os._exit(status)  # Tidying up would take a tenth of the time.
"""
_NOT_AT_RUN_TIME = ("eidos", "typing", "__future__")


def script_of(record: dict[str, Any]) -> str:
    """Make the file. Its record has the `guards`, and what was `written` into hosts' files."""
    data = json.dumps({"schema_version": VERSION, **record}, indent=1).replace("'", "\\u0027")
    parts = [f"{_OPENING}# ruff: noqa\n# fmt: off\nfrom __future__ import annotations"]
    parts.append(f"RECORD = r'''{data}'''")
    # Python compiles the file anew for each call, so it holds no part that its guards do not need.
    has_arguments = any("with" in guard for guard in record["guards"])
    for name in ("arguments", *_MODULES) if has_arguments else _MODULES:
        source = Path(eidos.calls.__file__).with_name(f"{name}.py").read_text("utf-8")
        for node in ast.parse(source).body:
            is_dropped = isinstance(node, ast.ImportFrom) and str(node.module).startswith(
                _NOT_AT_RUN_TIME
            )
            if not (is_dropped or isinstance(node, ast.Expr)):
                parts.append(str(ast.get_source_segment(source, node)))
    return "\n\n".join([*parts, _ENDING])


def record_in(text: str, path: Path) -> dict[str, Any]:
    """Read the record of such a file, without running it."""
    found = re.search(r"(?s)\nRECORD = r'''(.*?)'''", text)
    try:
        record = json.loads(found[1] if found else text or '{"guards": [], "written": {}}')
        if record.get("schema_version", VERSION) > VERSION:
            raise EidosError(f"{path} was written by a later release of Eidos. Upgrade Eidos.")
        written = {
            host: [(str(file), list(keys), item) for file, keys, item in items]
            for host, items in record["written"].items()
        }
        guards = [dict(guard, rule=guard["rule"]) for guard in record["guards"]]
        return {"guards": guards, "written": written, "kept": list(record.get("kept", ()))}
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise EidosError(f"{path} is damaged. Restore it from version control.") from None


def built_guards(text: str) -> list[Guard] | None:
    """List the guards of a file that is just as a build would write it. None for any other."""
    with suppress(EidosError):
        if text.startswith(_OPENING) and text == script_of(record := record_in(text, Path(SCRIPT))):
            plain = (without(guard, "rule", "agent", "names") for guard in record["guards"])
            return list(map(Guard.model_validate, plain))
    return None
