"""Data as YAML that reads back the same under versions 1.1 and 1.2.

PyYAML's own writer turns a whole text into one escaped line if any of its lines ends in a space,
as Markdown's often do.
"""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping

_WIDTH = 100
_PLAIN = re.compile(r"[^\W\d](?:[^:#]|:(?=\S)|(?<=\S)#)*(?<!\s)")
_WORDS = {"true", "false", "null", "yes", "no", "on", "off", "y", "n"}


def write_yaml(data: Mapping[str, object], *, quote_all: bool = False) -> str:
    """A mapping as a person would write it, or with each text quoted on one line."""
    return "".join(f"{line}\n" for line in _entries(data, "", quote_all))


def _entries(data: Mapping[str, object], indent: str, quote_all: bool) -> Iterator[str]:
    for key, value in data.items():
        yield from _value(f"{indent}{_scalar(key, False)}:", value, f"{indent}  ", quote_all)


def _value(head: str, value: object, indent: str, quote_all: bool) -> Iterator[str]:
    if isinstance(value, Mapping) and value:
        lines = list(_entries(value, indent, quote_all))
        is_item = head.strip() == "-"
        yield from [f"{head} {lines[0].lstrip()}", *lines[1:]] if is_item else [head, *lines]
    elif isinstance(value, list | tuple) and value:
        if line := _short_list(head, value, quote_all):
            yield line
            return
        yield head
        for item in value:
            yield from _value(f"{indent}-", item, f"{indent}  ", quote_all)
    elif isinstance(value, str) and not quote_all:
        yield from _text(head, value, indent)
    else:
        yield f"{head} {_scalar(value, quote_all)}"


def _short_list(head: str, items: list[object] | tuple[object, ...], quote_all: bool) -> str | None:
    if not all(isinstance(item, str) and not re.search(r"\s", item) for item in items):
        return None
    words = (_scalar(item, quote_all or bool(re.search(r"[][{},:?]", str(item)))) for item in items)
    line = f"{head} [{', '.join(words)}]"
    return line if len(line) <= _WIDTH else None


def _text(head: str, text: str, indent: str) -> Iterator[str]:
    inner = text.removesuffix("\n")
    if "\n" in text and text[0] != "\n" and inner.rpartition("\n")[2].strip():
        yield f"{head} |{'2' if inner[0].isspace() else ''}{'-' if inner == text else ''}"
        yield from (indent + line if line else "" for line in inner.split("\n"))
    elif len(head) + len(text) >= _WIDTH and " " in text and text == " ".join(text.split()):
        yield f"{head} >-"
        lines = textwrap.wrap(text, _WIDTH - 12, break_long_words=False, break_on_hyphens=False)
        yield from (indent + line for line in lines)
    else:
        yield f"{head} {_scalar(text, False)}"


def _scalar(value: object, quote: bool) -> str:
    if isinstance(value, str) and not quote and value.isprintable():
        if _PLAIN.fullmatch(value) and value.lower() not in _WORDS:
            return value
        if ('"' in value or "\\" in value) and "'" not in value:
            return f"'{value}'"
    text = json.dumps(value, ensure_ascii=False)
    # YAML 1.1 takes `1e-05` for text.
    return text.replace("e", ".0e") if isinstance(value, float) and "." not in text else text
