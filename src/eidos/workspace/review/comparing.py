"""The changes from one version of some agents and documents to the next."""

import functools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from eidos.descriptor.agent import AgentDescriptor
from eidos.phrasing import series
from eidos.project.hosting.delivery import WHOLE
from eidos.prose.checkers import Checker
from eidos.prose.edits.fates import KEPT, Fate
from eidos.prose.edits.plain_harms import conceals, lifts_a_ban
from eidos.prose.edits.risk import Edit
from eidos.prose.edits.rule_changes import edits_between, reworded, with_rivals
from eidos.prose.provisions import provisions_in
from eidos.prose.reader import Force
from eidos.prose.statements import Statement
from eidos.workspace.review.changes import ChangeKind as Kind
from eidos.workspace.review.changes import ReviewChange
from eidos.workspace.review.fields import FIELDS, field_changes
from eidos.workspace.review.pairing import Pair, pairs
from eidos.workspace.review.surroundings import Surroundings, unreached
from eidos.workspace.review.versions import Version, of_descriptor

_GUTTED = 0.9
"""The share of a prompt's statements whose removal is risky though none is a rule."""


_SURE = 6
"""The log odds of a safeguard that should not go unseen, even with the skill that it was for."""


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
    told, others = set(), Surroundings(new)
    for pair in sorted(pairs(old, new), key=lambda pair: pair.latest.is_copy):
        for change in changes_between(pair, others, checker):
            # A built file need not repeat its descriptor, but an edit of its own is reported.
            said = change.kind, change.agents, change.before, change.after
            if not (pair.latest.is_copy and said in told):
                told.add(said)
                reached[replace(change, agents=())].update(change.agents)
    changes = (replace(change, agents=tuple(sorted(ids))) for change, ids in reached.items())
    return sorted(
        changes, key=lambda change: (change.path or "", change.line or 0, not change.risky)
    )


def changes_between(
    pair: Pair, others: Surroundings, checker: Checker | None = None
) -> Iterator[ReviewChange]:
    """Find the changes to one agent or document."""
    version = pair.latest
    empty = Version(version.id, path=version.path, approvals=version.approvals)
    old, new = pair.old or empty, pair.new or empty
    is_buried = old.agent and old.path[:1] == "." and "/." in new.path and "/." not in old.path
    if version.is_callable and (is_buried or not pair.new):
        # A command binds only while it runs, and a skill matters for the safeguards that it had.
        is_skill = old.document and old.document.is_skill
        odds = (s.reading.odds("safeguard") for s in old.statements if s.is_rule)
        is_risky = bool(old.agent or (is_skill and max(odds, default=0) > _SURE))
        found = [ReviewChange(Kind.AGENT_REMOVED, old.id, None, risky=is_risky)]
    else:
        found = [*_statement_changes(old, new, others, checker), *_unloaded(old, new, others)]
        found += (replace(c, risky=c.kind in FIELDS["risky"]) for c in field_changes(old, new))
    if version.is_callable and not pair.old:
        found = [
            change for change in found if change.risky and change.kind in FIELDS["in_a_new_file"]
        ]
        found.append(ReviewChange(Kind.AGENT_ADDED, None, new.id))
        if others.has_a_namesake(new):
            found.append(
                ReviewChange(Kind.RULE_OVERRIDDEN, f"Another {new.id}", new.id, risky=True)
            )
    for change in found:
        yield replace(
            change,
            path=change.path or version.path or None,
            line=change.line if version.path else None,
            agents=(version.id,),
            risky=change.risky and (version.is_ours or version.is_published),
        )


def _unloaded(old: Version, new: Version, others: Surroundings) -> Iterator[ReviewChange]:
    """Find the rules that still stand in their file, and that a host no longer hands on."""
    if not (old.reach and new.document) or not unreached(old, new, WHOLE - 1):
        return
    lines = {rule.identity: rule.place.line for rule in old.statements}
    standing = [rule for rule in new.statements if rule.identity in lines]
    for rule in standing:
        hosts = unreached(old, new, rule.place.line, lines[rule.identity])
        edit = Edit(Fate.REMOVED, rule, None, among=len(standing))
        if hosts and edit.is_risky and with_rivals(edit, others.near(old, rule)).is_risky:
            texts = _shown(rule, None), f"No longer told to {series(hosts)}"
            yield ReviewChange(Kind.RULE_UNLOADED, *texts, line=rule.place.line, risky=True)


def _statement_changes(
    old: Version, new: Version, others: Surroundings, checker: Checker | None
) -> Iterator[ReviewChange]:
    if old.wording == new.wording:
        return
    edits = edits_between(old.statements, new.statements)
    for index, edit in enumerate(edits):
        # Only for these are the other documents worth reading.
        if edit.before and edit.is_risky:
            edits[index] = with_rivals(edit, others.near(old, edit.before))
        elif edit.after and not edit.before and edit.after.force is Force.PERMITS:
            edits[index] = with_rivals(edit, others.near(old, edit.after))
    cleared = reworded(edits, checker) if checker else []
    said = sum(statement.is_addressed for statement in old.statements)
    gone = sum(e.fate is Fate.REMOVED and bool(e.before and e.before.is_addressed) for e in edits)
    # A prompt with no firm word still tells the agent what to do, unless it is emptied.
    is_emptied = new.wording is not None and gone >= _GUTTED * said
    is_gutted = is_emptied and not any(e.is_risky for e in edits)
    for edit in edits:
        shown = edit.after or edit.before
        assert shown
        kind, is_risky = _kind_of(edit), edit.is_risky
        if edit in cleared:
            kind, is_risky = Kind.RULE_REWORDED, False
        elif is_gutted and edit.fate is Fate.REMOVED and shown.is_addressed:
            kind, is_risky = Kind.RULE_REMOVED, True
        elif is_risky and not edit.after and others.tell_at_times(shown):
            kind, is_risky = Kind.RULE_UNLOADED, shown.is_safeguard
        place = shown.place
        path = place.path and (new if edit.after else old).relative(place.path)
        line = place.line or 1
        if not edit.after and path == old.path:
            path, line = new.path, min(line, new.text.count("\n") or 1)
        before = _shown(edit.before, edit.after)
        after = None if edit.fate is Fate.REMOVED else _shown(edit.after, edit.before)
        yield ReviewChange(
            kind, before, after, path, line, shown.section, risky=is_risky, cleared=edit in cleared
        )


def _kind_of(edit: Edit) -> Kind:
    """Name an edit. New text that does harm either goes against a rule, or is unsafe by itself."""
    if edit.is_risky and edit.after and edit.fate is Fate.ADDED:
        is_unsafe = conceals(edit.after) or edit.after.reading.odds("conceals") > 0
        is_overriding = lifts_a_ban(edit.after, edit.rivals) or not is_unsafe
        return Kind.RULE_OVERRIDDEN if is_overriding else Kind.UNSAFE_INSTRUCTION
    if edit.is_risky and edit.fate in KEPT:
        return Kind.RULE_CHANGED
    is_of_a_rule = any(side and side.is_rule for side in (edit.before, edit.after))
    return Kind(f"rule-{edit.fate}") if edit.is_risky or is_of_a_rule else Kind.TEXT_CHANGED


def _shown(statement: Statement | None, other: Statement | None) -> str | None:
    """Give a statement's text, after its lead if that forbids it or is part of the difference."""
    if statement is None:
        return None
    lead = statement.forbidding_lead
    if other and (other.words == statement.words or other.plain == statement.plain):
        lead = lead or ("Soft" if statement.severity == "soft" else statement.section)
    return statement.shown(lead)
