"""Copilot's tool names, by what each does in the editor or in Copilot CLI."""

import re

TOOLS = {
    "read": ("read",),
    "search": ("search",),
    "edit": ("edit", "write"),
    "execute": ("shell",),
    "web": ("web-fetch", "web-search"),
    "agent": ("delegate",),
    "todo": ("todo",),
}
"""The names that all of Copilot's programs know, and so the ones to write."""

OTHER_NAMES = {
    ("read",): "view readFile read_file NotebookRead",
    ("search",): "grep rg glob codebase textSearch fileSearch listDirectory grep_search "
    "file_search semantic_search",
    ("edit", "write"): "Write MultiEdit NotebookEdit editFiles apply_patch",
    ("edit",): "editNotebook",
    ("write",): "create createFile createDirectory createJupyterNotebook",
    ("shell",): "shell bash powershell runCommands runInTerminal sendToTerminal runTasks "
    "createAndRunTask",
    ("web-fetch", "web-search"): "WebSearch WebFetch",
    ("web-fetch",): "fetch web_fetch",
    ("web-search",): "web_search",
    ("delegate",): "task custom-agent runSubagent",
    ("todo",): "todos TodoWrite update_todo",
}
"""Aliases, older names and single tools. The editor puts a set before one: `edit/editFiles`."""

NAMES_ONLY = ("glob", "filesearch", "listdirectory", "file_search")
"""The searches that show no file's content."""

NO_PLAIN_FILES = ("createdirectory", "createjupyternotebook", "editnotebook")
"""The tools that edit or write, and can do so only to folders or notebooks."""

# `execute/testFailure` is one of the editor's own tools, not a tool of a server named `execute`.
TOOL_SETS = {*TOOLS, "vscode", "browser", "runcommands", "runtasks", "runnotebooks", "new"}

_ABILITIES = TOOLS | {
    name.lower(): abilities for abilities, names in OTHER_NAMES.items() for name in names.split()
}
# The editor's tools that are less than an ability, and must go when that is denied.
_USES = {
    "shell": r"execute/.*|run(Commands|Tasks|Tests|Notebooks)(/.*)?|terminalCommand",
    "edit": r"edit/.*",
    "write": r"edit/.*|new",
    "read": r"read/.*",
    "search": r"search/.*",
    "web-fetch": r"web/.*",
    "delegate": r"agent/.*",
}
# Copilot CLI's further tools. Listing one grants no ability on another host.
_PARTS = {
    **dict.fromkeys(("read_bash", "write_bash", "stop_bash", "list_bash"), ("shell",)),
    **dict.fromkeys(("read_agent", "write_agent", "list_agents"), ("delegate",)),
    **{
        name: (f"copilot:{name}",)
        for name in ("sql", "session_store_sql", "skill", "fetch_copilot_cli_documentation")
    },
}
_EDITOR_ONLY = ("fetch", "runtasks", "createandruntask", "listdirectory", "editnotebook")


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
    is_servers = server and server not in TOOL_SETS and tool not in _EDITOR_ONLY
    return (_ABILITIES.get(tool) or _PARTS.get(tool, ())) if is_servers else ()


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
    return ability in to_neutral(name) or bool(re.fullmatch(_USES.get(ability, ""), name))
