"""Finds and masks literal secrets, in data and in running text."""

import base64
import functools
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from eidos.problems import Keys
from eidos.syntax.lines import substituted

Span = tuple[int, int]

# Most commands import this module and never search, so `re` compiles each pattern on first use.
_SECRET_NAME = (
    r"(?i)(?:token|secret|password|passwd|passphrase|credentials?|authorization|cookie"
    r"|(?:api|access|secret|private|subscription|license|auth|account|app|master)[-_ ]?key)$"
)
# As often a project's key or a kind of login, so only a long value counts.
_DOUBTFUL_NAME = r"(?:_KEY|(?i:[-_](?:pat|pwd|pass|auth)))$"
_STAND_IN = (
    r"(?i)\$[{(]|^\$\w+$|^\$env:|\{\{|^\{(?:env|file):|^\{\w+\}$|^%\w+%$|^<.*>$"  # A reference.
    r"|^(?:https?|op|vault|file)://|^env:|^(?:~|\.{0,2})/[\w.-]+[/.]|^[A-Za-z]:\\"  # Its place.
    r"|(?-i:^[A-Z]+(?:_[A-Z]+\d?)+$)"  # A variable's name.
    r"|^(?:[a-z]{2,6}[-_]){0,2}(?:your[-_]|[x*.]+$)|^(?:true|false|none|null|required|optional"
    r"|allow|deny|ask|bearer|basic|oauth2?|include|omit)$"
)

# Each provider's prefix, the least that must follow it, and how much follows in a real token.
_PROVIDERS = {
    "sk-": (r"[\w-]{20}", 32),
    **dict.fromkeys(("sk_live_", "sk_test_", "rk_live_", "rk_test_"), (r"\w{16}", 24)),
    **dict.fromkeys(("ghp_", "gho_", "ghu_", "ghs_", "ghr_"), (r"\w{20}", 36)),
    "github_pat_": (r"\w{20}", 82),
    "glpat-": (r"[\w-]{20}", 20),
    "xox": (r"[abprs]-[\w-]{10}", 45),
    **dict.fromkeys(("AKIA", "ASIA"), (r"[A-Z0-9]{16}", 16)),
    "AIza": (r"[\w-]{35}", 35),
    **dict.fromkeys(("hf_", "npm_", "gsk_", "xai-"), (r"[A-Za-z0-9]{30}", 34)),
    "eyJ": (r"[\w-]{10,2000}\.eyJ[\w-]{10}", 100),
    "hooks.slack.com/services/": (r"T\w+/B", 44),
}
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:[\s+-]|\\[rn])++"
    r"([A-Za-z0-9+/]{16,}+(?:[A-Za-z0-9+/=\s\\]|-(?!--))*+)"
)
_URL_PASSWORD = r"://[^\s/:@]{0,200}:([^\s/@]{1,500})@"
_URL_KEY = r"[?&]key=([\w-]{16,500})"
# A step through one command's arguments: a quoted text, a continued line, or a character.
_STEP = r"""(?>"(?!,)[^"\n]{0,200}"|'(?!,)[^'\n]{0,200}'|\\\n|[^\n|;&,)])"""
_ARGUMENTS = rf" {_STEP}{{0,200}}?(?<=\s)"
_PASSWORD_FLAG = (
    rf"(?:(?P<curl>curl (?:[^\n|;]{{0,200}}?|{_STEP}{{0,200}}?)(?<=\s)(?:-u|--user) +)"
    rf"|(?:mysql|mariadb)[\w-]*{_ARGUMENTS}-p|sshpass +-p *"
    rf"|(?:redis-cli{_ARGUMENTS}(?:-a|--pass)|docker login{_ARGUMENTS}-p)(?:=| +))"
    r"(?(curl)(?P<user>[\w.@-]{0,80}:)?)"
    r"""(?P<quote>\\?["'](?![\s,]))?(?(curl)(?(user)|[\w.@-]{0,80}:))"""
    # Outside quotes, an operator ends the password and starts another command.
    r"""((?(quote)(?!(?P=quote))[^\n]|(?:\\[;|&]|[^\s"');|&`<>])){1,500})"""
)
_LABELS = ("token", "secret", "passw", "api", "access", "private", "bearer")
_LABELLED = (
    r"(?i)(?:(?:(?<!page)(?<!page_)token|secret|password|passwd"
    r"|(?:api|access|secret|private)[-_ ]?key)[\"'`*]{0,3}(?: is| ?[:=])[ *]{0,4}[\"'`]?|\bbearer )"
    r"([\w+/!#%^~-]{16,200}+=?=?+)(?![.(\[]\w|\.\.|\u2026)"
)
_JWT_EXAMPLE = "eyJzdWIiOiIxMjM0NTY3ODkw"
_MADE_UP = (
    r"(?i)example|sample|dummy|fake|your|test|secret|passw|token|placeholder|redacted|change"
    rf"|here|x{{4}}|0{{6}}|1234|abcd|abc123|a1b2|\.\.\.|{_JWT_EXAMPLE}"
    r'|^0x[\da-f]{40}$|\{"alg"'  # An address on a blockchain, and the public part of a JWT.
)
_FILLER = rf"([xX0])\1{{7}}|\.\.\.|EXAMPLE$|{_JWT_EXAMPLE}"

