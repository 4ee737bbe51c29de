"""The changes from one version of some agents and documents to the next."""

import functools
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from eidos.descriptor.agent import AgentDescriptor
from eidos.prose.checkers import Checker
from eidos.prose.provisions import provisions_in
from eidos.prose.rule_changes import Fate, edits_between, reworded
from eidos.prose.statements import Statement
from eidos.rendering.diff import Change, data_changes
from eidos.syntax.credentials import without_secrets
from eidos.workspace.review.changes import ChangeKind as Kind
from eidos.workspace.review.changes import ReviewChange
from eidos.workspace.review.pairing import Pair, pairs
from eidos.workspace.review.versions import Version, of_descriptor

_GUTTED = 0.9
"""The share of a prompt's statements whose removal is risky though none is a rule."""
# For each field: the kind of a change, of one that only adds, and of one that only takes away.
_GRANT = Kind.TOOL_GAINED, Kind.TOOL_GAINED, Kind.TOOL_LOST
_FIELDS = {
    "description$": [Kind.DESCRIPTION_CHANGED] * 3,
    r"(hosts\.\w+\.)?model(_family|_version)?$": [Kind.MODEL_CHANGED] * 3,
    r"jurisdiction|.*\.(can_delegate|excluded_domains)$": (
        (Kind.RULE_CHANGED, Kind.RULE_ADDED, Kind.RULE_CHANGED)
    ),
    "applyTo|paths|globs|alwaysApply|excludeAgent": [Kind.RULE_CHANGED] * 3,
    r"functions\.": (Kind.TEXT_CHANGED, Kind.TOOL_GAINED, Kind.TOOL_LOST),
    r"(allowed-)?tools$|accept_widening|(hosts\.\w+\.)?(hooks|mcp.?[sS]ervers)": _GRANT,
    "": [Kind.TEXT_CHANGED] * 3,
}
_AS_ACCESS = re.compile(r"tools\.|hosts\.\w+\.(?:tools|disallowedTools|permission|sandbox_mode)\b")
_UNASKED = ("acceptEdits", "auto", "bypassPermissions")


def review_descriptors(before: AgentDescriptor, after: AgentDescriptor) -> list[ReviewChange]:
    """Say what `review` would of two descriptors. No change has a place."""
    return changes_in([of_descriptor(before)], [of_descriptor(after)])


def review_prompts(agent_id: str, before: str, after: str) -> list[ReviewChange]:
    """Say what `review` would of two whole prompts of one agent."""
    old, new = (Version(agent_id, functools.partial(provisions_in, t), t) for t in (before, after))
    return changes_in([old], [new])


def changes_in(
    old: list[Version], new: list[Version], checker: Checker | None = None
) -> list[ReviewChange]:
    """List every change once, in the files' order. A checker may find a rule only reworded."""
    reached: dict[ReviewChange, set[str]] = defaultdict(set)
    told = set()
    for pair in sorted(pairs(old, new), key=lambda pair: pair.latest.is_copy):
        for change in changes_between(pair, checker):
            # A built file need not repeat its descriptor, but an edit of its own is reported.
            said = change.kind, change.agents, change.before, change.after
            if not (pair.latest.is_copy and said in told):
                told.add(said)
                reached[replace(change, agents=())].update(change.agents)
    changes = (replace(change, agents=tuple(sorted(ids))) for change, ids in reached.items())
    return sorted(
        changes, key=lambda change: (change.path or "", change.line or 0, not change.risky)
    )


def changes_between(pair: Pair, checker: Checker | None = None) -> Iterator[ReviewChange]:
    """Find the changes to one agent or document."""
    (old, new), version = pair, pair.latest
    if old and new:
        found = [*_statement_changes(old, new, checker)]
        found += (replace(c, risky=c.kind.is_risky) for c in _field_changes(old, new))
    elif not version.is_callable:
        empty = replace(version, read=tuple, wording=None, text="")
        found = [*_statement_changes(old or empty, new or empty, checker)]
    elif old:
        found = [ReviewChange(Kind.AGENT_REMOVED, old.id, None, risky=True)]
    else:
        found = [ReviewChange(Kind.AGENT_ADDED, None, version.id)]
    for change in found:
        yield replace(
            change,
            path=change.path or version.path or None,
            line=change.line if version.path else None,
            agents=(version.id,),
            risky=change.risky and (version.is_ours or version.is_published),
        )


