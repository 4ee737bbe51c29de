"""A prompt with no format at all: its text is the briefing, and its file gives the name."""

from collections.abc import Iterator

from eidos.hosts.header import header_of, page_draft, stem, text_of
from eidos.hosts.host import MARKDOWN, Fit, Host
from eidos.hosts.source import DescriptorDraft, SourceFile


def _read(source: SourceFile) -> Iterator[DescriptorDraft]:
    yield page_draft(source, "text", name=text_of(header_of(source), "name") or stem(source))


# Any text would fit, so this format is used only for a file that was named.
HOST = Host("text", (*MARKDOWN, ".txt"), lambda source: Fit.NO, _read)
