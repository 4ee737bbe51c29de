"""The tools that a statement calls by name, and that its reader lacks."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.registry import host_of
from eidos.workspace.lint.prose.mentions import STAND_IN
from eidos.workspace.lint.toolset import Toolset

_NAME = r"`?(?:#(?:tool:)?)?[A-Za-z][\w./*-]{0,120}(?<![./-])(?:\([^()]{0,80}\))?`?"
_OPENS = r"(?:^\W*|[,;:\u2014-] |\b(?i:and|then|you|must|should|always|can) )"
_NEGATION = re.compile(
    r"(?i)\b(?:(?:can)?not|never|no|without|avoid|instead of|rather than)\b|n't\b"
)
_OPENING = re.compile(rf"{_OPENS}$")
_CONDITION = re.compile(r"(?i)^\W*(?:if|when) [^;]{1,300}?, (?=(?:then |you |use |call ))")
_USE = re.compile(
    r"(?=[cfhilpqruvwCHILPQRU])"  # Spares a try of each choice at most characters.
    r"\b(?:(?i:use|call|invoke|run|query|leverage|prefer|have(?: access to)?)"
    r"|(?P<means>using|via|with|through|calling|from))"
    r"(?: only)?(?P<article> the| your)?(?P<before> (?:MCP )?tools?)?"
    rf" (?=(?P<names>{_NAME}(?:(?:,? and |,? or |, | ?/ ?){_NAME}){{0,8}})(?P<after>.{{0,24}}))"
)
_SERVER = re.compile(
    rf"(?:{_OPENS}(?i:use|call|query|leverage)|\b(?:using|via|through|with))"
    r"(?: the| your)?"
    r" (?P<name>(?!(?:an?|any|all|these|external|available|other|same|"
    r"right|relevant|appropriate|configured|connected) )"
    r"[`\w.-]+(?: [A-Z]\w+){0,2})"
    r" MCP(?: server| tools?)?(?=(?<=MCP) with | to | for | in | at | first|[.,:]|$)"
)
_SERVERS_TOOL = re.compile(r"\b(?P<name>[A-Z]\w+) MCP\W{1,3}`[a-z]+_\w+`")
_A_TOOL = r" (?:MCP )?tools?\b"
_FILLING = {"mcp", "server", "tool", "tools", "com", "copilot", "claude", "plugin", "get", "the"}


class Missing(NamedTuple):
    """A tool that is called for and not had."""

    name: str
    """As the prompt has it."""
    neutral: tuple[str, ...]
    spelt: str
    """As the agent's file would list it. Empty if that is not known."""


def missing_tools(statement: str, tools: Toolset) -> Iterator[Missing]:
    """Each tool that some words say to use and the agent lacks, unless it has an alternative."""
    is_plain = statement[1:].islower() and not re.search("[`#]|tool", statement)
    if "mcp" not in statement.lower() and (is_plain or not _USE.search(statement)):
        return
    words = _NEGATION.split(_CONDITION.sub("", statement), maxsplit=1)[0]
    for use in _USE.finditer(words):
        if not (use["means"] or _OPENING.search(words[: use.start()])):
            continue
        is_a_tool = bool(use["before"] or re.match(_A_TOOL, use["after"]))
        # An agent that has functions calls nothing else by such a name.
        if tools.functions and re.match(r"(?i)call `[a-z]+_\w+`", words[use.start() :]):
            is_a_tool = True
        if use["names"].isalpha() and use["names"].islower() and use["after"][:6] == " tools":
            continue  # "Search tools" are a kind.
        if use["means"] == "from" and not is_a_tool:
            continue
        ends_well = re.match(
            r"$|[.,:;)]| (?:to|for|on|if|when|with|before|first|and|\()", use["after"]
        )
        is_direct = bool(ends_well) and use["means"] in (None, "using", "via")
        if use["names"] == "Bash" and not is_a_tool:
            continue  # It is also a language, so the reader decides.
        names = re.findall(
            _NAME, re.sub(r",? (?:and|or) |(?<=[a-z`])/(?=`?[A-Z])", " ", use["names"])
        )
        found = [_judge(name, tools, is_a_tool=is_a_tool, is_direct=is_direct) for name in names]
        is_choice = re.search(r" or |/", use["names"]) and len(names) > 1
        if not is_choice or all(found):
            yield from filter(None, found)
    if "mcp" not in words.lower():
        return
    for name in re.findall(r"\bmcp__[\w-]+__[\w*-]+", words) if " or " not in words else ():
        yield from filter(None, [_judge(name, tools, is_a_tool=True, is_direct=True)])
    if tools.rights.allow is None:
        return
    for use in (*_SERVER.finditer(words), *_SERVERS_TOOL.finditer(words)):
        if not _resembles(name := use["name"].strip("`"), tools):
            yield Missing(f"the {name} MCP server", (), "")