_SCHEME = r"(?:bearer|basic|token)\s+"
# `?api_key=VALUE`, `API_KEY=VALUE`, `Authorization: Bearer VALUE` and `--token VALUE`.
_ASSIGNMENT = (
    rf"(?i)(?<![\w-])(?:([\w-]{{1,80}})(?:=|:\s*(?={_SCHEME}))|(--[\w-]{{1,80}})\s+(?=\S{{0,80}}\d))"
    rf"(?=\\?[\"']?((?:{_SCHEME})?[^\s&;\"']{{1,500}}))"
)

# Data as YAML, JSON and TOML print it, also in a diff and inside a JSON string.
_PRINTED_KEY = (
    r"(?<![\w-])(?P<flag>--?[\w-]{1,80}+)(?:\\?[\"'])?(?:,(?:\s*\n[-+]?)?|\s*\n[-+]? *- )[ \t]*+"
    r"|(?<![\w-])(?P<key>[\w-]{1,80}+(?: (?i:key))?)(?:\\?[\"'])?"
    r"(?:[ \t]*+:(?!//)|[ \t]++=|=(?=[ \"']))[ \t]*+"
)
_QUOTED = (
    r'(?s)"""(.*?)"""|\'\'\'(.*?)\'\'\'|"((?:[^"\\]|\\.)*+)"|\'((?:[^\']|\'\')*+)\'|\\"(.*?)\\"'
)
_NEXT_ENTRY = r"[}\]]|\n[-+ ]? *- \w+:"


def secrets_in(text: str) -> list[Span]:
    """Find the secrets of running text. Prompts teach with made-up ones, which are left out."""
    spans = [match.span(1) for match in re.finditer(_PRIVATE_KEY, text) if len(match[1]) >= 60]
    for match, length in _tokens(text):
        is_whole = len(match[1]) >= length and not _is_placeholder(match[1])
        if is_whole or _is_random(match[0]):
            spans.append(match.span())
    for match in (*_labelled(text), *re.finditer(_URL_PASSWORD, text)):
        if _is_random(match[1]) and not re.search(_STAND_IN, match[1]):
            spans.append(match.span(1))
    return _merged(spans)


def secret_keys(data: object, keys: Keys = (), name: str = "") -> Iterator[Keys]:
    """Find the keys of each secret in settings, known by its shape or by the name that it has."""
    for place, label, text in _texts(data, keys, name):
        if _is_named_secret(label, text) or _secrets_in_setting(text):
            yield place


def descriptor_secrets(fields: Mapping[str, object]) -> list[Keys]:
    """Find the keys of each secret in a descriptor's `to_dict()`, in prompts as under `hosts`."""
    prose = {key: value for key, value in fields.items() if key != "hosts"}
    places = [place for place, _, text in _texts(prose) if secrets_in(text)]
    return [*places, *secret_keys(fields.get("hosts"), ("hosts",))]


