"""The wording of an agent's examples and output schema, which is the same in both formats."""

import json
from collections.abc import Mapping
from typing import Any

from eidos.descriptor.interface import AgentExample
from eidos.rendering.emphasis import without_emphasis
from eidos.rendering.escaping import fenced


def example_text(example: AgentExample) -> str:
    """An example's input and output, each word for word."""
    asked, answered = _shown(example.input), _shown(example.output)
    return f"Example input:{asked}\n\nExample output:{answered}"


def schema_text(schema: Mapping[str, Any]) -> str:
    """The order to reply in a schema's shape."""
    shape = fenced(json.dumps(schema, ensure_ascii=False))
    return f"Reply with JSON that fits this JSON Schema, and with nothing else:\n\n{shape}"


def _shown(text: str) -> str:
    is_plain = "\n" not in text and without_emphasis(text) == text
    return f" {text}" if is_plain else f"\n\n{fenced(text)}"
