"""`include:`: constraints and briefing text that several descriptors share."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from eidos.descriptor.agent import AgentConstraint, AgentDescriptor
from eidos.errors import AgentValidationError
from eidos.hosts.host import DATA, TEXT
from eidos.hosts.native.format import HOST, SHARED_KEYS, is_shared_text
from eidos.hosts.opencode.prompt_files import prompt_files
from eidos.hosts.source import DescriptorDraft, SourceFile, beside
from eidos.hosts.tables import without
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Code, Keys, Problem, errors_in
from eidos.syntax.data_file import listed
from eidos.syntax.files import in_file
from eidos.syntax.nodes import MAX_DEPTH, Node
from eidos.syntax.places import PlacedText
from eidos.tree.tree import Tree

_SUFFIXES = (*DATA, *TEXT)
_INCLUDE = re.compile(
    rf"""(?si)include["']?[ \t]*:.{{0,500}}?(?:{"|".join(map(re.escape, _SUFFIXES))})\b"""
)


@dataclass
class Shared:
    """What a descriptor's included files bring, each file once and in the order of inclusion."""

    problems: list[Problem]
    tree: Tree
    constraints: list[tuple[AgentConstraint, PlacedText]] = field(default_factory=list)
    texts: list[PlacedText] = field(default_factory=list)
    _seen: set[str] = field(default_factory=set)

    def gather(self, node: Node, chain: tuple[Path, ...]) -> None:
        """Take in the files that a node of the last file in `chain` includes."""
        for keys, name in _named(node):
            path = beside(chain[-1], name)
            outside = self.tree.outside(path, _SUFFIXES)
            found = [replace(outside, keys=keys)] if outside else []
            is_sealed = any(p.code is not Code.UNREADABLE for p in errors_in(found))
            if not is_sealed and (fault := _fault(name, path, chain, self.tree)):
                found = [*(p for p in found if p.severity == "warning"), Problem(*fault, keys)]
            self.problems += in_file(chain[-1], map(node.place, found))
            if not errors_in(found) and (real := self.tree.real(path)) not in self._seen:
                self._seen.add(real)
                self._take((*chain, path))

    def copy(self) -> "Shared":
        """The same files, for one descriptor to add its own to."""
        lists = [*self.constraints], [*self.texts], {*self._seen}
        return Shared([*self.problems], self.tree, *lists)

    def _take(self, chain: tuple[Path, ...]) -> None:
        path, found = chain[-1], list[Problem]()
        try:
            source = SourceFile.read(path, self.tree)
            found = source.problems
            if source.suffix in TEXT:
                self.texts.append(source.body)
            else:
                for node in (n for root in source.documents for n in listed(root, "", found)):
                    self.gather(node, chain)
                    self._take_fields(node, source)
        except AgentValidationError as error:
            found += error.problems
        self.problems += in_file(path, found)

    def _take_fields(self, node: Node, source: SourceFile) -> None:
        if not node.entries:
            detail = "An included file is a mapping with `constraints`, `briefing` or both."
            source.error(Code.WRONG_TYPE, detail, node)
            return
        for key in without(node.entries, *SHARED_KEYS, "description"):
            if key in ("name", "id"):
                detail = "is ignored: a file that is included is not an agent. Remove it."
                source.warn(Code.UNKNOWN_KEY, detail, node, key)
            else:
                fix = did_you_mean(key, SHARED_KEYS, "Only constraints and a briefing are shared.")
                source.error(Code.UNKNOWN_KEY, f"cannot be included. {fix}", node, key)
        fields = {key: node.at(key).text for key in ("constraints", "briefing")}
        try:
            shared = AgentDescriptor.model_validate({"name": "shared", **fields})
        except AgentValidationError as error:
            source.problems += map(node.place, error.problems)
        else:
            for index, rule in enumerate(shared.constraints):
                written = node.nearest(("constraints", index, "description"))
                self.constraints.append((rule, source.file.placed(written, rule.description)))
            self.texts.append(source.file.placed(node.at("briefing"), shared.briefing))