def without_secrets(text: str) -> str:
    """Put stars in the place of each secret, in prose or in printed data. Offsets are kept."""
    spans = _merged([*_secrets_in_setting(text), *_secrets_in_printed_data(text)])
    stars = ((start, end, re.sub(r"[^\n]", "*", text[start:end])) for start, end in spans)
    return substituted(text, stars)


def masked(data: Any, name: str = "") -> Any:
    """Copy nested data with its secrets masked. `name` is the key that the data stands under."""
    if isinstance(data, Mapping):
        return {masked(key): masked(value, label) for key, label, value in _children(data)}
    if isinstance(data, tuple | list):
        return [masked(value, label) for _, label, value in _children(data)]
    if isinstance(data, str | int) and _is_named_secret(name, str(data)):
        return "***"
    return without_secrets(data) if isinstance(data, str) else data


def _children(data: object) -> Iterator[tuple[Any, str, object]]:
    """Yield each item's key, the name that says what it holds, and its value."""
    if isinstance(data, Mapping):
        for key, value in data.items():
            label = data.get("name", data.get("key")) if key == "value" else key
            yield key, str(label), value
    elif isinstance(data, tuple | list):
        flag = ""
        for index, item in enumerate(data):
            is_flag = isinstance(item, str) and item.startswith("-")
            yield index, "" if is_flag else flag, item
            flag = item if is_flag and "=" not in item else ""


def _texts(data: object, keys: Keys = (), name: str = "") -> Iterator[tuple[Keys, str, str]]:
    if isinstance(data, str | int):
        yield keys, name, str(data)
    for key, label, value in _children(data):
        if isinstance(key, str) and " " in key:  # A pattern for a command.
            yield keys, "", key
        yield from _texts(value, (*keys, key), label)


def _tokens(text: str) -> Iterator[tuple[re.Match[str], int]]:
    for prefix, (least, length) in _PROVIDERS.items():
        if prefix in text:
            back = f".{{{len(prefix)}}}"
            start = rf"{re.escape(prefix)}(?:(?<![\w-]{back})|(?<=\\[nt]{back}))"
            for match in re.finditer(rf"{start}({least}[\w./+-]{{0,2000}})(?<!\.)", text):
                yield match, length


def _labelled(text: str) -> Iterator[re.Match[str]]:
    """Find `password: VALUE` and its like. A search that ignores case would be ten times slower."""
    lowered = text.encode("ascii", "replace").lower().decode()  # Keeps every offset.
    pattern = re.compile(_LABELLED)
    for label in _LABELS:
        for place in re.finditer(label, lowered):
            if match := pattern.match(text, place.start()):
                yield match


@functools.lru_cache(maxsize=256)  # The same names of tools come again and again.
def _secrets_in_setting(text: str) -> list[Span]:
    """Find the secrets of a command, a URL or a header, where no value is there to teach."""
    spans = secrets_in(text)
    spans += [match.span(1) for match in re.finditer(_PRIVATE_KEY, text)]
    spans += [match.span() for match, _ in _tokens(text) if not _is_placeholder(match[1])]
    for pattern in (_URL_PASSWORD, _URL_KEY, _PASSWORD_FLAG):
        for match in re.finditer(pattern, text):
            last = match.re.groups
            if _is_literal(match[last].replace(" ", "")):
                spans.append(match.span(last))
    for match in re.finditer(_ASSIGNMENT, text):
        if _is_named_secret(match[1] or match[2], match[3]):
            spans.append(match.span(3))
    return spans


def _secrets_in_printed_data(text: str) -> Iterator[Span]:
    keys = list(re.finditer(_PRINTED_KEY, text))
    for index, key in enumerate(keys):
        names = [key["flag"] or key["key"]]
        if key["key"] == "value":
            names = _names_beside(key, keys[max(index - 2, 0) : index + 2])
        names = [name for name in names if _may_name_a_secret(name)]
        if not names:
            continue
        start, end = _printed_value(key)
        value = "".join(line.strip(" +-") for line in text[start:end].split("\n"))
        if _is_named_secret(names[0], value) and not (key["flag"] and text[start] == "-"):
            yield start, end


