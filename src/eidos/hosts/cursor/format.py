"""Cursor's agents: `.cursor/agents/NAME.md`. It is said to run other hosts' agents too."""

from collections.abc import Iterator

from eidos.hosts.access import Access
from eidos.hosts.checks import check_keys
from eidos.hosts.header import draft_of, header_of, name_of, other_keys
from eidos.hosts.host import Fit, Host
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import Faults, Own, read_table


class Cursor(Host):
    """What third parties say of it."""

    def fit(self, source: SourceFile) -> Fit:
        is_at_home = source.path.absolute().parent.match(".cursor/agents")
        return Fit.SURE if is_at_home and "description" in header_of(source).entries else Fit.NO

    def read(self, source: SourceFile) -> Iterator[DescriptorDraft]:
        header = header_of(source)
        own = other_keys(header)
        check_keys(source, header, self, source.warn)
        tools = self.policy(own).as_field()
        yield draft_of(header, "cursor", name_of(source), own, source.body, tools=tools)

    def policy(self, own: Own) -> Access:
        denied = ("edit", "write") if own.get("readonly") else ()
        return Access.of_lists(None, denied, deny_keys=("readonly",))

    def dead(self, own: Own) -> Faults:
        if "tools" in own:
            yield ("tools",), "is not read by Cursor. Its one limit is `readonly: true`."


HOST = Cursor(**read_table(__file__))


def warning(declared: Access, target: str) -> str | None:
    """Say what Cursor would make of another host's file, if that is more than was declared."""
    if target in HOST.borrows and Access().beyond(declared):
        return "Cursor is said to run this file too, and to read no list of tools in it."
    return None
