"""The names that OpenCode knows."""

from eidos.hosts.known_names import KnownNames

_TOOLS = {
    **{name: name for name in ("read", "edit", "write")},
    "grep": "search",
    "glob": "search",
    "bash": "shell",
    "task": "delegate",
    "webfetch": "web-fetch",
    "websearch": "web-search",
    "todowrite": "todo",
}


def _model_fault(name: str) -> str | None:
    if "/" in name or name.startswith("{"):
        return None
    return "which OpenCode cannot find. Write PROVIDER/MODEL, or remove the key for the caller's."


NAMES = KnownNames(
    tools=tuple(_TOOLS),
    to_neutral=lambda name: (_TOOLS[name],) if name in _TOOLS else (),
    model_fault=_model_fault,
    agents=("build", "plan", "general", "explore"),
)
