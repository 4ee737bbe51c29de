"""Finds literal secrets in a host's keys. A store keeps every revision, so none may enter it."""

import re
from collections.abc import Iterator, Mapping

from eidos.descriptor.agent import AgentDescriptor
from eidos.problems import Code, Keys, Problem

_SECRET_NAME = re.compile(
    r"(?:token|secret|password|passwd|passphrase|credentials?|authorization|cookie"
    r"|(?:api|access|secret|private|subscription|license|auth|account|app|master)[-_ ]?key)$",
    re.IGNORECASE,
)
# As often a project's key or a kind of login, so only a long value counts.
_DOUBTFUL_NAME = re.compile(r"(?:_KEY|(?i:[-_](?:pat|pwd|pass|auth)))$")
_KNOWN_SHAPE = re.compile(
    r"(?<![\w-])(?:sk-[\w-]{20}|[sr]k_(?:live|test)_\w{16}|gh[pousr]_\w{20}|github_pat_\w{20}"
    r"|glpat-[\w-]{20}|xox[abprs]-[\w-]{10}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{35}"
    r"|(?:hf|npm)_[A-Za-z0-9]{30}|eyJ[\w-]{10,2000}\.eyJ[\w-]{10})"
    r"|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----|hooks\.slack\.com/services/T\w+/B"
)
_URL_PASSWORD = re.compile(r"://[^\s/:@]{0,200}:([^\s/@]{1,500})@")
_SCHEME = r"(?:bearer|basic|token)\s+"
# `?api_key=VALUE`, `API_KEY=VALUE`, `Authorization: Bearer VALUE` and `--token VALUE`.
_ASSIGNMENT = re.compile(
    rf"(?<![\w-])(?:([\w-]{{1,80}})(?:=|:\s*(?={_SCHEME}))|(--[\w-]{{1,80}})\s+(?=\S{{0,80}}\d))"
    rf"(?=[\"']?((?:{_SCHEME})?[^\s&;\"']{{1,500}}))",
    re.IGNORECASE,
)
_STAND_IN = re.compile(
    r"\$[{(]|^\$\w+$|^\$env:|\{\{|^\{(?:env|file):|^\{\w+\}$|^%\w+%$|^<.*>$"  # A reference.
    r"|^(?:https?|op|vault|file)://|^env:|^(?:~|\.{0,2})/[\w.-]+[/.]|^[A-Za-z]:\\"  # Its place.
    r"|(?-i:^[A-Z]+(?:_[A-Z]+\d?)+$)"  # A variable's name.
    r"|^your[-_]|^[x*.]+$|^(?:true|false|none|null|required|optional|allow|deny|ask"
    r"|bearer|basic|oauth2?|include|omit)$",
    re.IGNORECASE,
)
_DETAIL = (
    "holds what looks like a literal secret, and a store keeps every revision. "
    "Refer to an environment variable in its place, such as ${API_KEY}."
)


def literal_secrets(agent: AgentDescriptor) -> list[Problem]:
    """A problem for each secret under `hosts`. It gives the place, never the value."""
    places = _places(agent.hosts, ("hosts",), "")
    return [Problem(Code.INVALID_VALUE, _DETAIL, keys) for keys in places]


def _places(data: object, keys: Keys, name: str) -> Iterator[Keys]:
    if isinstance(data, Mapping):
        for key, value in data.items():
            label = data.get("name", data.get("key")) if key == "value" else key
            yield from _places(value, (*keys, key), str(label))
    elif isinstance(data, tuple):
        flag = ""
        for index, item in enumerate(data):
            is_flag = isinstance(item, str) and item.startswith("-")
            yield from _places(item, (*keys, index), "" if is_flag else flag)
            flag = item if is_flag and "=" not in item else ""
    elif isinstance(data, str | int) and _is_secret(name, str(data)):
        yield keys


def _is_secret(name: str, text: str) -> bool:
    if _KNOWN_SHAPE.search(text) or any(map(_is_literal, _URL_PASSWORD.findall(text))):
        return True
    named = [(key or flag, value) for key, flag, value in _ASSIGNMENT.findall(text)]
    if re.search("(?i)pass(?:word|phrase)$", name):
        text = text.replace(" ", "")
    return any(
        _is_literal(value)
        for key, value in [(name, text), *named]
        if _SECRET_NAME.search(key) or (len(value) >= 12 and _DOUBTFUL_NAME.search(key))
    )


def _is_literal(value: str) -> bool:
    value = re.sub(f"(?i)^{_SCHEME}", "", value.strip())
    # Words with spaces between them describe a secret; `a=b; c=d` is a cookie.
    is_prose = " " in value and "=" not in value
    return len(value) >= 4 and not is_prose and not _STAND_IN.search(value)
