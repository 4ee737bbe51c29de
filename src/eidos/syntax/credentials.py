"""Finds literal secrets, in data and in running text."""

import base64
import re
from collections.abc import Iterator, Mapping

from eidos.problems import Keys
from eidos.syntax.searching import folded, lines_with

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
_TOKEN = re.compile(rf"(?:{_KNOWN_SHAPE.pattern})[\w./+-]{{0,2000}}(?<!\.)")
_KEY_BODY = re.compile(r"(?:\s|\\n)+([A-Za-z0-9+/]{60,})")
_IN_TEXT = re.compile(
    r"(?i)(?:(?:(?<!page)(?<!page_)token|secret|password|passwd"
    r"|(?:api|access|secret|private)[-_ ]?key)[\"'`*]{0,3}"
    r"(?: is| ?[:=])[ *]{0,4}[\"'`]?(?=[\w+/!#%^~-]{16})|\bbearer (?=[\w+/!#%^~-]{16})"
    r"|://[^\s/:@]{1,80}:(?=[^\s/@]{1,200}@))"
    r"([\w+/!#%^~-]{10,200}+=?=?+)(?![.(\[]\w|\.\.|\u2026)"
)
_MADE_UP = re.compile(
    r"(?i)example|sample|dummy|fake|your|test|secret|passw|token|placeholder|redacted|change"
    r"|here|x{4}|0{6}|1234|abcd|abc123|a1b2|\.\.\.|eyJzdWIiOiIxMjM0NTY3ODkw"
    r'|^0x[\da-f]{40}$|\{"alg"'  # An address on a blockchain, and the public part of a JWT.
)
_SIGNS = (
    *("sk-", "k_live_", "k_test_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-"),
    *("xox", "akia", "asia", "aiza", "hf_", "npm_", "eyj", "hooks.slack", "://", "bearer "),
    *("token", "secret", "passw", "key"),
)


def secrets_in(text: str) -> list[tuple[int, int]]:
    """Where running text holds a secret. Prompts teach with made-up ones, which are left out."""
    found: dict[int, int] = {}
    for start, end in lines_with(folded(text), _SIGNS):
        for match in _TOKEN.finditer(text, start, end):
            if match[0].startswith("-----"):
                body = _KEY_BODY.match(text, match.end())
                found.update([body.span(1)] if body else [])
            elif _is_random(match[0]):
                found[match.end()] = match.start()
        for match in _IN_TEXT.finditer(text, start, end):
            if _is_random(match[1]) and not _STAND_IN.search(match[1]):
                found.setdefault(match.end(), match.start(1))
    return sorted((min(span), max(span)) for span in found.items())


def without_secrets(text: str) -> str:
    """The text with stars in the place of each secret."""
    for start, end in secrets_in(text):
        text = text[:start] + "*" * (end - start) + text[end:]
    return text


def _is_random(value: str) -> bool:
    """Whether letters and digits alternate as they do in no word or name."""
    changes = re.findall(r"[a-zA-Z](?=\d)|\d(?=[a-zA-Z])|[a-z](?=[A-Z](?![a-z]{2}))", value)
    is_varied = len(changes) >= (4 if value[:4] not in ("AKIA", "ASIA") else 1)
    is_made_up = _MADE_UP.search(value) or _MADE_UP.search(_decoded(value))
    return is_varied and len(set(value)) >= 10 and not is_made_up


def _decoded(value: str) -> str:
    """The text that a value holds in Base64, as a Kubernetes secret does. Else nothing."""
    try:
        padded = value + "=" * (-len(value) % 4)
        return base64.b64decode(padded, validate=True).decode("ascii")
    except ValueError:
        return ""


def secret_keys(data: object, keys: Keys = (), name: str = "") -> Iterator[Keys]:
    """The keys of each secret in nested data, known by its shape or by the name that it has."""
    if isinstance(data, Mapping):
        for key, value in data.items():
            label = data.get("name", data.get("key")) if key == "value" else key
            yield from secret_keys(value, (*keys, key), str(label))
    elif isinstance(data, tuple | list):
        flag = ""
        for index, item in enumerate(data):
            is_flag = isinstance(item, str) and item.startswith("-")
            yield from secret_keys(item, (*keys, index), "" if is_flag else flag)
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
