"""Telling a descriptor file, or one that descriptors include, from other YAML and JSON."""

from collections.abc import Collection

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.host import Fit
from eidos.hosts.source import SourceFile
from eidos.phrasing import closest

SHARED_KEYS = ("include", "constraints", "briefing")

_KEYS = frozenset({*AgentDescriptor.model_fields, "include", "schema_version", "$schema"})
# Package manifests, charts, workflows and playbooks have these too.
_COMMON = {"id", "name", "description", "version", "provider", "tools", "hosts", "endpoint"}
_TELLING = _KEYS - _COMMON - {"tenant", "variables", "include", "schema_version", "$schema"}
_FOREIGN = {
    "services",
    "on",
    "jobs",
    "runs",
    "apiVersion",
    "dependencies",
    "tasks",
    "terms",
    "cases",
}


def fit_of_keys(keys: Collection[str]) -> Fit:
    """How much a mapping with these keys looks like a descriptor, misspelt or not."""
    if not _FOREIGN.isdisjoint(keys) and _TELLING.isdisjoint(keys):
        return Fit.NO
    weighed = [key for key in list(keys)[:100] if key not in ("include", "variables")]  # As in CI.
    meant = [key if key in _KEYS else closest(key, _KEYS) for key in weighed]
    known = [key for key in meant if key]
    telling = _TELLING.intersection(known)
    if telling and ("name" in known or len(known) > len(meant) / 2):
        return Fit.SURE
    if "name" in known and len(known) == len(meant):
        return Fit.SURE
    is_named = "name" in known and len(known) >= len(meant) / 2
    return Fit.POSSIBLE if is_named or len(known) == len(meant) > 1 else Fit.NO


def is_shared_text(source: SourceFile) -> bool:
    """Whether a file holds only what other files can include."""
    keys = {key for root in source.documents for key in root.entries} - {"schema_version"}
    return bool(keys) and keys <= set(SHARED_KEYS)


def descriptor_fit(source: SourceFile) -> Fit:
    """How much a file looks like one of descriptors."""
    return max(
        fit_of_keys(node.entries)
        for root in source.documents
        for node in (root, *root.items, *root.entries.get("agents", root).items)
    )
