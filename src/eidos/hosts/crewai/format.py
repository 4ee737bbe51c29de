"""CrewAI's `config/agents.yaml`: a mapping from each agent's key to its fields."""

import re
from collections.abc import Iterator

from eidos.hosts.header import draft_of, text_of, tool_names
from eidos.hosts.host import Fit, Host
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import read_table, without
from eidos.problems import Code
from eidos.rendering.facts import ended
from eidos.syntax.nodes import Node
from eidos.syntax.places import PlacedText

TABLE = read_table(__file__)
_TEXTS = ("role", "backstory", "goal")


def _draft(source: SourceFile, key: str, node: Node) -> DescriptorDraft:
    role, backstory, goal = texts = [_text(source, node, field) for field in _TEXTS]
    for wrong, right in TABLE["mistaken"].items():
        if wrong in node.entries:
            detail = f"is not a key that CrewAI reads. Did you mean {right!r}?"
            source.warn(Code.UNKNOWN_KEY, detail, node, wrong)
    # "You are ROLE." is how CrewAI itself opens the prompt.
    opening: list[PlacedText | str] = (
        ["You are ", role, ended(role.text)[len(role.text) :]] if role.text else []
    )
    variables = (name for text in texts for name in re.findall(TABLE["placeholder"], text.text))
    draft = draft_of(
        node,
        "crewai",
        key,
        without(node.data, *_TEXTS),
        PlacedText.join([PlacedText.join(opening), backstory], "\n\n"),
        description=None,
        goals=[goal.text] if goal.text else None,
        variables=list(dict.fromkeys(variables)) or None,
        tools={"allow": [f"crewai:{name}" for name in tool_names(node, "tools")]},
    )
    draft.origins.update({("briefing",): ("backstory",), ("goals", 0, "description"): ("goal",)})
    return draft


def _text(source: SourceFile, node: Node, key: str) -> PlacedText:
    if node.at(key).value is None:
        source.reject(Code.MISSING_HOST_KEY, "is missing, and CrewAI needs it. Add it.", node, key)
    elif not isinstance(text_of(node, key), str | None):
        detail = f"must be text. Indent it under `{key}: >`."
        source.error(Code.WRONG_TYPE, detail, node, key)
    return source.placed(node, key)


class CrewAi(Host):
    """What its documentation says."""

    def fit(self, source: SourceFile) -> Fit:
        agents = source.documents[0].entries.values()
        most = max((len(node.entries.keys() & _TEXTS) for node in agents), default=0)
        return Fit.SURE if most > 1 else Fit.NO

    def read(self, source: SourceFile) -> Iterator[DescriptorDraft]:
        root = source.documents[0]
        for key, node in root.entries.items():
            if node.entries.keys() & _TEXTS:
                yield _draft(source, key, node)
            elif not self.fit(source):
                detail = "is no CrewAI agent. Give it a role, a goal and a backstory."
                source.error(Code.MISSING_FIELD, detail, root, key)
            else:
                detail = "has no role, goal or backstory, and was not read as an agent."
                source.warn(Code.UNREAD_KEYS, detail, root, key)
        if not root.entries:
            detail = "CrewAI's file maps each agent's key to its role, goal and backstory."
            source.error(Code.WRONG_TYPE, detail, root)


HOST = CrewAi(**TABLE)
