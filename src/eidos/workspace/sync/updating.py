"""Taking an edit of a host's file back into its descriptor.

The manifest knows what each field of the file was. So a field that changed only in the file can be
taken, and one that changed on both sides is a conflict.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from eidos.descriptor.agent import AgentDescriptor
from eidos.errors import AgentValidationError
from eidos.hosts.native import format as native
from eidos.hosts.native.writing import tidy_fields, with_changes
from eidos.hosts.permissions.declared import host_rights
from eidos.hosts.registry import HOSTS
from eidos.hosts.source import SourceFile
from eidos.phrasing import quoted, series
from eidos.project.documents import LoadedAgent
from eidos.project.manifest import checksum, fields_of
from eidos.project.project import Project
from eidos.syntax.yaml_editing import differences
from eidos.syntax.yaml_writing import write_yaml
from eidos.tree.tree import Tree
from eidos.workspace.sync.host_files import text_diff
from eidos.workspace.sync.results import ImportStatus
from eidos.workspace.sync.tracing import Trace
from eidos.workspace.sync.writing.host_file import write

Fields = dict[str, Any]


class ImportOutcome(NamedTuple):
    """What an import makes of one host's agent. A conflict has a reason."""

    status: ImportStatus
    reason: str = ""
    diff: str | None = None


def take_edits(
    source: SourceFile, traces: Sequence[Trace], project: Project
) -> tuple[str, list[ImportOutcome]]:
    """Give a descriptor file's text with the edits of its built files, and an outcome on each."""
    path, text = source.path, source.text
    before = _agents_in(path, source.tree)
    wanted = {key: loaded.agent for key, loaded in before.items()}
    outcomes = []
    for trace in traces:
        key = trace.entry.agent_id
        if not trace.is_edited:
            outcome = ImportOutcome("unchanged")
        elif key in wanted:
            wanted[key], outcome = _merge(wanted[key], trace, project)
        else:
            outcome = ImportOutcome("conflict", f"{path} is no valid descriptor of {quoted(key)}.")
        outcomes.append(outcome)
    changed = [loaded for key, loaded in before.items() if wanted[key] is not loaded.agent]
    if not changed:
        return text, outcomes
    changes = [(each.draft.node, _in_file(each, wanted[each.agent.id])) for each in changed]
    text = with_changes(source, changes)
    # Shared text, or YAML written on one line, is beyond a change of single keys.
    after = _agents_in(path, source.tree.with_text({path: text}))
    for index, trace in enumerate(traces):
        key, target = trace.entry.agent_id, trace.entry.target
        if outcomes[index].status != "updated":
            continue
        is_whole = after.keys() == before.keys()
        if not is_whole or after[key].agent.model_dump() != wanted[key].model_dump():
            old, new = fields_of(before[key].agent, target), fields_of(wanted[key], target)
            keys = list(differences(old, new))
            outcomes[index] = _conflict(keys, f"is not to text that {path} alone holds", old, new)
    return text, outcomes


def _agents_in(path: Path, tree: Tree) -> dict[str, LoadedAgent]:
    agents = Project(tree, [path], host=native.HOST.name).agents
    return {loaded.agent.id: loaded for loaded in reversed(agents)}


