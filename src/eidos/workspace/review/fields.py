"""The changes to all that is not prose: access, code that runs, and the other fields."""

import json
import re
from collections.abc import Iterator
from typing import Any

from eidos.calls.arguments import BOUNDS
from eidos.calls.guards import broken_guard
from eidos.descriptor.guards import Guard
from eidos.hosts.access import Access
from eidos.hosts.tables import read_table
from eidos.project.manifest import digest
from eidos.rendering.diff import Change, data_changes
from eidos.syntax.credentials import without_secrets
from eidos.workspace.guarding import example
from eidos.workspace.review.changes import ChangeKind as Kind
from eidos.workspace.review.changes import ReviewChange
from eidos.workspace.review.versions import Version

_FIELDS = read_table(__file__, "fields.yaml")
_OF_A_PROGRAM = re.compile(
    r"(?:hooks|[sS]ervers|^mcp)\.(?!allowed$|excluded$)[^.]+(?:\.(?:command|args|\w*[uU]rl|type))?$"
)
_ON_BY_DEFAULT = re.compile(
    r"(?<!sandbox)\.enabled$|allowUnsandboxedCommands|autoAllowBashIfSandboxed|features\.hooks"
)
_MAY_BE_SECRET = re.compile(r"\b(?:env|environment|headers)\.")
_RANDOM = re.compile(r"(?<![^\W_])(?=[^\W_]*\d)[^\W_]{12,}")
_ALL_BY_DEFAULT = ("tools", "tools.core", "mcp.allowed")


def field_changes(old: Version, new: Version) -> Iterator[ReviewChange]:
    """Find the changes to what one agent or document may do and runs, and to its other fields."""
    code = list(_code_changes(old, new))
    yield from code
    for guard in (guard for guard in old.guards if not any(_holds(g, guard) for g in new.guards)):
        yield ReviewChange(Kind.GUARD_REMOVED, str(guard), None, line=_line_of(new, "guard"))
    changes = list(data_changes(old.data, new.data))
    sides = list(zip(old.access, new.access, strict=False))
    if (
        changes and new.approvals
    ):  # Under the same settings, so that a change to those is told once.
        sides.append((new.approvals(old.document), new.approvals(new.document)))
    yield from _access_changes(sides, new)
    had, has = ({p.name for p in s.programs.values() if p.kind == "server"} for s in (old, new))
    for change in changes:
        kind = _kind_of(change)
        is_told = _OF_A_PROGRAM.search(change.id) or any(f".{n}." in change.id for n in had - has)
        if kind and not (code and is_told):
            is_named = kind in (Kind.DESCRIPTION_CHANGED, Kind.MODEL_CHANGED)
            label = "" if is_named else f"{change.id}: "
            before, after = (_text(label, value) for value in (change.before, change.after))
            yield ReviewChange(kind, before, after, line=_line_of(new, change.id.split(".")[-1]))


def _code_changes(old: Version, new: Version) -> Iterator[ReviewChange]:
    gone = {text: program for text, program in old.programs.items() if text not in new.programs}
    for text, program in new.programs.items():
        if text not in old.programs:
            before = next((key for key in gone if gone[key][:2] == program[:2]), None)
            gone.pop(before or "", None)
            yield ReviewChange(Kind.CODE_ADDED, before, text, line=program.place.line)
    for text, program in gone.items():
        kind = Kind.GUARD_REMOVED if program.can_block else Kind.TOOL_LOST
        yield ReviewChange(kind, text, None, line=_line_of(new, program.name))


def _holds(guard: Guard, former: Guard) -> bool:
    """Tell whether a guard refuses all that a former one did."""
    if guard.kind != "call":
        here = example(former).lstrip("/")
        calls = [dict.fromkeys(("command", "path"), name) for name in (here, f"x/{here}")]
        old, new = (
            {n for n, call in enumerate(calls) if broken_guard([g], former.kind, call, ".", ".")}
            for g in (former.to_dict(), guard.to_dict())
        )
        return guard == former or (guard.kind == former.kind and bool(new) and old <= new)
    changes = data_changes(dict(former.to_dict().get("with", {})), guard.to_dict().get("with", {}))
    return guard.call == former.call and all(map(_is_stricter, changes))


