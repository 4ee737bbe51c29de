"""Text from a log, a terminal or a ticket, made fit for a context."""

import re

from eidos.syntax.characters import hidden_characters
from eidos.syntax.lines import substituted

_TERMINAL_CODE = (
    r"(?:\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]"  # Colours and cursor movements.
    r"|\x1b\][^\x07\x1b\n]*+(?:\x07|\x1b\\)"  # Titles and links.
    r"|\x1b[ -/]*+[0-~]"
)
_LINE_BREAK = "(?<!\r)\r++\n|[\r\v\f\x85\u2028\u2029]"


def cleaned(text: str) -> str:
    """The text with plain newlines, and without terminal codes and hidden characters."""
    text = re.sub(_LINE_BREAK, "\n", re.sub(_TERMINAL_CODE, "", text))
    # A joiner that was allowed may have been so only for a neighbour that is now gone.
    while cuts := [(*match.span(), "") for match in hidden_characters(text)]:
        text = substituted(text, cuts)
    return text