def _merge(
    agent: AgentDescriptor, trace: Trace, project: Project
) -> tuple[AgentDescriptor, ImportOutcome]:
    """Take into a descriptor each field that has changed in the host's file alone."""
    edited, _, entry = trace
    target, base, built = entry.target, entry.checksums, None
    if HOSTS[target].path:
        fitted, former = project.settings.applied(agent, target), edited.agent.briefing or ""
        place = target, entry.name, edited.path
        built = write(fitted, *place, project.vocabularies, former=former).reading
    declared = fields_of(agent, target)
    ours, theirs = fields_of(built or agent, target), fields_of(edited.agent, target)

    def is_unchanged(fields: Fields, key: str) -> bool:
        return checksum(fields.get(key)) == base.get(key, checksum(None))

    changes: Fields = {}
    unclear = []
    for key, value in differences(ours, theirs).items():
        if is_unchanged(theirs, key):
            continue
        if key != "id" and is_unchanged(declared, key):
            changes[key] = value
        elif is_unchanged(ours, key) and (taken := _derived(key, declared, ours, theirs)):
            changes |= taken
        elif value != declared.get(key) or key == "id":
            unclear.append(key)
    if unclear:
        reason = "cannot be traced to the descriptor alone, or changed there too"
        return agent, _conflict(unclear, reason, ours, theirs)
    if not changes:
        return agent, ImportOutcome("unchanged")
    try:
        return _with(agent, changes, target), ImportOutcome("updated")
    except AgentValidationError as error:
        return agent, ImportOutcome("conflict", f"The descriptor would not be valid: {error}")


def _derived(key: str, declared: Fields, ours: Fields, theirs: Fields) -> Fields | None:
    """Find the change to a field that a build does not copy as it is, if that is unambiguous."""
    if key in ("name", "description") or key.startswith("hosts."):
        return {key: theirs.get(key)}
    if key == "briefing":
        own, old, new = (fields.get(key, "") for fields in (declared, ours, theirs))
        rendered = old.removesuffix(own) if own else f"{old}\n\n".lstrip()
        if old.endswith(own) and new.startswith(rendered):
            return {key: new.removeprefix(rendered).removeprefix("## Briefing\n\n") or None}
    if key == "tools":
        own, old, new = (fields.get(key, {}) for fields in (declared, ours, theirs))
        if "allow" in old and "allow" not in own | new:  # The list that a build derived has gone.
            return {key: theirs.get(key)}
        if "allow" in old and "allow" in new and old.get("deny") == new.get("deny"):
            added = _without(new["allow"], old["allow"])
            removed = _without(old["allow"], new["allow"])
            deny = _without(own.get("deny", ()), added)
            if "allow" not in own:
                return {key: {"deny": deny + removed}}
            return {key: {"allow": _without(own["allow"], removed + added) + added, "deny": deny}}
    return None


def _without(names: Iterable[str], others: list[str]) -> list[str]:
    return [name for name in names if name not in others]


def _with(agent: AgentDescriptor, changes: Fields, target: str) -> AgentDescriptor:
    own = dict(agent.hosts.get(target, {}))
    fields: Fields = {}
    for key, value in changes.items():
        if not key.startswith("hosts."):
            fields[key] = value
        elif value is None:
            own.pop(key.removeprefix("hosts."), None)
        else:
            own[key.removeprefix("hosts.")] = value
    hosts = {name: keys for name, keys in {**agent.hosts, target: own}.items() if keys}
    if "tools" in fields and any(host_rights(name, keys) for name, keys in hosts.items()):
        # With no `tools`, another host's spelling of the old policy would undo the edit.
        fields["tools"] = fields["tools"] or {}
    return agent.replace(**fields, hosts=hosts, id=agent.id)


def _in_file(loaded: LoadedAgent, wanted: AgentDescriptor) -> Fields:
    """Find the file's keys that must change. Included text stays in its own file."""
    changes = differences(tidy_fields(loaded.agent), tidy_fields(wanted))
    if "briefing" in changes and ("briefing",) in loaded.draft.texts:  # It has included text.
        own = loaded.draft.node.text.get("briefing") or ""
        shared = (loaded.agent.briefing or "").removesuffix(own).rstrip("\n")
        changes["briefing"] = (changes["briefing"] or "").removeprefix(shared).lstrip("\n") or None
    return changes


def _conflict(keys: list[str], reason: str, ours: Fields, theirs: Fields) -> ImportOutcome:
    old, new = (write_yaml({key: side.get(key) for key in keys}) for side in (ours, theirs))
    diff = text_diff(old, new, "by the descriptor", "in the host's file")
    return ImportOutcome("conflict", f"The edit of {series(keys)} {reason}.", diff)
