"""The changes from one version of an agent or a document to the next."""

import difflib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.access import Access
from eidos.prose.checkers import Checker, WordsChecker
from eidos.prose.provisions import provisions_in
from eidos.prose.rule_changes import Edit, Fate, edits_between, reworded
from eidos.prose.statements import Statement
from eidos.workspace.review.changes import ChangeKind, ReviewChange
from eidos.workspace.review.versions import Version, of_descriptor

_GUTTED = 0.9
"""The share of a prompt's statements whose removal is risky though none is a rule."""
_MODEL_FIELDS = ("model", "model_family", "model_version")


def review_descriptors(before: AgentDescriptor, after: AgentDescriptor) -> list[ReviewChange]:
    """What `review` would say of two descriptors, the risky changes first. None has a place."""
    return _placeless(changes_between(of_descriptor(before), of_descriptor(after)))


def review_prompts(agent_id: str, before: str, after: str) -> list[ReviewChange]:
    """`review_descriptors`, for two whole prompts of one agent."""
    old, new = (Version(agent_id, partial(provisions_in, text)) for text in (before, after))
    return _placeless(changes_between(old, new))


def _placeless(changes: Iterable[ReviewChange]) -> list[ReviewChange]:
    placeless = dict.fromkeys(replace(change, line=None) for change in changes)
    return sorted(placeless, key=lambda change: not change.risky)


def changes_between(
    old: Version | None, new: Version | None, checker: Checker | None = None
) -> Iterator[ReviewChange]:
    """Every change. A checker may find that a changed rule was only reworded."""
    if old is None or new is None:
        if (only := old or new) and only.is_callable:
            kind = ChangeKind.AGENT_REMOVED if old else ChangeKind.AGENT_ADDED
            before, after = (only.id, None) if old else (None, only.id)
            yield ReviewChange(kind, (only.id,), before, after, only.path, 1)
        elif only:
            empty = replace(only, read=tuple, text="")
            yield from _statement_changes(old or empty, new or empty, checker)
        return
    if old.wording is None or old.wording != new.wording:
        yield from _statement_changes(old, new, checker)
    for kind, before, after, words in (*_tool_changes(old, new), *_value_changes(old, new)):
        yield ReviewChange(kind, (new.id,), before, after, new.path, new.line_of(*words))


def _statement_changes(
    old: Version, new: Version, checker: Checker | None
) -> Iterator[ReviewChange]:
    edits = edits_between(old.provisions, new.provisions)
    harmless: list[Edit] = []
    if checker and not isinstance(checker, WordsChecker):
        from eidos.models.blocking import run_sync

        harmless = run_sync(reworded(edits, checker))
    said = sum(provision.is_addressed for provision in old.provisions)
    gone = [
        e.before for e in edits if e.fate is Fate.REMOVED and e.before and e.before.is_addressed
    ]
    if gone and len(gone) >= _GUTTED * said and not any(e.harms_a_rule for e in edits):
        # A prompt with no firm word still tells the agent what to do, unless it is emptied.
        edits = [
            edit._replace(before=replace(edit.before, severity="hard"))
            if edit.before and edit.fate is Fate.REMOVED and edit.before.is_addressed
            else edit
            for edit in edits
        ]
    for edit in edits:
        kind = ChangeKind.TEXT_CHANGED
        if edit.harms_a_rule and edit not in harmless:
            kind = ChangeKind(f"rule-{edit.fate}")
        elif edit.after and edit.after.is_rule and not edit.harms_a_rule:
            kind = ChangeKind.RULE_ADDED
        shown = edit.after or edit.before
        assert shown is not None
        path, line = shown.place.path, shown.place.line
        if edit.after is None and path == old.path:
            path, line = new.path, line and _line_near(line, old.text, new.text)
        after = None if edit.fate is Fate.REMOVED else _shown(edit.after, edit.before)
        before = _shown(edit.before, edit.after)
        yield ReviewChange(kind, (new.id,), before, after, path or new.path, line, shown.section)


