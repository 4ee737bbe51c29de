"""CrewAI's `config/agents.yaml`: a mapping from each agent's key to its fields."""

import re
from collections.abc import Iterator

from eidos.hosts.header import text_of, tool_names
from eidos.hosts.host import YAML, Fit, Host
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.problems import Code, Keys, Problem
from eidos.rendering.facts import ended
from eidos.syntax.nodes import Node
from eidos.syntax.places import PlacedText

_TEXTS = ("role", "backstory", "goal")
_PLACEHOLDER = r"\{([A-Za-z_][A-Za-z0-9_-]*)\}"
_MISTAKEN = {"model": "llm", "instructions": "backstory", "description": "backstory"}


def _fit(source: SourceFile) -> Fit:
    agents = source.documents[0].entries.values()
    most = max((len(node.entries.keys() & _TEXTS) for node in agents), default=0)
    return Fit.SURE if most > 1 else Fit.NO


def _read(source: SourceFile) -> Iterator[DescriptorDraft]:
    root = source.documents[0]
    for key, node in root.entries.items():
        if node.entries.keys() & _TEXTS:
            yield _draft(source, key, node)
        elif not _fit(source):
            detail = "is no CrewAI agent. Give it a role, a goal and a backstory."
            source.problems.append(root.place(Problem(Code.MISSING_FIELD, detail, (key,))))
        else:
            detail = "has no role, goal or backstory, and was not read as an agent."
            source.warn(Code.UNREAD_KEYS, detail, root, key)
    if not root.entries:
        detail = "CrewAI's file maps each agent's key to its role, goal and backstory."
        source.problems.append(root.place(Problem(Code.WRONG_TYPE, detail)))


def _draft(source: SourceFile, key: str, node: Node) -> DescriptorDraft:
    role, _, goal = texts = [_text(source, node, field) for field in _TEXTS]
    placed = {field: source.file.placed(node.entries.get(field)) for field in _TEXTS}
    for wrong, right in _MISTAKEN.items():
        if wrong in node.entries:
            detail = f"is not a key that CrewAI reads. Did you mean {right!r}?"
            source.warn(Code.UNKNOWN_KEY, detail, node, wrong)
    # "You are ROLE." is how CrewAI itself opens the prompt.
    opening: list[PlacedText | str] = (
        ["You are ", placed["role"], ended(role)[len(role) :]] if role else []
    )
    briefing = PlacedText.join([PlacedText.join(opening), placed["backstory"]], "\n\n")
    own = {name: value for name, value in node.data.items() if name not in _TEXTS}
    fields = {
        "id": key,
        "name": key,
        "goals": [goal] if goal else None,
        "briefing": briefing.text or None,
        "variables": list(dict.fromkeys(re.findall(_PLACEHOLDER, "\n".join(texts)))) or None,
        "tools": {"allow": [f"crewai:{name}" for name in tool_names(node, "tools") or ()]},
        "hosts": {"crewai": own} if own else None,
    }
    origins: dict[Keys, Keys] = {
        ("hosts", "crewai"): (),
        ("briefing",): ("backstory",),
        ("goals", 0, "description"): ("goal",),
        ("tools", "allow"): ("tools",),
    }
    return DescriptorDraft(fields, node, origins, {("briefing",): briefing})


def _text(source: SourceFile, node: Node, key: str) -> str:
    value = text_of(node, key)
    if key not in node.entries or node.entries[key].value is None:
        source.reject(Code.MISSING_HOST_KEY, "is missing, and CrewAI needs it. Add it.", node, key)
    elif value is not None and not isinstance(value, str):
        detail = f"must be text. Indent it under `{key}: >`."
        source.problems.append(node.place(Problem(Code.WRONG_TYPE, detail, (key,))))
    return value if isinstance(value, str) else ""


HOST = Host("crewai", YAML, _fit, _read)
