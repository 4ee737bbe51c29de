"""Claude Code's sub-agents: `.claude/agents/NAME.md`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.access import Access, AccessRule, Decision, covers
from eidos.hosts.claude.names import NAMES, TABLE, to_neutral
from eidos.hosts.claude.plugins import plugin_of
from eidos.hosts.header import (
    check_tools,
    header_of,
    is_document,
    name_of,
    names_in,
    neutral_tools,
    other_keys,
    page_draft,
    partial_abilities,
    spelt_anew,
    text_of,
    tool_names,
)
from eidos.hosts.hooks import hooked_tools
from eidos.hosts.host import MARKDOWN, PLUGIN, Faults, Fit, Host, HostWriter, Own, ToolSyntax
from eidos.hosts.job import WriteJob
from eidos.hosts.key_checks import check_keys, fail_for
from eidos.hosts.losses import LossKind
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import KeyTable, Words
from eidos.hosts.tool_checks import check_tool_names, tool_faults
from eidos.phrasing import quoted, series
from eidos.problems import THE_MARK, Code, Keys, Problem

PRODUCT = "Claude Code"

TOOLS: dict[str, Words] = TABLE["abilities"]
_KEYS = KeyTable(**TABLE["keys"])
_MEMORY_TOOLS = ("read", "write", "edit")
_MODEL = re.compile(r"sonnet|opus|haiku|fable|inherit|claude-.*")


def _fit(source: SourceFile) -> Fit:
    header = header_of(source)
    keys = header.entries.keys()
    if keys.isdisjoint(("name", "description", "tools")):
        return Fit.NO
    if "name" not in keys or "description" not in keys or is_document(header):
        is_in_a_plugin = source.path.parent.name == "agents" and plugin_of(source.path, source.tree)
        return Fit.SURE if is_in_a_plugin and not is_document(header) else Fit.POSSIBLE
    tools = tool_names(header, "tools") or ()
    is_claudes = (
        not keys.isdisjoint(TABLE["own_keys"])
        or any(not to_neutral(name)[0].startswith("claude:") for name in tools)
        or _MODEL.fullmatch(str(text_of(header, "model")))
        or plugin_of(source.path, source.tree)
    )
    return Fit.SURE if is_claudes else Fit.LIKELY


def _policy(own: Own) -> Access:
    allow = neutral_tools(own, "tools", to_neutral)
    deny = neutral_tools(own, "disallowedTools", to_neutral) or []
    if "claude:*" in deny:
        return Access.of_lists((), allow_keys=("disallowedTools",))
    if allow and "claude:*" in allow:
        allow = None
    if allow is not None and own.get("memory"):
        allow += _MEMORY_TOOLS
    return Access.of_lists(allow, deny, deny_keys=("disallowedTools",))


def _read(source: SourceFile) -> Iterator[DescriptorDraft]:
    own = other_keys(header_of(source))
    if plugin := plugin_of(source.path, source.tree):
        own = {PLUGIN: plugin[0], **own}
    check_tools(source, "tools")
    check_tools(source, "disallowedTools")
    _check(source, str(name_of(source)), is_in_a_plugin=bool(plugin))
    yield page_draft(source, HOST, own)


def _check(source: SourceFile, name: str, *, is_in_a_plugin: bool) -> None:
    header = header_of(source)
    # A plugin's agent loads all the same, under its file's name. A page was never meant to.
    note = source.warn if is_in_a_plugin or is_document(header) else source.reject
    for key in ("name", "description"):
        if text_of(header, key) is None:
            note(Code.MISSING_HOST_KEY, f"is missing, and {PRODUCT} needs it. Add it.", header, key)
    check_keys(source, header, HOST, _KEYS)
    if source.page.header and source.has_bom:
        detail = (
            f"The file starts with a byte-order mark, which can hide the agent from {PRODUCT}. "
            "Save it as UTF-8 without one."
        )
        problem = Problem(Code.BYTE_ORDER_MARK, detail, severity="warning", line=1, column=1)
        source.problems.append(replace(problem, replacement="", replaced=THE_MARK))
    if ":" in name or name.startswith("-"):
        detail = f"holds ':' or starts with '-', so {PRODUCT} skips this agent. Rename it."
        source.reject(Code.BAD_HOST_NAME, detail, header, "name")
    check_tool_names(source, NAMES, "tools")
    if _has_no_real_tool(header.text):
        fail_for(source, source.problems[-1], f"no tool is left, and {PRODUCT} will not launch it")
        source.rejections.append(source.failures[-1])
    check_tool_names(source, NAMES, "disallowedTools")


def _has_no_real_tool(own: Own) -> bool:
    """Test for a list of which no tool is left. Claude Code refuses to launch such an agent."""
    names = set(names_in(own, "tools"))
    if not names or own.get("memory") or own.get("mcpServers"):
        return False
    return len(list(tool_faults(names, NAMES, own))) == len(names)


def _limits(own: Own) -> Iterator[AccessRule]:
    names = names_in(own, "tools")
    settings = list(hooked_tools(own, to_neutral))
    if own.get("permissionMode") == "plan":
        limit = "permissionMode is 'plan'"
        for tool in ("edit", "write", "shell"):
            settings.append(AccessRule(tool, Decision.ASK, ("permissionMode",), limit=limit))
    yield from _pattern_rules(_with_patterns(names))
    yield from partial_abilities([name.partition("(")[0] for name in names], TABLE["lesser"])
    yield from (rule._replace(is_enforced=PLUGIN not in own) for rule in settings)


def _pattern_rules(names: list[str]) -> Iterator[AccessRule]:
    """Read what names such as `Bash(git log:*)` are meant to allow. Under `tools` they do not."""
    shut = AccessRule("*", Decision.DENY, ("tools",), is_binding=False, is_enforced=False)
    yield from dict.fromkeys(shut._replace(tool=to_neutral(name)[0]) for name in names)
    for name in names:
        tool, limit = to_neutral(name)[0], f"it is written {quoted(name)}"
        for pattern in _patterns(name):
            yield shut._replace(tool=tool, decision=Decision.ALLOW, pattern=pattern, limit=limit)


def _patterns(name: str) -> list[str]:
    """Read the commands, paths, URLs or agents in the brackets after a tool's name."""
    inner = name.partition("(")[2].removesuffix(")")
    if to_neutral(name) == ("delegate",):
        return [callee.strip() for callee in inner.split(",")]
    if name.startswith("WebFetch(domain:"):
        return [f"*://{inner.removeprefix('domain:')}{path}" for path in ("", "/*")]
    return [re.sub(r":\*$", " *", inner)]


