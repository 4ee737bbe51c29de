"""Text from a server, a program or an exception, made fit for an error message."""

import os
import re
from collections.abc import Iterable

from eidos.syntax.credentials import without_secrets

_SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASSW|CREDENTIAL", re.IGNORECASE)
# A server may echo a part of a key, or a short one, which no search of a file would call secret.
_SECRET_SHAPE = re.compile(
    r"(?<=://)[^/\s]+(?=@)"
    r"|(?<=\bBearer )[\w.~+/=-]{8,}"
    r"|\b(?:sk-|gsk_|hf_|xai-|AIza|AKIA)[\w*-]{8,}"
    r"|(?P<label>(?i:key|token|secret|password)(?:=|['\"]: ?)['\"]?)[^\s&'\",]+"
)
_SHORTEST_SECRET = 8


def excerpt(text: str, secrets: Iterable[str] = (), length: int = 300) -> str:
    """The start of the text on one line, without secrets or terminal controls.

    Hidden are the given secrets, the environment's, and anything that is shaped like one.
    """
    known = {secret for secret in secrets if secret}
    known.update(environment_secrets())
    for secret in sorted(known, key=len, reverse=True):
        # A short one, such as the placeholder "x", must not be cut out of every word.
        edge = r"\b" if len(secret) < _SHORTEST_SECRET and secret.isalnum() else ""
        text = re.sub(edge + re.escape(secret) + edge, "***", text)
    text = _SECRET_SHAPE.sub(lambda match: f"{match['label'] or ''}***", text[: length * 8])
    text = without_secrets(text)
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    return text.rstrip(".") if len(text) <= length else f"{text[:length]}…"


def environment_secrets() -> set[str]:
    """The values of the environment variables that are named like a credential."""
    return {
        value.strip()
        for name, value in os.environ.items()
        if _SECRET_NAME.search(name) and len(value.strip()) >= _SHORTEST_SECRET
    }


def described(error: BaseException, secrets: Iterable[str] = ()) -> str:
    """An exception's type and text."""
    return f"{type(error).__name__}: {excerpt(str(error), secrets)}".removesuffix(": ")


def public_settings(names: str) -> dict[str, str]:
    """The environment variables whose names match, less any login or query in a URL."""
    return {
        name: re.sub(r"(?<=://).*@|\?.*", "", value)
        for name, value in sorted(os.environ.items())
        if re.fullmatch(names, name) and not _SECRET_NAME.search(name)
    }