def listed_tool(words: str, tools: Toolset) -> Missing | None:
    """The tool that an item of a list of the agent's own tools opens with, if it lacks it."""
    found = re.match(rf"({_NAME})(?:$|:| [-\u2013\u2014(])", words)
    name = found[1] if found else ""
    is_known = name.strip("`") in tools.known.tools or name.strip("`").startswith("mcp__")
    return _judge(name, tools, is_a_tool=True, is_direct=True) if is_known else None


def _judge(written: str, tools: Toolset, *, is_a_tool: bool, is_direct: bool) -> Missing | None:
    name = written.strip("`").partition("(")[0].removeprefix("#").removeprefix("tool:")
    is_marked = written.startswith("`") or "#" in written
    is_a_tool = is_a_tool or written.lstrip("`").startswith("#tool:")
    if STAND_IN.search(name) or ("/" in name and not is_marked):
        return None
    if name.startswith("mcp__"):
        return _mcp_tool(name, tools)
    host, own_name = _hosts_tool(name, tools.host)
    if host is None:
        is_named = is_a_tool or (is_marked and is_direct and "mcp" in _parts(name, filled=True))
        return _other_tool(name, written, tools) if is_named else None
    is_a_word = not re.search(r"[a-z][A-Z_/]", own_name)
    # Capitals within a sentence mark a name too, but Bash and PowerShell are also languages.
    is_set_off = is_marked or (name[0].isupper() and name not in ("PowerShell", "Task", "Agent"))
    if (is_a_word or name == "PowerShell") and not (is_a_tool or (is_direct and is_set_off)):
        return None
    neutral = CODING_HOSTS[host].to_neutral(own_name)
    is_an_ability = ":" not in neutral[0]
    if is_a_word and name.islower() and not is_a_tool and tools.has("shell"):
        return None  # `grep` is a program too.
    is_doubtful = not is_an_ability and (tools.host not in (host, None) or _resembles(name, tools))
    if is_doubtful and name not in tools.withheld:
        return None
    if not tools.lacks(own_name, neutral):
        return None
    is_own = host == tools.host and (tools.known.same_tools is not None or not is_an_ability)
    return Missing(name, neutral, own_name if is_own else tools.spell(neutral[0]))


def _mcp_tool(name: str, tools: Toolset) -> Missing | None:
    neutral = CODING_HOSTS["claude"].to_neutral(name)
    server = neutral[0].partition("/")[0]
    is_whole = server == neutral[0] and any(tool.startswith(server) for tool in tools.others)
    if name.endswith(("_", "*")):  # It speaks of several tools.
        is_whole = is_whole or any(tool.startswith(name.rstrip("*")) for tool in tools.listed)
    if is_whole or tools.has(neutral[0]) or server in tools.others:
        return None
    if tools.host != "claude" and _resembles(name, tools):
        return None
    return Missing(name, neutral, tools.spell(neutral[0]))


def _other_tool(name: str, written: str, tools: Toolset) -> Missing | None:
    """A tool of no host's own. Any server that is granted whole may have it."""
    is_no_program = "`" in written and not tools.can("shell")
    is_a_name = is_no_program or re.search(r"[a-z][A-Z_]|mcp|#", written)
    is_open = tools.rights.allow is None and not tools.functions
    if is_open or not is_a_name or _resembles(name, tools):
        return None
    known = {tool.lower() for tool in tools.known.tools}
    unknown = (tool for tool in tools.others if tool.partition(":")[2].lower() not in known)
    if "mcp" not in name and any("/" not in tool and "_" not in tool for tool in unknown):
        return None
    return Missing(name, (), "")


def _resembles(name: str, tools: Toolset) -> bool:
    """Whether a granted tool may be the one meant. Prompts shorten names, and spell them anew."""
    wanted = "".join(_parts(name))
    for tool in (*tools.listed, *tools.others):
        parts = _parts(tool)
        if wanted in "".join(parts) or (parts and "".join(parts) in wanted):
            return True
        is_a_server = tool.startswith("mcp:") or not re.search(r"[A-Z/_]", tool)
        if is_a_server and not set(_parts(tool.partition("/")[0])).isdisjoint(_parts(name)):
            return True
    return False


def _parts(name: str, *, filled: bool = False) -> list[str]:
    parts = re.findall(r"[a-z\d]+", name.lower())
    return parts if filled else [part for part in parts if part not in _FILLING]


@functools.lru_cache(maxsize=1024)
def _hosts_tool(name: str, host: str | None) -> tuple[str | None, str]:
    """The host that has a tool of this name, and its spelling. Claude Code's are used by all."""
    spellings = {tool.lower(): tool for tool in host_of(host).tools}
    own = spellings.get(name.rpartition("/")[2].lower())
    if own and (name == own or host != "claude"):
        return host, name if "/" in name else own
    return ("claude", name) if name in CODING_HOSTS["claude"].tools else (None, name)
