"""CaseHub's `META-INF/eidos/descriptors.yaml`."""

from collections.abc import Iterator, Mapping
from typing import Any

from eidos.hosts.checks import require
from eidos.hosts.host import YAML, Fit, Host
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import Words, read_table
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Code, Keys
from eidos.rendering.card import camel_case
from eidos.syntax.nodes import Node

TABLE = read_table(__file__)


def _by_key(fields: Words) -> dict[str, str]:
    """Give some of a descriptor's fields by CaseHub's keys for them."""
    return {TABLE["renamed"].get(field, camel_case(field)): field for field in fields}


_AGENT, _AXES = _by_key(TABLE["agent"]), _by_key(TABLE["disposition"])
_ITEMS = {key: _by_key(fields) for key, fields in TABLE["lists"].items()}


class _DescriptorReader:
    """One descriptor, with the keys that have no field gathered under `hosts.casehub`."""

    def __init__(self, source: SourceFile, node: Node) -> None:
        self._source, self._node = source, node
        self._own: dict[str, Any] = {}
        self._origins: dict[Keys, Keys] = {("hosts", "casehub"): ()}

    def draft(self) -> DescriptorDraft:
        node = self._node
        fields = self._fields(node, _AGENT, ())
        require(self._source.reject, node, "CaseHub", "agentId", "slot")
        for key, names in _ITEMS.items():
            # CaseHub's default is the opposite of ours.
            usual = {"visibility": "public"} if "visibility" in names else {}
            for index, item in enumerate(node.at(key).items):
                if item.entries:
                    fields[key][index] = usual | self._fields(item, names, (key, index))
        if (disposition := node.at("disposition")).entries:
            fields["disposition"] = self._fields(disposition, _AXES, ("disposition",))
            for key, axis in disposition.entries.items():
                if key in _AXES and isinstance(axis.value, list):
                    fields["disposition"][_AXES[key]] = self._heaviest(key, axis)
        if isinstance(uris := fields.get("axis_vocabularies"), dict):
            fields["axis_vocabularies"] = {axis.lower(): uri for axis, uri in uris.items()}
        for key in ("jurisdiction", "data_handling_policy"):
            if isinstance(fields.get(key), str):
                fields[key] = " ".join(fields[key].split())
        fields["hosts"] = {"casehub": self._own} if self._own else None
        return DescriptorDraft(fields, node, self._origins)

    def _fields(self, node: Node, names: Mapping[str, str], keys: Keys) -> dict[str, Any]:
        fields = {}
        for key, value in node.entries.items():
            if key in names:
                fields[names[key]] = value.text
                self._origins[*keys, names[key]] = (*keys, key)
            else:
                detail = f"has no field in Eidos, and reaches no prompt. {did_you_mean(key, names)}"
                self._keep((*keys, key), value, detail.strip())
        return fields

    def _heaviest(self, key: str, axis: Node) -> object:
        def weight(term: Node) -> float:
            value = term.at("weight").value
            return value if isinstance(value, int | float) else 1

        best = max(axis.items, key=weight, default=Node(None))
        term = best.entries.get("term", best).text
        if len(axis.items) > 1:
            detail = f"has several terms, and only the heaviest, {quoted(term)}, is rendered."
            self._keep(("disposition", key), axis, detail)
        return term

    def _keep(self, keys: Keys, value: Node, detail: str) -> None:
        holder = self._own
        for key in keys[:-1]:
            holder = holder.setdefault(str(key), {})
        holder[str(keys[-1])] = value.data
        self._source.warn(Code.NOT_CARRIED, detail, self._node, *keys)


class CaseHub(Host):
    """What its documentation says."""

    def fit(self, source: SourceFile) -> Fit:
        root = source.documents[0]
        items = root.at("descriptors").items
        if any("agentId" in item.entries for item in items):
            return Fit.SURE
        return Fit.POSSIBLE if any("slot" in item.entries for item in items) else Fit.NO

    def read(self, source: SourceFile) -> Iterator[DescriptorDraft]:
        for root in source.documents:
            items = root.at("descriptors").items
            if not items or not all(item.entries for item in items):
                detail = "must be a list of descriptors. Start each with `- agentId: ...`."
                source.error(Code.WRONG_TYPE, detail, root, "descriptors")
                continue
            for key in ("variables", "iterations", "dataSources"):
                if key in root.entries:
                    detail = "is not expanded, so what refers to it stays as written. Write it out."
                    source.warn(Code.NOT_CARRIED, detail, root, key)
            yield from (_DescriptorReader(source, item).draft() for item in items)


HOST = CaseHub(name="casehub", suffixes=YAML)
