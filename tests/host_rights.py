"""What a host's file allows, with none of Eidos's code. tests/conformance holds it to the hosts.

A limited ability (one that asks, or has patterns) is `?name`. `mcp` is any unnamed MCP server.
"""

import re
import tomllib
from fnmatch import fnmatchcase

import yaml

NEUTRAL = (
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
MCP = ("mcp:git/log", "mcp:git/push", "mcp:docs/find", "mcp:unnamed/tool")
EVERYTHING = frozenset((*NEUTRAL, *MCP))

_NAMES = {
    "claude": "Read|Grep Glob|Edit MultiEdit NotebookEdit|Write|Bash PowerShell Monitor|WebFetch|WebSearch|Agent Task|TodoWrite TaskCreate TaskGet TaskList TaskUpdate",
    "copilot": "read|search|edit|edit|execute shell|web websearch fetch|web websearch|agent|todo",
    "gemini": "read_file read_many_files|grep_search glob list_directory|replace|write_file|run_shell_command|web_fetch|google_web_search|-|write_todos",
    "opencode": "read|grep glob list|edit|edit|bash|webfetch|websearch|task|todowrite",
}
# The editor's single tools, each with a name in `_NAMES` that does the same. Read, not observed.
_IN_THE_EDITOR = {
    **dict.fromkeys(("codebase", "search/codebase"), "search"),
    **dict.fromkeys(("editFiles", "edit/editFiles"), "edit"),
    **dict.fromkeys(("runCommands", "execute/runInTerminal"), "shell"),
    **dict.fromkeys(("fetch", "web/fetch"), "fetch"),
}
_MCP_FORMS = {
    "claude": ("mcp__{0}__{1}", "mcp__{0}"),
    "copilot": ("{0}/{1}",),
    "gemini": ("mcp_{0}_{1}",),
    "opencode": ("{0}_{1}",),
}


def declared(policy):
    """What a descriptor's `tools` allow."""

    def names(tool, listed):
        return not {tool, tool.partition("/")[0], "mcp:*" * tool.startswith("mcp:")}.isdisjoint(
            listed
        )

    allow, deny = policy.get("allow"), policy.get("deny", ())
    return {t for t in EVERYTHING if (allow is None or names(t, allow)) and not names(t, deny)}


def allowed(host, text):
    if host == "codex":
        keys = tomllib.loads(text)
        rights = set(EVERYTHING) - {"web-fetch"}
        if keys.get("features", {}).get("shell_tool") is False:
            rights -= {"shell", "read", "search"}
        return rights
    header = _header(text)
    if host == "opencode":
        return {mark + tool for tool in EVERYTHING for mark in _opencode(header, tool)}
    rights = _matched(host, header.get("tools", "*"))
    if host == "claude":
        rights |= {"read", "write", "edit"} if "memory" in header else set()
        rights -= _matched(host, header.get("disallowedTools", []))
    return rights - {"delegate"} if host == "gemini" else rights


def gained(before, after):
    """What the second set of rights has beyond the first."""
    return {t.lstrip("?") for t in after if t not in before and t.lstrip("?") not in before}


def _header(text):
    match = re.match(r"---\s*\n(.*?)\n---", text.lstrip("\ufeff"), re.DOTALL)
    try:
        return yaml.safe_load(match[1]) or {} if match else {}
    except yaml.YAMLError:
        return dict(re.findall(r"(?m)^(tools|disallowedTools|memory): *(.*)", match[1]))


def _spellings(host, tool):
    if tool in NEUTRAL:
        return _NAMES[host].split("|")[NEUTRAL.index(tool)].split()
    return [form.format(*tool[4:].split("/")) for form in _MCP_FORMS[host]]


def _matched(host, listed):
    names = re.findall(r"[^,\s]+", listed) if isinstance(listed, str) else listed
    patterns = [name.partition("(")[0] for name in names]
    if host == "copilot":
        patterns += [_IN_THE_EDITOR[name] for name in names if name in _IN_THE_EDITOR]
    return {
        tool
        for tool in EVERYTHING
        if any(fnmatchcase(own, pattern) for own in _spellings(host, tool) for pattern in patterns)
    }


def _opencode(header, tool):
    old = {"write": "edit", "patch": "edit"}
    rules = {old.get(k, k): "allow" if on else "deny" for k, on in header.get("tools", {}).items()}
    rules |= header.get("permission", {})
    effects = set()
    for key in _spellings("opencode", tool):
        found = {"allow"}
        for pattern, rule in rules.items():
            for on, effect in (rule if isinstance(rule, dict) else {"*": rule}).items():
                if fnmatchcase(key, pattern) and not on.startswith("mcp:"):  # A resource.
                    found = {effect} if on == "*" else found | {effect}
        effects |= found
    return [] if effects == {"deny"} else [""] if effects == {"allow"} else ["?"]
