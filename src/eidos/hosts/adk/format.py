"""Google ADK's agent configuration: `root_agent.yaml` and the files of its sub-agents.

Nothing that a file names is imported or run.
"""

import re
from collections.abc import Iterator

from eidos.hosts.header import draft_of, other_keys, stem, text_of
from eidos.hosts.host import Fit, Host
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import read_table
from eidos.phrasing import quoted
from eidos.problems import Code
from eidos.syntax.nodes import Node
from eidos.syntax.places import PlacedText

TABLE = read_table(__file__)


def _tools(source: SourceFile, root: Node) -> Iterator[str]:
    tools = root.at("tools")
    if tools.value and not tools.items:
        source.reject(
            Code.BAD_HOST_VALUE, "must be a list. Write each tool as `- name: ...`.", root, "tools"
        )
    for index, tool in enumerate(tools.items):
        if not text_of(tool, "name"):
            source.reject(
                Code.MISSING_HOST_KEY,
                "has no `name`, which ADK needs. Add it.",
                root,
                "tools",
                index,
            )
        name = text_of(tool, "name") or tool.text
        if name and isinstance(name, str):
            yield TABLE["neutral_tools"].get(name, f"adk:{name}")


def _check(source: SourceFile, root: Node) -> None:
    name = str(text_of(root, "name") or "")
    if not name.isidentifier() or name == "user":
        source.reject(
            Code.BAD_HOST_NAME,
            "must be a Python identifier, and not 'user'. Rename it.",
            root,
            "name",
        )
    if text_of(root, "agent_class") in (None, "LlmAgent") and "instruction" not in root.entries:
        source.reject(
            Code.MISSING_HOST_KEY, "is missing, and ADK needs it. Add it.", root, "instruction"
        )
    instruction = source.placed(root, "instruction")
    for match in re.finditer(TABLE["doubled"], instruction.text):
        detail = (
            f"ADK takes {match[0]} for the variable {quoted(match[1])}, and fails without it: "
            "doubled braces are no escape. Move literal text to `static_instruction`."
        )
        source.warn_at(Code.TEMPLATE_VARIABLE, detail, instruction.place(*match.span()))
    for index, agent in enumerate(root.at("sub_agents").items):
        path = text_of(agent, "config_path")
        if isinstance(path, str) and not source.tree.kind(source.path.parent / path):
            detail = f"is {quoted(path)}, and there is no such file. Check the path."
            source.warn(Code.UNKNOWN_AGENT, detail, root, "sub_agents", index, "config_path")


class Adk(Host):
    """What its documentation says."""

    def fit(self, source: SourceFile) -> Fit:
        root = source.documents[0]
        keys = root.entries.keys()
        has_own_key = keys & TABLE["own_keys"]
        if not (has_own_key or keys & TABLE["prompts"]) or keys & TABLE["descriptor_keys"]:
            return Fit.NO
        if "name" not in keys:
            return Fit.POSSIBLE if "agent_class" in keys else Fit.NO
        is_adks = has_own_key or "gemini" in str(text_of(root, "model"))
        return Fit.SURE if is_adks or stem(source) == "root_agent" else Fit.LIKELY

    def read(self, source: SourceFile) -> Iterator[DescriptorDraft]:
        root = source.documents[0]
        if not root.entries:
            detail = "An ADK agent is a mapping of keys to values. Start with `name: ...`."
            source.error(Code.WRONG_TYPE, detail, root)
            return
        for key in TABLE["prompts"]:
            if not isinstance(text_of(root, key), str | None):
                source.error(
                    Code.WRONG_TYPE, f"must be text. Indent it under `{key}: |`.", root, key
                )
        variables = re.findall(TABLE["placeholder"], source.placed(root, "instruction").text)
        draft = draft_of(
            root,
            "adk",
            text_of(root, "name") or stem(source),
            other_keys(root, *TABLE["prompts"]),
            PlacedText.join((source.placed(root, key) for key in TABLE["prompts"]), "\n\n"),
            variables=list(dict.fromkeys(variables)) or None,
            tools={"allow": list(dict.fromkeys(_tools(source, root)))},
        )
        _check(source, root)
        draft.origins["briefing",] = ("instruction",)
        yield draft


HOST = Adk(**TABLE)