def _shown(provision: Statement | None, other: Statement | None) -> str | None:
    """A statement's text, after its lead if that forbids it or is part of the difference."""
    if provision is None:
        return None
    lead = provision.forbidding_lead
    if other and (
        (other.is_soft, not other.forbidding_lead) != (provision.is_soft, not lead)
        or other.identity == provision.identity
    ):
        lead = lead or ("Soft" if provision.severity == "soft" else provision.section)
    return f"{lead.rstrip(':')}: {provision.plain}" if lead else provision.plain


def _line_near(line: int, old: str, new: str) -> int:
    """The line of the new text that follows what stood above this line of the old."""
    above, lines = old.split("\n")[max(line - 30, 0) : line - 1], new.rstrip("\n").split("\n")
    for start in range(len(above) - 1, -1, -1):
        if above[start].strip() and above[start] in lines:
            match = difflib.SequenceMatcher(None, above[: start + 1], lines, autojunk=False)
            block = match.get_matching_blocks()[-2]
            return min(block.b + block.size + len(above) - start, len(lines))
    return min(line, len(lines))


_Found = tuple[ChangeKind, str | None, str | None, tuple[str, ...]]
"""A kind, the text before and after, and the words by which to find its line."""


def _tool_changes(old: Version, new: Version) -> Iterator[_Found]:
    keys = ("allowed-tools", "tools", "permission", "sandbox_mode", "hooks")
    gained, lost = _beyond(new, old), _beyond(old, new)
    if old.host != new.host:  # The host of a file that lies in no host's folder is only a guess.
        gained = [
            g for g in gained if not g.partition(":")[2] or g.partition(":")[2] not in old.text
        ]
    if new.rights.allow is None and old.rights.allow is not None:
        gained.insert(0, "every tool")
    if gained:
        yield ChangeKind.TOOL_GAINED, None, ", ".join(gained), keys
    if lost:
        yield ChangeKind.TOOL_LOST, ", ".join(lost), None, keys
    before, after = _limits(old.declared), _limits(new.declared)
    for tool in before | after:
        if old.rights.allows(tool) and new.rights.allows(tool):
            had, has = before.get(tool, []), after.get(tool, [])
            if had != has:
                kind = ChangeKind.TOOL_LOST if set(had) < set(has) else ChangeKind.TOOL_GAINED
                texts = (f"{tool}: {'; '.join(limits) or 'no limit'}" for limits in (had, has))
                yield kind, next(texts), next(texts), keys


def _beyond(version: Version, other: Version) -> list[str]:
    """What one version is given, or says that it is, and the other is not."""
    tools = [*version.rights.beyond(other.rights), *version.declared.beyond(other.declared)]
    return list(dict.fromkeys([*tools, *(g for g in version.grants if g not in other.grants)]))


def _limits(rights: Access) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for rule in rights.limiting:
        found.setdefault(rule.tool, []).append(rule.limit)
    return found


def _value_changes(old: Version, new: Version) -> Iterator[_Found]:
    if old.scope != new.scope:
        has_rules = any(provision.is_rule for provision in old.provisions)
        kind = ChangeKind.RULE_CHANGED if has_rules else ChangeKind.TEXT_CHANGED
        yield kind, old.scope or "everywhere", new.scope or "everywhere", (new.scope[:5],)
    for name in {**new.values, **old.values}:
        before, after, key = old.values.get(name), new.values.get(name), name.rpartition(".")[2]
        # A function that comes or goes is told as a tool.
        if before == after or (name.startswith("functions.") and None in (before, after)):
            continue
        if name == "description":
            yield ChangeKind.DESCRIPTION_CHANGED, before, after, (key,)
        elif key in _MODEL_FIELDS:
            yield ChangeKind.MODEL_CHANGED, before, after, (key,)
        else:
            texts = (value and f"{name}: {value}" for value in (before, after))
            yield ChangeKind.TEXT_CHANGED, next(texts), next(texts), (key,)
