"""The hosts whose agent is a Markdown page with a list of tools in its header."""

import re
from collections.abc import Iterable, Iterator

from eidos.hosts.access import Access, AccessRule, Decision
from eidos.hosts.checks import check_length
from eidos.hosts.header import (
    draft_of,
    header_of,
    name_of,
    names_in,
    other_keys,
    stem,
    text_of,
    tool_names,
)
from eidos.hosts.host import Host
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import Own, Words
from eidos.problems import Code
from eidos.syntax.nodes import Node


class PageHost(Host):
    """One reader for all of them."""

    own_keys: Words = ()
    """No other host has these, so a file with one is this host's."""
    own_models = "(?!)"
    """A pattern for the models that show the same."""
    tool_lists: Words = ("tools",)
    lesser: Own
    """An ability, with the tools that give only part of it, in lower case."""
    binding: Words = ()
    """Those abilities for which it is a widening to give the whole in place of such a part."""

    def read(self, source: SourceFile) -> Iterator[DescriptorDraft]:
        """Draft the agent. Its list of tools is not kept if a build would spell it so anyway."""
        header = header_of(source)
        for key in self.tool_lists:
            _check_list(source, header, key)
        own = {**self.check(source), **other_keys(header)}
        access = self.policy(header.text)
        if own.keys() & self.tool_keys == {"tools"} and access.allow is not None:
            spelt = [self.spell_neutral(tool) for tool in access.allow]
            is_usual = all(spelt) and set(names_in(own, "tools")) == set().union(*spelt)
            is_suspect = self.keys.is_closed and source.rejections  # Its form may be the fault.
            if is_usual and not is_suspect and not any(self.side_effects(own)):
                del own["tools"]
        draft = draft_of(
            header, self.name, name_of(source), own, source.body, tools=access.as_field()
        )
        if self.is_named_by_file:
            draft.fields["id"] = stem(source)
        elif self.shows_name:
            draft.fields["name"] = text_of(header, "display_name") or name_of(source)
        yield draft

    def check(self, source: SourceFile) -> Own:
        """Note a page's problems, and give the keys that its place adds to its header's."""
        raise NotImplementedError

    def is_own_tool(self, name: str) -> bool:
        """Tell whether a tool's name shows a file to be this host's."""
        return not self.to_neutral(name)[0].startswith(f"{self.name}:")

    def has_own_signs(self, header: Node) -> bool:
        """Tell whether a header has a key, a tool or a model that no other host has."""
        has_tool = any(map(self.is_own_tool, tool_names(header, "tools")))
        has_model = re.fullmatch(self.own_models, str(text_of(header, "model")))
        return bool(has_tool or has_model or header.entries.keys() & self.own_keys)

    def listed(self, own: Own, key: str = "tools") -> list[str] | None:
        """Give the tools under a key in neutral names, or None if the key is absent."""
        tools = (tool for name in names_in(own, key) for tool in self.to_neutral(name))
        return list(dict.fromkeys(tools)) if key in own else None

    def limits(self, own: Own) -> Iterator[AccessRule]:
        """Find the abilities that a list holds only lesser tools of, such as Glob without Grep."""
        names = [name.partition("(")[0] for name in names_in(own, "tools")]
        for ability, parts in self.lesser.items():
            listed = [n for n in names if ability in self.to_neutral(n) and n not in self.retired]
            if listed and all(name.rpartition("/")[2].lower() in parts for name in listed):
                limit, is_binding = f"only {', '.join(listed)} is listed", ability in self.binding
                yield AccessRule(ability, Decision.LIMITED, ("tools",), "*", limit, is_binding)

    def spelt_anew(self, grant: Access, old: Iterable[str]) -> list[str] | None:
        """Give the allow list in the host's names. An old name that is still granted is kept."""
        if grant.allow is None:
            return None
        kept = [name for name in old if set(self.to_neutral(name)) <= set(grant.allow)]
        said = {tool for name in kept for tool in self.to_neutral(name)}
        added = (name for tool in grant.allow if tool not in said for name in self.spell(tool))
        return list(dict.fromkeys((*kept, *added)))


def _check_list(source: SourceFile, header: Node, key: str) -> None:
    if key not in header.entries:
        return
    names, value = tool_names(header, key), header.at(key).text
    check_length(header, key, len(names))
    if isinstance(value, dict) or any(isinstance(item, dict | list) for item in value or ()):
        detail = "must be a list of tool names, or names parted by commas."
        source.error(Code.WRONG_TYPE, detail, header, key)
    elif key == "tools" and not names and value != []:
        detail = "has no value, and was read as no tools. Write [] for none, or remove it for all."
        source.warn(Code.BLANK_TOOLS, detail, header, key)
