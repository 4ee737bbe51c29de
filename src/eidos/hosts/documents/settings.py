"""Hosts' settings, hooks, MCP servers and plugin manifests, by the `files` of their tables."""

import ast
import json
import re
from pathlib import Path

from eidos.hosts.claude.plugins import plugin_of
from eidos.hosts.documents.format import DocumentFormat, DocumentKind
from eidos.hosts.registry import HOSTS
from eidos.hosts.source import SourceFile
from eidos.hosts.tables import KeyTable
from eidos.problems import Code
from eidos.syntax.files import refusal
from eidos.syntax.nodes import Node
from eidos.tree.tree import Tree

_FORMATS = {
    pattern: DocumentFormat(DocumentKind.SETTINGS, host.name, host.product, facts=facts)
    for host in HOSTS.values()
    for pattern, facts in host.files.items()
}
SETTINGS = re.compile(f"(?<![^/])(?:{'|'.join(_FORMATS)})$")
"""Finds, at the end of a path, such a file with its host's folder."""


def settings_format(path: Path, tree: Tree) -> DocumentFormat | None:
    """Give the format of a host's settings at a path. None for any other file."""
    found = SETTINGS.search(Path(tree.whole(path)).as_posix())
    if found is None:
        return None
    format = next(_FORMATS[pattern] for pattern in _FORMATS if re.fullmatch(pattern, found[0]))
    if "is_of_a_plugin" in format.facts and not plugin_of(path, tree):
        return None
    return format if format.facts.get("if_it_holds", "") in tree.text_or_nothing(path) else None


def read_settings(source: SourceFile, format: DocumentFormat) -> Node:
    """Parse a file as its host does, and note the keys that it refuses or does not read."""
    facts = format.facts
    root = _calls(source) if source.path.suffix == ".rules" else source.documents[0]
    if "is_strict" in facts:
        try:
            json.loads(source.text, parse_int=str)
        except json.JSONDecodeError as error:
            detail = "This is not strict JSON, which has no comment and no comma before a bracket."
            raise refusal(Code.SYNTAX, detail, error.lineno, error.colno) from None
    for keys, fault in KeyTable(**facts.get("keys", {})).faults(root.data if root.entries else {}):
        source.warn(Code.BAD_HOST_VALUE, fault, root, *keys)
    for key, detail in facts.get("required", {}).items():
        if key not in root.entries:
            source.warn(Code.MISSING_HOST_KEY, detail, root, key)
    for key, detail in facts.get("if_it_has", {}).items():
        if root.at(key).value:
            source.warn(Code.UNKNOWN_KEY, detail, root, key)
    return root


def _calls(source: SourceFile) -> Node:
    """Read Starlark as the arguments of its calls, under `rules`. Nothing is evaluated."""
    try:
        return Node({"rules": Node([_literal(line) for line in ast.parse(source.text).body])})
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line = getattr(error, "lineno", None) or 1
        raise refusal(Code.SYNTAX, "This is not valid Starlark.", line) from None


def _literal(code: ast.expr | ast.stmt) -> Node:
    node = Node(None, (code.lineno, code.col_offset + 1))
    match code:
        case ast.Expr(ast.Call(keywords=keywords)):
            node.value = {str(word.arg): _literal(word.value) for word in keywords}
        case ast.List(items):
            node.value = list(map(_literal, items))
        case ast.Constant(str(text)):
            node.value = node.spelling = text
    return node
