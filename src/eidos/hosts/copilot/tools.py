"""Copilot's tool names, by what each does in the editor or in Copilot CLI."""

import re

from eidos.hosts.tables import Words, by_word, read_table

TABLE = read_table(__file__)
TOOLS: dict[str, Words] = TABLE["abilities"]
OTHER_NAMES = by_word(TABLE["other_names"])
TOOL_SETS = {*TOOLS, *TABLE["other_sets"]}

_ABILITIES = TOOLS | {name.lower(): tuple(given.split()) for name, given in OTHER_NAMES.items()}
_BUILT_IN = {name: (given,) for name, given in by_word(TABLE["parts"]).items()} | _ABILITIES


def to_neutral(name: str) -> tuple[str, ...]:
    """One of Copilot's tool names in ours."""
    server, _, tool = name.rpartition("/")
    if (not server or server.lower() in TOOL_SETS) and tool.lower() in _ABILITIES:
        return _ABILITIES[tool.lower()]
    if server and tool and "/" not in server and server.lower() not in TOOL_SETS:
        return (f"mcp:{server}" if tool == "*" else f"mcp:{name}",)
    return (f"copilot:{name}",)


def fallback(name: str) -> tuple[str, ...]:
    """What Copilot CLI gives for `SERVER/TOOL` when the server is absent or lacks that tool."""
    server, _, tool = name.lower().rpartition("/")
    is_servers = server and server not in TOOL_SETS and tool not in TABLE["editor_only"]
    return _BUILT_IN.get(tool, ()) if is_servers else ()


def as_patch(name: str) -> tuple[str, ...]:
    """What a tool that creates files does as `apply_patch`, which OpenAI's models get for it."""
    creates = re.fullmatch("create(file|directory)?", name.rpartition("/")[2].lower())
    return TOOLS["edit"] if creates else ()


def spell(name: str) -> tuple[str, ...]:
    """A neutral tool in Copilot's names. None of them can fall back to a built-in tool."""
    if not name.startswith("mcp:"):
        return tuple(own for own, neutral in TOOLS.items() if name in neutral)
    server, _, tool = name.removeprefix("mcp:").partition("/")
    spelt = f"{server}/{tool or '*'}"
    if "*" in server or to_neutral(spelt) != (name,):
        return ()
    if not fallback(spelt):
        return (spelt,)
    joined = f"{server}-{tool}"  # Copilot CLI's own name for it.
    return () if joined.lower() in _ABILITIES else (joined,)


def uses(name: str, ability: str) -> bool:
    """Whether one of Copilot's single tools needs an ability."""
    if name in TOOLS:
        return False
    return ability in to_neutral(name) or bool(re.fullmatch(TABLE["uses"].get(ability, ""), name))