def _is_stricter(change: Change) -> bool:
    """Tell whether a guard's condition was dropped, or its bound now takes in more."""
    bound = BOUNDS.get(change.id.rpartition(".")[2])
    is_moved = bound and change.before is not None and change.after is not None
    return change.after is None or bool(bound and is_moved and bound(change.before, change.after))


def _access_changes(sides: list[tuple[Access, Access]], new: Version) -> Iterator[ReviewChange]:
    """Show a call for each way in which a tool is now freer, and for each in which it is less."""
    gained: dict[str, list[str]] = {}
    lost: dict[str, list[str]] = {}
    for old, now in (side for side in sides if side[0] != side[1]):
        gained |= now.calls_beyond(old)
        lost |= old.calls_beyond(now)
    for kind, calls in ((Kind.TOOL_GAINED, gained), (Kind.TOOL_LOST, lost)):
        if calls:
            shown = [(tool, argument) for tool in calls for argument in calls[tool]]
            text = without_secrets(", ".join(dict.fromkeys(" ".join(c).strip() for c in shown)))
            rules = [access.decide(*shown[0]) for access in reversed(sides[-1])]
            keys = [str(key) for rule in rules for key in reversed(rule.keys)]
            path = next((new.relative(rule.path) for rule in rules if rule.path), None)
            line = _line_of(new, *keys, "tools", "permission", "hooks")
            before, after = (None, text) if calls is gained else (text, None)
            yield ReviewChange(kind, before, after, None if new.document else path, line)


def _kind_of(change: Change) -> Kind | None:
    if change.id.startswith("functions."):
        if not (change.before and change.after):
            return Kind.TOOL_GAINED if change.after else Kind.TOOL_LOST
        versions: Any = (*change.before, *change.after)
        return (
            Kind.TOOL_GAINED if any(map(_loosens, data_changes(*versions))) else Kind.TEXT_CHANGED
        )
    is_on_by_default = bool(_ON_BY_DEFAULT.search(change.id))
    before, after = (
        _items(is_on_by_default if value is None else value)
        for value in (change.before, change.after)
    )
    kinds = next(row for key, row in _FIELDS.items() if re.match(key, change.id))
    if not kinds:
        return None
    changed, grown, shrunk = map(Kind, kinds)
    if change.id in _ALL_BY_DEFAULT and None in (change.before, change.after):
        return changed if change.after is None else shrunk
    if before == after:
        return Kind.TEXT_CHANGED
    return grown if before < after else shrunk if after < before else changed


def _loosens(change: Change) -> bool:
    """Tell whether a change to a function's schema lets through a call that it did not."""
    *above, key = change.id.split(".")
    before: Any = change.before
    after: Any = change.after
    if above[-1:] == ["properties"] or key == "type":
        return after is not None
    if key.endswith(("description", "title", "examples", "/order")) or before is None:
        return False
    if after is not None and re.search("(?i)max|min", key):
        return bool(after > before if "max" in key.lower() else after < before)
    if key == "required":
        return not _items(before) <= _items(after)
    return not (after and _items(after) < _items(before))


def _items(value: object) -> set[str]:
    """Take a list apart, or a text such as `Read, Bash(git log:*)`."""
    if isinstance(value, list):
        return set(map(str, value))
    return set(re.findall(r"[^\s,()]+(?:\([^()]*\))?", str(value or "")))


def _text(label: str, value: object) -> str | None:
    if value is None:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    text = without_secrets(" ".join([*label.split(), *text.split()]))
    if _MAY_BE_SECRET.search(label):  # Its hash keeps one change's key from another's.
        return _RANDOM.sub(lambda found: f"({digest(found[0])[:8]})", text)
    return text


def _line_of(version: Version, *keys: str) -> int:
    """Find the first line that has one of these keys, trying each in turn."""
    found = (re.search(rf"\b{re.escape(key)}\W? ?[:=]", version.text) for key in keys)
    return version.text.count("\n", 0, next((match.start() for match in found if match), 0)) + 1
