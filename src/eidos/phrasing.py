"""How messages quote a value, count, list, and suggest the word that was meant."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest

# Keys that mean something of their own, however like another they are: `mode` is not `model`.
_OWN_WORDS = ("mode", "modes", "role", "rules", "type", "tags", "title", "note", "notes", "date")


def printable(text: str) -> str:
    """The text with whatever could move a terminal's cursor, or hide, written as an escape."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def quoted(value: object) -> str:
    """A value as a message shows it: short, and safe to print."""
    text = repr(value[:80] if isinstance(value, str) else value)
    return text if len(text) <= 60 else f"{_cut(text, 56)}...{text[-1]}"


def _cut(text: str, length: int) -> str:
    """Give the start of a text, without the start of a secret, which could no longer be masked."""
    last = re.split(r"[^\w+=%!#^~-]", text[:length])[-1]
    is_random = re.search(r"\d[A-Za-z]|[a-z][A-Z]{2}", last)
    return text[: length - len(last)] if is_random else text[:length]


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a misspelling of."""
    import difflib

    by_letters = {_letters(candidate): candidate for candidate in known}
    letters = _letters(word[:80])
    for match in difflib.get_close_matches(letters, by_letters, cutoff=0.75):
        if letters not in _OWN_WORDS or match.removesuffix("s") == letters:
            return by_letters[match]
    return None


def is_slip(word: str, known: str) -> bool:
    """Whether one letter more, less, changed or swapped makes `word` of a longer known word."""
    first, second = word.casefold(), known.casefold()
    if len(second) < 6 or first == second or abs(len(first) - len(second)) > 1:
        return False
    pairs = enumerate(zip_longest(first, second))
    same = next(index for index, (one, other) in pairs if one != other)
    first, second = first[same:], second[same:]
    is_swap = first[:2] == second[1::-1] and first[2:] == second[2:]
    return is_swap or first[1:] in (second, second[1:]) or first == second[1:]


def did_you_mean(word: str, known: Iterable[str], otherwise: str = "") -> str:
    """A sentence that suggests the nearest known word, or `otherwise` when none is near."""
    match = closest(word, known)
    return f"Did you mean {match!r}?" if match else otherwise


def choose_from(word: str, known: Collection[str]) -> str:
    """A sentence that suggests the nearest known word, or else lists them all."""
    return did_you_mean(word, known, f"Use one of: {', '.join(known)}.")


def brief(text: str, length: int = 120) -> str:
    """A text on one line, cut to a length."""
    line = " ".join(text.split())
    return line if len(line) <= length else f"{_cut(line, length - 3)}..."


def counted(number: int, noun: str) -> str:
    """`1 error`, `2 errors`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def series(items: Sequence[str], word: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else items[0]


def some_of(names: Sequence[str], most: int = 5) -> str:
    """Name the first few, and say how many more there are."""
    rest = [f"{len(names) - most:,} more"] if len(names) > most + 1 else names[most:]
    return series([*names[:most], *rest])


def _letters(word: str) -> str:
    return word.casefold().replace("_", "").replace("-", "").replace(" ", "")