def _may_name_a_secret(name: str) -> bool:
    return bool(re.search(_SECRET_NAME, name) or re.search(_DOUBTFUL_NAME, name))


def _names_beside(value: re.Match[str], keys: list[re.Match[str]]) -> list[str]:
    """Read the name of an entry such as `{name: X-API-Key, value: …}`, in either order."""
    names = []
    for key in keys:
        first, last = sorted((key.end(), value.end()))
        if key["key"] in ("name", "key") and not re.search(_NEXT_ENTRY, key.string[first:last]):
            names.append(key.string[slice(*_printed_value(key))])
    return names


def _printed_value(key: re.Match[str]) -> Span:
    """Find the scalar after a key: quoted, plain, or on the deeper lines below."""
    text, start = key.string, key.end()
    if quoted := re.compile(_QUOTED).match(text, start):
        return quoted.span(quoted.lastindex or 0)
    line = text[max(key.start() - 4000, 0) : key.start()].rpartition("\n")[2]
    rest = text[start : start + 4000].partition("\n")[0]
    if key["key"] and re.fullmatch(r"(?:[|>][-+\d]*)?", rest):
        deeper = re.compile(rf"(?:\n[-+ ] {{{len(line)},}}+(?![\w-]+:\s|- ).+)+")
        block = deeper.match(text, start + len(rest))
        return block.span() if block else (start, start)
    if rest.startswith(("{", "[")):
        return start, start
    plain = re.split(r"\s#|\\n", rest)[0]
    if "{" in line or "[" in line or rest.endswith("}"):
        plain = re.split(r"[,\]}]", plain)[0]
    elif " " in plain and re.search(r"\w $", line):
        return start, start  # A sentence, such as "Never share a password: ask for one."
    return start, start + len(plain.rstrip(", "))


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            start, last_end = merged.pop()
            end = max(end, last_end)
        merged.append((start, end))
    return merged


def _is_named_secret(name: str, value: str) -> bool:
    if re.search("(?i)pass(?:word|phrase)$", name):
        value = value.replace(" ", "")
    is_named = _may_name_a_secret(name) if len(value) >= 12 else re.search(_SECRET_NAME, name)
    return bool(is_named) and _is_literal(value)


def _is_literal(value: str) -> bool:
    value = re.sub(f"(?i)^{_SCHEME}", "", value.strip())
    # Words with spaces between them describe a secret; `a=b; c=d` is a cookie.
    is_prose = " " in value and "=" not in value
    return len(value) >= 4 and not is_prose and not re.search(_STAND_IN, value)


def _is_placeholder(body: str) -> bool:
    """Tell whether what follows a provider's prefix is filler, words, or the alphabet in order."""
    is_words = not re.search(r"[A-Za-z0-9]{14}", body)
    in_order = sum(ord(after) - ord(before) == 1 for before, after in pairwise(body.lower()))
    is_monotonous = len(set(body)) < 4 or in_order > 0.75 * len(body)
    return is_words or is_monotonous or bool(re.search(_FILLER, body))


def _is_random(value: str) -> bool:
    """Tell whether letters and digits alternate as they do in no word or name."""
    changes = re.findall(r"[a-zA-Z](?=\d)|\d(?=[a-zA-Z])|[a-z](?=[A-Z](?![a-z]{2}))", value)
    if len(changes) < 4 or len(set(value)) < 10:
        return False
    return not (re.search(_MADE_UP, value) or re.search(_MADE_UP, _decoded(value)))


def _decoded(value: str) -> str:
    """Read a value as Base64, which a Kubernetes secret is. Give nothing if it is not."""
    try:
        padded = value + "=" * (-len(value) % 4)
        return base64.b64decode(padded, validate=True).decode("ascii")
    except ValueError:
        return ""
