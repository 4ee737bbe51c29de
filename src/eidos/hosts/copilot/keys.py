"""The values for which Copilot CLI passes over an agent's file, though the editor loads it."""

from collections.abc import Iterator, Mapping
from typing import Any

from eidos.hosts.host import Own, table
from eidos.problems import Keys

_SWITCHES = (
    *("user-invocable", "disable-model-invocation", "infer", "deferred-tool-loading"),
    *("strict-tools-list", "include-custom-instructions"),
)
_KINDS: dict[str, tuple[type, str]] = {
    **dict.fromkeys(_SWITCHES, (bool, "true or false")),
    **dict.fromkeys(("reasoning-effort", "model-policy", "model"), (str, "one text")),
    **dict.fromkeys(("github", "hooks"), (Mapping, "a mapping")),
}


def faults(own: Own) -> Iterator[tuple[Keys, str]]:
    """Each such value's place, and what it must be."""
    for key, (kind, words) in _KINDS.items():
        if key in own and not isinstance(own[key], kind):
            yield (key,), f"must be {words}"
    if "skills" in own and not _are_texts(own["skills"]):
        yield ("skills",), "must be a list of names"
    if not isinstance(own.get("mcp-servers") or {}, Mapping):
        yield ("mcp-servers",), "must be a mapping"
    for name in (servers := table(own, "mcp-servers")):
        server = table(servers, name)
        is_local = isinstance(server.get("command"), str) and _are_texts(server.get("args"))
        is_remote = server.get("type") in ("http", "sse") and isinstance(server.get("url"), str)
        if not ((is_local or is_remote) and _are_texts(server.get("tools"))):
            detail = "must have `tools`, and either `command` and `args` or `type: http` and `url`"
            yield ("mcp-servers", name), detail
        for key in ("env", "headers"):
            if not _are_texts(list(table(server, key).values())):
                yield ("mcp-servers", name, key), "must hold only texts"


def _are_texts(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
