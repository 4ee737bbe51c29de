"""Keeps a conversation's secrets out of all that is stored or shown of it."""

import functools
import re
from collections.abc import Iterable, Mapping
from typing import Any

from eidos.models.chat import ToolCall
from eidos.syntax.credentials import masked, without_secrets


class Secrets:
    """Remembers each secret, as one that is known by its label may come again without it."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self._values = set(known)

    def learn(self, *texts: str) -> None:
        """Remember the secrets in these texts."""
        for text in texts:
            self._values.update(_secrets_of(text))

    def hide(self, text: str) -> str:
        """Put stars in the place of each secret. Offsets are kept."""
        for value in sorted(self._values, key=len, reverse=True):
            text = text.replace(value, "*" * len(value))
        return without_secrets(text)

    def hide_call(self, call: ToolCall) -> ToolCall:
        """Copy a call without its secrets."""
        return ToolCall(call.name, self._hide_in(call.arguments), call.id)

    def _hide_in(self, data: Any, name: str = "") -> Any:
        if isinstance(data, Mapping):
            return {self.hide(key): self._hide_in(value, key) for key, value in data.items()}
        if isinstance(data, list):
            return [self._hide_in(item) for item in data]
        return masked(self.hide(data) if isinstance(data, str) else data, name)


@functools.lru_cache(maxsize=32)  # Many conversations have the same prompt.
def _secrets_of(text: str) -> set[str]:
    stars = re.finditer(r"\*{8,}", without_secrets(text))
    return {text[run.start() : run.end()].strip("*") for run in stars} - {""}
