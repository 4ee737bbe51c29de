"""Which tools an agent may use, in names that belong to no host."""

import re
from typing import Annotated

from pydantic import AfterValidator

from eidos.descriptor.record import Record, invalid, optional
from eidos.descriptor.values import Names, Uri
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Code

NEUTRAL_TOOLS = (
    "read",
    "search",
    "edit",
    "write",
    "shell",
    "web-fetch",
    "web-search",
    "delegate",
    "todo",
)

_QUALIFIED = re.compile(r"[a-z][a-z0-9]*:\S.*")
_HOST_WORDS = {"bash": "shell", "execute": "shell", "grep": "search", "glob": "search"}


def _tool(name: str) -> str:
    if name in NEUTRAL_TOOLS or _QUALIFIED.fullmatch(name):
        return name
    choices = f"Use {', '.join(NEUTRAL_TOOLS)}, mcp:SERVER, mcp:SERVER/TOOL or HOST:NAME."
    fix = did_you_mean(_HOST_WORDS.get(name.lower(), name), NEUTRAL_TOOLS, choices)
    raise invalid(Code.UNKNOWN_TOOL, f"is {quoted(name)}, which is not a tool name. {fix}")


ToolName = Annotated[Uri, AfterValidator(_tool)]


class ToolPolicy(Record):
    """The tools that an agent may use. A bare list is short for `allow`."""

    shorthand = "allow"

    allow: Names[ToolName] | None = optional(
        "The only tools allowed. Absent means all; [] means none."
    )
    deny: Names[ToolName] = optional("Tools refused, even if allowed.", ())
