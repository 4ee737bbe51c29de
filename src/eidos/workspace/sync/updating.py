"""Taking an edit of a host's file back into its descriptor.

The manifest knows what each field of the file was. So a field that changed only in the file can be
taken, and one that changed on both sides is a conflict.
"""

from pathlib import Path
from typing import Any, NamedTuple

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.errors import AgentValidationError
from eidos.hosts.discovery.loading import LoadedAgent, read_source
from eidos.hosts.discovery.manifest import Entry, checksum, fields_of
from eidos.hosts.formats.host import SourceFile
from eidos.hosts.formats.native import format as native
from eidos.hosts.formats.native.writing import tidy_fields, with_changes
from eidos.hosts.formats.registry import HOSTS
from eidos.hosts.permissions.declared import host_rights
from eidos.hosts.writing import write
from eidos.phrasing import quoted, series
from eidos.syntax.yaml_writing import write_yaml
from eidos.workspace.sync.host_files import text_diff

Fields = dict[str, Any]


class ConflictError(Exception):
    """The edit cannot be taken without a guess."""

    def __init__(self, reason: str, diff: str = "") -> None:
        super().__init__(reason)
        self.diff = diff


class Edit(NamedTuple):
    """An agent as its host's file now has it, and what the manifest recorded of it."""

    edited: LoadedAgent
    entry: Entry


def updated(text: str, path: Path, edit: Edit, vocabularies: Vocabularies = None) -> str:
    """The text of a descriptor file, with the edit in it."""
    source = SourceFile(path, text, [])
    loaded = _agent(source, edit.entry.agent_id)
    if loaded is None:
        raise ConflictError(f"{path} is no valid descriptor of {quoted(edit.entry.agent_id)}.")
    agent, target = loaded.agent, edit.entry.target
    declared, theirs = fields_of(agent, target), fields_of(edit.edited.agent, target)
    ours, base = _as_built(agent, edit, vocabularies), edit.entry.checksums

    def is_unchanged(fields: Fields, key: str) -> bool:
        return checksum(fields.get(key)) == base.get(key, checksum(None))

    changes: Fields = {}
    unclear: list[str] = []
    for key in dict.fromkeys((*theirs, *base)):
        if is_unchanged(theirs, key) or theirs.get(key) == ours.get(key):
            continue
        if key != "id" and is_unchanged(declared, key):
            changes[key] = theirs.get(key)
        elif is_unchanged(ours, key) and (taken := _derived(key, declared, ours, theirs)):
            changes |= taken
        elif theirs.get(key) != declared.get(key) or key == "id":
            unclear.append(key)
    if unclear:
        verdict = "cannot be traced to the descriptor alone, or changed there too"
        raise ConflictError(
            f"The edit of {series(unclear)} {verdict}.", _diff(unclear, ours, theirs)
        )
    if not changes:
        return text
    try:
        wanted = _with(agent, changes, target)
    except AgentValidationError as error:
        raise ConflictError(f"The descriptor would not be valid: {error}") from None
    new = with_changes(source, loaded.draft.node, _in_file(loaded, wanted))
    found = _agent(SourceFile(path, new, []), agent.id)
    # Shared text, or YAML written on one line, is beyond a change of single keys.
    if found is None or found.agent.model_dump() != wanted.model_dump():
        reason = f"The edit of {series(list(changes))} is not to text that {path} alone holds."
        raise ConflictError(reason, _diff(list(changes), ours, theirs))
    return new


def _agent(source: SourceFile, agent_id: str) -> LoadedAgent | None:
    agents = read_source(source, native.HOST).agents
    return next((loaded for loaded in agents if loaded.agent.id == agent_id), None)


def _as_built(agent: AgentDescriptor, edit: Edit, vocabularies: Vocabularies) -> Fields:
    """The fields of the file that a build would write now."""
    target, reading = edit.entry.target, None
    if HOSTS[target].writer:
        reading = write(agent, target, edit.entry.name, edit.edited.path, vocabularies).reading
    return fields_of(reading or agent, target)


def _derived(key: str, declared: Fields, ours: Fields, theirs: Fields) -> Fields | None:
    """The change to a field that a build does not copy as it is, where that is unambiguous."""
    if key in ("name", "description") or key.startswith("hosts."):
        return {key: theirs.get(key)}
    if key == "briefing":
        old, new, own = ours.get(key, ""), theirs.get(key, ""), declared.get(key, "")
        rendered = old.removesuffix(own) if own else f"{old}\n\n".lstrip()
        if old.endswith(own) and new.startswith(rendered):
            return {key: new.removeprefix(rendered).removeprefix("## Briefing\n\n") or None}
    if key == "tools":
        policies = [fields.get(key, {}) for fields in (declared, ours, theirs)]
        allow, old, new = (policy.get("allow") for policy in policies)
        if None in (old, new) or policies[1].get("deny") != policies[2].get("deny"):
            return None
        added, removed = [n for n in new if n not in old], [n for n in old if n not in new]
        deny = [name for name in policies[0].get("deny", ()) if name not in added]
        if allow is None:
            return {key: {"deny": [*deny, *removed]}}
        allow = [*(name for name in allow if name not in removed and name not in added), *added]
        return {key: {"allow": allow, "deny": deny}}
    return None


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
    """The file's keys that must change. Included text stays in its own file."""
    before, after = tidy_fields(loaded.agent), tidy_fields(wanted)
    changes = {
        key: after.get(key) for key in {**before, **after} if before.get(key) != after.get(key)
    }
    if "briefing" in changes and "include" in loaded.draft.node.entries:
        own = loaded.draft.node.text.get("briefing") or ""
        shared = (loaded.agent.briefing or "").removesuffix(own).rstrip("\n")
        changes["briefing"] = (changes["briefing"] or "").removeprefix(shared).lstrip("\n") or None
    return changes


def _diff(keys: list[str], ours: Fields, theirs: Fields) -> str:
    old, new = (write_yaml({key: side.get(key) for key in keys}) for side in (ours, theirs))
    return text_diff(old, new, "by the descriptor", "in the host's file")