def _with_patterns(names: list[str]) -> list[str]:
    return [name for name in names if "(" in name and name.partition("(")[0] not in names]


def _dead(own: Own) -> Faults:
    patterned: dict[str, str] = {}
    for name in _with_patterns(names_in(own, "tools")):
        patterned.setdefault(name.partition("(")[0], name)
    for tool, name in patterned.items():
        if tool not in TOOLS["delegate"]:  # That list binds under `claude --agent`.
            detail = (
                f"has {quoted(name)}, which grants all of {tool}. Write {tool}, and limit it with "
                "`permissions.deny` in the settings or a PreToolUse hook."
            )
            yield ("tools",), detail
    for key, fix in TABLE["not_in_plugins"].items():
        if PLUGIN in own and own.get(key):
            detail = f"is ignored in a plugin's agent. {fix}, or move the agent to .claude/agents/."
            yield (key,), detail


def _side_effects(own: Own) -> Iterator[str]:
    listed = neutral_tools(own, "tools", to_neutral)
    added = [tool for tool in _MEMORY_TOOLS if listed is not None and tool not in listed]
    if own.get("memory") and added:
        yield f"`memory` adds {series(added)}."


def _callees(own: Own) -> Iterator[tuple[Keys, str]]:
    for name in names_in(own, "tools"):
        if name.startswith(("Agent(", "Task(")):
            yield from ((("tools",), to) for to in _patterns(name) if to not in NAMES.agents)


def _ignores_denial(agent: AgentDescriptor, deny: list[str]) -> str | None:
    """Copilot runs a project's file too, and reads only its `tools`. An author's own list stays."""
    is_meant = agent.hosts.get("claude", {}).keys() & {"disallowedTools", PLUGIN}
    accepted = agent.accept_widening.get("copilot", ())
    if is_meant or all(tool.startswith("claude:") or covers(accepted, tool) for tool in deny):
        return None
    return "Copilot"


def _spell_denied(name: str) -> tuple[str, ...]:
    if not name.startswith("mcp:"):
        return TOOLS.get(name, ())
    spelt = "mcp__" + name.removeprefix("mcp:").replace("/", "__", 1)
    is_name = re.fullmatch(r"mcp__(?:\*|[\w.-]+)", spelt) and to_neutral(spelt) == (name,)
    return (spelt,) if is_name else ()


def _spell(name: str) -> tuple[str, ...]:
    """A deny list needs every tool of an ability; an allow list, only the usual one."""
    if name in ("edit", "shell", "delegate"):
        return TOOLS[name][:1]
    return () if name == "mcp:*" else _spell_denied(name)


def _write(job: WriteJob) -> str:
    own, grant = job.own, job.grant
    if grant:
        allowed = spelt_anew(grant, names_in(own, "tools"), HOST)
        denied = [name for tool in grant.deny for name in _spell_denied(tool) or HOST.spell(tool)]
        job.set("tools", _as_written(allowed, own.get("tools")))
        job.set("disallowedTools", _as_written(denied or None, own.get("disallowedTools")))
        if "memory" in own and not all(map(grant.allows, _MEMORY_TOOLS)):
            del own["memory"]
            job.losses.add(
                LossKind.LEFT_OUT, "memory is left out: it would turn on Read, Write and Edit."
            )
    return job.page({"name": job.name, "description": job.description()})


def _as_written(names: list[str] | None, old: object) -> object:
    return ", ".join(names) if names and not isinstance(old, list) else names


HOST = Host(
    "claude",
    MARKDOWN,
    _fit,
    _read,
    folders=(".claude/agents",),
    policy=_policy,
    limits=_limits,
    dead=_dead,
    side_effects=_side_effects,
    callees=_callees,
    names=NAMES,
    writer=HostWriter(
        PRODUCT,
        ".claude/agents/{}.md",
        _write,
        tools=ToolSyntax(
            keys=("tools", "disallowedTools", "memory"),
            spell=_spell,
            spell_denied=_spell_denied,
            ignores_denial=_ignores_denial,
        ),
        illegal=r":+|^-+",
    ),
)