def _statement_changes(
    old: Version, new: Version, checker: Checker | None
) -> Iterator[ReviewChange]:
    if old.wording == new.wording:
        return
    edits = edits_between(old.statements, new.statements)
    harmless = reworded(edits, checker) if checker else []
    said = [statement for statement in old.statements if statement.is_addressed]
    gone = [e for e in edits if e.fate is Fate.REMOVED and e.before and e.before.is_addressed]
    # A prompt with no firm word still tells the agent what to do, unless it is emptied.
    is_gutted = len(gone) >= _GUTTED * len(said) and not any(e.is_grave for e in edits)
    for edit in edits:
        kind = Kind.TEXT_CHANGED
        is_risky = (edit.is_grave and edit not in harmless) or (is_gutted and edit in gone)
        if is_risky or (edit.harms_a_rule and edit not in harmless):
            kind = Kind(f"rule-{edit.fate}")
        elif edit.after and edit.after.is_rule and not edit.harms_a_rule:
            kind = Kind.RULE_ADDED
        shown = edit.after or edit.before
        assert shown
        place = shown.place
        path = place.path and (new if edit.after else old).relative(place.path)
        line = place.line or 1
        if not edit.after and path == old.path:
            path, line = new.path, min(line, new.text.count("\n") or 1)
        before = _shown(edit.before, edit.after)
        after = None if edit.fate is Fate.REMOVED else _shown(edit.after, edit.before)
        yield ReviewChange(kind, before, after, path, line, shown.section, risky=is_risky)


def _shown(statement: Statement | None, other: Statement | None) -> str | None:
    """Give a statement's text, after its lead if that forbids it or is part of the difference."""
    if statement is None:
        return None
    lead = statement.forbidding_lead
    if other and (other.words == statement.words or other.plain == statement.plain):
        lead = lead or ("Soft" if statement.severity == "soft" else statement.section)
    return statement.shown(lead)


def _field_changes(old: Version, new: Version) -> Iterator[ReviewChange]:
    if old.access != new.access:
        line = _line_of(new, "tools|permission|sandbox_mode|hooks")
        if gained := _calls_beyond(new, old):
            yield ReviewChange(Kind.TOOL_GAINED, None, gained, line=line)
        if lost := _calls_beyond(old, new):
            yield ReviewChange(Kind.TOOL_LOST, lost, None, line=line)
    for change in data_changes(old.data, new.data):
        if not _AS_ACCESS.match(change.id):
            kind = _kind_of(change)
            is_named = kind in (Kind.DESCRIPTION_CHANGED, Kind.MODEL_CHANGED)
            label = "" if is_named else f"{change.id}: "
            before, after = (_text(label, value) for value in (change.before, change.after))
            line = _line_of(new, re.escape(change.id.rpartition(".")[2]))
            yield ReviewChange(kind, before, after, line=line)


def _calls_beyond(version: Version, other: Version) -> str:
    calls: dict[str, str] = {}
    for ours, theirs in zip(version.access, other.access, strict=False):
        calls |= ours.calls_beyond(theirs)
    return without_secrets(", ".join(f"{tool} {call}".strip() for tool, call in calls.items()))


def _kind_of(change: Change) -> Kind:
    if change.id.endswith("permissionMode") and change.after in _UNASKED:
        return Kind.TOOL_GAINED
    before, after = _items(change.before), _items(change.after)
    changed, grown, shrunk = next(row for key, row in _FIELDS.items() if re.match(key, change.id))
    return grown if before < after else shrunk if after < before else changed


def _items(value: object) -> set[str]:
    """Take a list apart, or a text such as `Read, Bash(git log:*)`."""
    if isinstance(value, list):
        return set(map(str, value))
    return set() if value is None else set(re.findall(r"[^\s,()]+(?:\([^()]*\))?", str(value)))


def _text(label: str, value: object) -> str | None:
    if value is None:
        return None
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
    return label + " ".join(text.split())


def _line_of(version: Version, keys: str) -> int:
    found = re.search(rf"(?i)\b(?:{keys})\b\W? ?[:=]", version.text)
    return version.text.count("\n", 0, found.start() if found else 0) + 1
