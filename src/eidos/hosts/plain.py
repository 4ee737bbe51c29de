"""A prompt with no format at all: its text is the briefing, and its file gives the name."""

from collections.abc import Iterator

from eidos.hosts.header import draft_of, header_of, name_of, other_keys
from eidos.hosts.host import MARKDOWN, Host
from eidos.hosts.source import DescriptorDraft, SourceFile


class PlainText(Host):
    """Any text would fit, so this format is used only for a file that was named."""

    def read(self, source: SourceFile) -> Iterator[DescriptorDraft]:
        header = header_of(source)
        draft = draft_of(header, "text", name_of(source), other_keys(header), source.body)
        del draft.fields["id"]  # It is made from the name, which is any text here.
        yield draft


HOST = PlainText(name="text", suffixes=(*MARKDOWN, ".txt"))