def with_included(draft: DescriptorDraft, source: SourceFile, common: Shared) -> DescriptorDraft:
    """The draft with shared constraints after its own, and shared text before its briefing.

    `common` is what the settings include for every descriptor.
    """
    if "include" not in draft.fields and not (common.texts or common.problems):
        return draft
    shared, node = common.copy(), draft.node
    shared.gather(node, (source.path,))
    source.problems += shared.problems
    fields = without(draft.fields, "include")
    texts: dict[Keys, PlacedText] = {}
    draft = replace(draft, fields=fields, texts=texts)
    if errors_in(shared.problems):
        return draft
    rules, text = fields.get("constraints") or [], fields.get("briefing")
    if shared.constraints and isinstance(rules, list | str):
        rules = [rules] if isinstance(rules, str) else rules
        names = {rule.name for rule, _ in shared.constraints if rule.name}
        for index, rule in enumerate(rules):
            if isinstance(rule, dict) and str(rule.get("name")) in names:
                detail = f"is {quoted(rule['name'])}, as is that of an included rule. Rename one."
                source.error(Code.DUPLICATE_NAME, detail, node, "constraints", index, "name")
                return draft
        fields["constraints"] = [*rules, *(rule for rule, _ in shared.constraints)]
        for index, (_, placed) in enumerate(shared.constraints, len(rules)):
            texts["constraints", index, "description"] = placed
    if any(part.text for part in shared.texts) and isinstance(text, str | None):
        own = source.placed(node, "briefing")
        texts["briefing",] = briefing = PlacedText.join([*shared.texts, own], "\n\n")
        fields["briefing"] = briefing.text
    return draft


def included_files(paths: Iterable[Path], common: Iterable[Path], tree: Tree) -> set[str]:
    """Find the real paths of the files that these include, and of the `common` ones.

    A cycle stays visible, to be reported.
    """
    edges = {tree.real(path): set(map(tree.real, includes_of(path, tree))) for path in paths}
    edges[""] = set(map(tree.real, common))
    waiting = list(edges.keys() - {target for targets in edges.values() for target in targets})
    included: set[str] = set()
    while waiting:
        fresh = edges.get(waiting.pop(), set()) - included
        included |= fresh
        waiting += fresh
    return included


def includes_of(path: Path, tree: Tree) -> list[Path]:
    """List the files that a file itself includes. One that cannot be read includes none."""
    if path.suffix.lower() not in DATA:
        return []
    try:
        source = SourceFile.read(path, tree)
        found = prompt_files(path, source.text)
        if _INCLUDE.search(source.text) and (HOST.fit(source) or is_shared_text(source)):
            for node in (node for root in source.documents for node in listed(root, "agents", [])):
                found += (beside(path, name) for _, name in _named(node))
    except AgentValidationError:
        return []
    return found


def _named(node: Node) -> list[tuple[Keys, object]]:
    given = node.at("include")
    if isinstance(given.value, list):
        return [(("include", index), item.text) for index, item in enumerate(given.items)]
    return [] if given.value is None else [(("include",), given.text)]


def _fault(
    name: object, path: Path, chain: tuple[Path, ...], tree: Tree
) -> tuple[Code, str] | None:
    if not isinstance(name, str) or not name:
        return Code.WRONG_TYPE, "must be a file's path, or a list of paths."
    if not tree.is_file(path):
        fix = "A path is relative to the file that names it."
        return Code.BAD_INCLUDE, f"is {quoted(name)}, and there is no file {path}. {fix}"
    # Through a link, a harmless name could put a file of secrets into a prompt.
    if Path(tree.real(path)).suffix.lower() not in _SUFFIXES:
        return Code.BAD_INCLUDE, f"is {quoted(name)}. Name a YAML, JSON, Markdown or .txt file."
    if tree.real(path) in map(tree.real, chain):
        cycle = " -> ".join(step.name for step in (*chain, path))
        return Code.BAD_INCLUDE, f"makes a cycle: {cycle}. Remove one of these includes."
    if len(chain) > MAX_DEPTH:
        return Code.TOO_DEEP, f"is nested more than {MAX_DEPTH} files deep. Flatten the includes."
    return None
