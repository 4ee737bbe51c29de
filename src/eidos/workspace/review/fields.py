"""The changes to all that is not prose: access, code that runs, and the other fields."""

import json
import re
from collections.abc import Iterator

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

FIELDS = read_table(__file__, "fields.yaml")


def field_changes(old: Version, new: Version) -> Iterator[ReviewChange]:
    """Find the changes to what one agent or document may do and runs, and to its other fields."""
    code = list(_code_changes(old, new))
    yield from code
    for guard in old.guards:
        if not any(_holds(other, guard) for other in new.guards):
            yield ReviewChange(Kind.GUARD_REMOVED, str(guard), None, line=_line_of(new, "guard"))
    changes = list(data_changes(old.data, new.data))
    sides = list(zip(old.access, new.access, strict=False))
    # Under the same settings, so that a change to those is told once.
    if changes and new.approvals:
        sides.append((new.approvals(old.document), new.approvals(new.document)))
    yield from _access_changes(sides, new)
    had, has = ({p.name for p in s.programs.values() if p.kind == "server"} for s in (old, new))
    for change in changes:
        kind = _kind_of(change)
        is_gone = any(f".{name}." in change.id for name in had - has)
        if kind and not (code and (is_gone or re.search(FIELDS["of_a_program"], change.id))):
            is_named = kind in (Kind.DESCRIPTION_CHANGED, Kind.MODEL_CHANGED)
            label = "" if is_named else f"{change.id}: "
            before, after = (_text(label, value) for value in (change.before, change.after))
            yield ReviewChange(kind, before, after, line=_line_of(new, change.id.split(".")[-1]))


def _code_changes(old: Version, new: Version) -> Iterator[ReviewChange]:
    gone = {text: program for text, program in old.programs.items() if text not in new.programs}
    for text, program in new.programs.items():
        shown, line = without_secrets(text), program.place.line
        if text not in old.programs:
            before = next((key for key in gone if gone[key][:2] == program[:2]), None)
            gone.pop(before or "", None)
            if before or not re.fullmatch(FIELDS["local_plugin"], " ".join(program[:3])):
                before = before and without_secrets(before)
                yield ReviewChange(Kind.CODE_ADDED, before, shown, line=line)
        elif program.can_block and old.programs[text].executables - program.executables:
            yield ReviewChange(Kind.GUARD_REMOVED, shown, "Not executable", line=line)
    for text, program in gone.items():
        kind = Kind.GUARD_REMOVED if program.can_block else Kind.TOOL_LOST
        yield ReviewChange(kind, without_secrets(text), None, line=_line_of(new, program.name))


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
    if None in (change.before, change.after):
        return change.after is None
    bound = BOUNDS.get(change.id.rpartition(".")[2])
    return bool(bound and bound(change.before, change.after))


def _access_changes(sides: list[tuple[Access, Access]], new: Version) -> Iterator[ReviewChange]:
    """Show a call for each way in which a tool is now freer, and for each in which it is less."""
    for kind, pairs in ((Kind.TOOL_GAINED, sides), (Kind.TOOL_LOST, [s[::-1] for s in sides])):
        examples = (looser.calls_beyond(other) for other, looser in pairs if looser != other)
        calls = [(tool, argument) for side in examples for tool in side for argument in side[tool]]
        if calls:
            text = without_secrets(", ".join(dict.fromkeys(" ".join(c).strip() for c in calls)))
            rules = [access.decide(*calls[0]) for access in reversed(sides[-1])]
            keys = [str(key) for rule in rules for key in reversed(rule.keys)]
            path = next((new.relative(rule.path) for rule in rules if rule.path), None)
            line = _line_of(new, *keys, "tools", "permission", "hooks")
            before, after = (None, text) if pairs is sides else (text, None)
            # To accept that a call is asked about is not to accept that it runs unasked.
            fates = " ".join(str(now.decide(*call).decision) for call in calls for _, now in sides)
            yield ReviewChange(kind, before, after, None if new.document else path, line, fates)


def _kind_of(change: Change) -> Kind | None:
    if change.id.startswith("functions."):
        if not (change.before and change.after):
            return Kind.TOOL_GAINED if change.after else Kind.TOOL_LOST
        is_looser = any(map(_loosens, data_changes(*change.before, *change.after)))
        return Kind.TOOL_GAINED if is_looser else Kind.TEXT_CHANGED
    meanings = next(row for key, row in FIELDS["meanings"].items() if re.search(key, change.id))
    before, after = (_items(meanings.get(str(v), v)) for v in (change.before, change.after))
    kinds = next(row for key, row in FIELDS["kinds"].items() if re.match(key, change.id))
    if not kinds:
        return None
    changed, grown, shrunk = map(Kind, kinds)
    if change.id in FIELDS["all_by_default"] and None in (change.before, change.after):
        return changed if change.after is None else shrunk
    if before == after:
        return Kind.TEXT_CHANGED
    return grown if before < after else shrunk if after < before else changed


def _loosens(change: Change) -> bool:
    """Tell whether a change to a function's schema lets through a call that it did not."""
    *above, key = change.id.split(".")
    before, after = change.before, change.after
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
    if re.search(FIELDS["may_be_secret"], label):  # A hash keeps one change's key from another's.
        return re.sub(FIELDS["random"], lambda found: f"({digest(found[0])[:8]})", text)
    return text


def _line_of(version: Version, *keys: str) -> int:
    """Find the first line that has one of these keys, trying each in turn."""
    found = (re.search(rf"\b{re.escape(key)}\W? ?[:=]", version.text) for key in keys)
    return version.text.count("\n", 0, next((match.start() for match in found if match), 0)) + 1
