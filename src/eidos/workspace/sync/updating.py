"""Taking an edit of a host's file back into its descriptor.

The manifest knows what each field of the file was. So a field that changed only in the file can be
taken, and one that changed on both sides is a conflict.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.errors import AgentValidationError
from eidos.hosts.native import format as native
from eidos.hosts.native.writing import tidy_fields, with_changes
from eidos.hosts.permissions.declared import host_rights
from eidos.hosts.registry import HOSTS
from eidos.hosts.source import SourceFile
from eidos.phrasing import quoted, series
from eidos.project.loading import LoadedAgent, read_source
from eidos.project.manifest import Entry, checksum, fields_of
from eidos.project.repository import Repository
from eidos.syntax.yaml_writing import write_yaml
from eidos.workspace.settings import Settings
from eidos.workspace.sync.host_files import text_diff
from eidos.workspace.sync.writing.host_file import write

Fields = dict[str, Any]


class EditConflictError(Exception):
    """The edit cannot be taken without a guess."""

    def __init__(self, reason: str, diff: str = "") -> None:
        super().__init__(reason)
        self.diff = diff


class HostEdit(NamedTuple):
    """An agent as its host's file now has it, and what the manifest recorded of it."""

    edited: LoadedAgent
    entry: Entry


class _Change(NamedTuple):
    """What one edit asks of a descriptor, and the conflict if its file cannot hold that."""

    loaded: LoadedAgent
    wanted: AgentDescriptor
    otherwise: Callable[[], EditConflictError]


class Updating:
    """A descriptor file's text, as edits are taken into it."""

    def __init__(
        self,
        path: Path,
        text: str,
        repository: Repository,
        settings: Settings,
        vocabularies: Vocabularies,
    ) -> None:
        self._path, self._repository = path, repository
        self._settings, self._vocabularies = settings, vocabularies
        self._source, self._agents = self._read(text)

    @property
    def text(self) -> str:
        """The text with the edits that were taken so far."""
        return self._source.text

    def take(self, edits: Sequence[HostEdit]) -> list[bool | EditConflictError]:
        """For each edit, whether it changed the text, or why it was not taken."""
        # The file is parsed once for each host, however many agents it holds.
        rounds: dict[int, list[int]] = {}
        seen: Counter[str] = Counter()
        for index, edit in enumerate(edits):
            rounds.setdefault(seen[edit.entry.agent_id], []).append(index)
            seen[edit.entry.agent_id] += 1
        outcomes: list[bool | EditConflictError] = [False] * len(edits)
        for indices in rounds.values():
            changes: dict[int, _Change] = {}
            for index in indices:
                try:
                    if change := self._change(edits[index]):
                        changes[index], outcomes[index] = change, True
                except EditConflictError as conflict:
                    outcomes[index] = conflict
            for index in self._misfits(changes) if changes else ():
                outcomes[index] = changes[index].otherwise()
        return outcomes

    def _misfits(self, changes: dict[int, _Change]) -> list[int]:
        """Make these changes, unless some do not read back as they should. Gives those."""
        keys = [(loaded.draft.node, _in_file(loaded, new)) for loaded, new, _ in changes.values()]
        source, agents = self._read(with_changes(self._source, keys))
        # Shared text, or YAML written on one line, is beyond a change of single keys.
        misfits = [
            index
            for index, (_, wanted, _) in changes.items()
            if wanted.id not in agents
            or agents[wanted.id].agent.model_dump() != wanted.model_dump()
        ]
        if not misfits and agents.keys() != self._agents.keys():
            return list(changes)
        if not misfits:
            self._source, self._agents = source, agents
        return misfits

    def _read(self, text: str) -> tuple[SourceFile, dict[str, LoadedAgent]]:
        source = SourceFile(self._path, text, [])
        agents = read_source(source, native.HOST, self._repository).agents
        return source, {loaded.agent.id: loaded for loaded in reversed(agents)}

    def _change(self, edit: HostEdit) -> _Change | None:
        path, target, loaded = self._path, edit.entry.target, self._agents.get(edit.entry.agent_id)
        if loaded is None:
            raise EditConflictError(
                f"{path} is no valid descriptor of {quoted(edit.entry.agent_id)}."
            )
        declared, theirs = fields_of(loaded.agent, target), fields_of(edit.edited.agent, target)
        ours, base = self._as_built(loaded.agent, edit), edit.entry.checksums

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
            reason = f"The edit of {series(unclear)} {verdict}."
            raise EditConflictError(reason, _diff(unclear, ours, theirs))
        if not changes:
            return None
        try:
            wanted = _with(loaded.agent, changes, target)
        except AgentValidationError as error:
            raise EditConflictError(f"The descriptor would not be valid: {error}") from None
        misfit = f"The edit of {series(list(changes))} is not to text that {path} alone holds."
        return _Change(
            loaded, wanted, lambda: EditConflictError(misfit, _diff([*changes], ours, theirs))
        )

    def _as_built(self, agent: AgentDescriptor, edit: HostEdit) -> Fields:
        """The fields of the file that a build would write now."""
        (edited, entry), reading = edit, None
        if HOSTS[entry.target].writer:
            built, former = self._settings.applied(agent, entry.target), edited.agent.briefing or ""
            place = entry.target, entry.name, edited.path
            reading = write(built, *place, self._vocabularies, former=former).reading
        return fields_of(reading or agent, entry.target)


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
    if "briefing" in changes and ("briefing",) in loaded.draft.texts:  # It has included text.
        own = loaded.draft.node.text.get("briefing") or ""
        shared = (loaded.agent.briefing or "").removesuffix(own).rstrip("\n")
        changes["briefing"] = (changes["briefing"] or "").removeprefix(shared).lstrip("\n") or None
    return changes


def _diff(keys: list[str], ours: Fields, theirs: Fields) -> str:
    old, new = (write_yaml({key: side.get(key) for key in keys}) for side in (ours, theirs))
    return text_diff(old, new, "by the descriptor", "in the host's file")
