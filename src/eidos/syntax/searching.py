"""Finding the few lines of a long text that are worth a pattern's time."""

from collections.abc import Iterable


def folded(text: str) -> str:
    """The text in lower-case ASCII, with every character at its offset."""
    return text.encode("ascii", "replace").lower().decode()


def lines_with(text: str, words: Iterable[str]) -> list[tuple[int, int]]:
    """The start and end of each line that holds one of the words, in order."""
    lines: dict[int, int] = {}
    for word in words:
        end = 0
        while (found := text.find(word, end)) >= 0:
            end = text.find("\n", found + 1)
            end = len(text) if end < 0 else end
            lines[text.rfind("\n", 0, found + 1) + 1] = end
    return sorted(lines.items())
