"""Claude Code's sub-agents: `.claude/agents/NAME.md`."""

import re
from collections.abc import Iterator

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.access import Access, AccessRule, Decision, covers
from eidos.hosts.checks import check_first_line, check_keys, check_tool_names, fail_for, tool_faults
from eidos.hosts.claude.plugins import plugin_of
from eidos.hosts.copilot import format as copilot
from eidos.hosts.header import header_of, is_document, name_of, names_in
from eidos.hosts.hooks import hooked_tools
from eidos.hosts.host import PLUGIN, Fit
from eidos.hosts.job import WriteJob
from eidos.hosts.pages import PageHost
from eidos.hosts.source import SourceFile
from eidos.hosts.tables import Faults, Own, Words, read_table
from eidos.phrasing import closest, quoted, series
from eidos.problems import THE_MARK, Code, Problem
from eidos.syntax.credentials import without_secrets

TABLE = read_table(__file__)
ALIASES = TABLE["aliases"]
"""Its short names for models, which are often copied to other hosts."""

_MEMORY_TOOLS = ("read", "write", "edit")


class ClaudeCode(PageHost):
    """What its documentation says."""

    def fit(self, source: SourceFile) -> Fit:
        header = header_of(source)
        if header.entries.keys().isdisjoint(("name", "description", "tools")):
            return Fit.NO
        if is_document(header):
            return Fit.POSSIBLE
        plugin = plugin_of(source.path, source.tree)
        if header.entries.keys() >= {"name", "description"}:
            return Fit.SURE if plugin or self.has_own_signs(header) else Fit.LIKELY
        return Fit.SURE if plugin and source.path.parent.name == "agents" else Fit.POSSIBLE

    def check(self, source: SourceFile) -> Own:
        header, plugin = header_of(source), plugin_of(source.path, source.tree)
        # A plugin's agent loads all the same, under its file's name. A page was never meant to.
        check_keys(
            source, header, self, source.warn if plugin or is_document(header) else source.reject
        )
        if source.page.header and source.has_bom:
            detail = (
                "The file starts with a byte-order mark, which can hide the agent from Claude "
                "Code. Save it as UTF-8 without one."
            )
            problem = Problem(
                Code.BYTE_ORDER_MARK,
                detail,
                severity="warning",
                line=1,
                column=1,
                replacement="",
                replaced=THE_MARK,
            )
            source.problems.append(problem)
        if re.search(self.illegal, str(name_of(source))):
            source.reject(Code.BAD_HOST_NAME, TABLE["if_illegal"], header, "name")
        check_first_line(source, self.product)
        check_tool_names(source, self, "tools")
        if self._has_no_real_tool(header.text):
            consequence = "no tool is left, and Claude Code will not launch it"
            fail_for(source, source.problems[-1], consequence)
            source.rejections.append(source.failures[-1])
        check_tool_names(source, self, "disallowedTools")
        return {PLUGIN: plugin[0]} if plugin else {}

    def _has_no_real_tool(self, own: Own) -> bool:
        names = set(names_in(own, "tools"))
        if not names or own.get("memory") or own.get("mcpServers"):
            return False
        return len(list(tool_faults(names, self, own))) == len(names)

    def policy(self, own: Own) -> Access:
        allow, deny = self.listed(own), self.listed(own, "disallowedTools") or []
        if "claude:*" in deny:
            return Access.of_lists((), allow_keys=("disallowedTools",))
        if allow and "claude:*" in allow:
            allow = None
        if allow is not None and own.get("memory"):
            allow += _MEMORY_TOOLS
        return Access.of_lists(allow, deny, deny_keys=("disallowedTools",))

    def limits(self, own: Own) -> Iterator[AccessRule]:
        # What names such as `Bash(git log:*)` are meant to allow. Under `tools` they do not.
        shut = AccessRule("*", Decision.DENY, ("tools",), is_binding=False, is_enforced=False)
        patterned = {name: self.to_neutral(name)[0] for name in _with_patterns(own)}
        yield from dict.fromkeys(shut._replace(tool=tool) for tool in patterned.values())
        for name, tool in patterned.items():
            allowed = shut._replace(
                tool=tool, decision=Decision.ALLOW, limit=f"it is written {_shown(name)}"
            )
            yield from (allowed._replace(pattern=pattern) for pattern in self.patterns_of(name))
        yield from super().limits(own)
        settings = list(hooked_tools(own, self.to_neutral))
        if own.get("permissionMode") == "plan":
            limit = "permissionMode is 'plan'"
            for tool in ("edit", "write", "shell"):
                settings.append(AccessRule(tool, Decision.ASK, ("permissionMode",), limit=limit))
        yield from (rule._replace(is_enforced=PLUGIN not in own) for rule in settings)

    def dead(self, own: Own) -> Faults:
        patterned: dict[str, str] = {}
        for name in _with_patterns(own):
            patterned.setdefault(name.partition("(")[0], name)
        for tool, name in patterned.items():
            if tool not in self.abilities["delegate"]:  # That list binds under `claude --agent`.
                detail = (
                    f"has {_shown(name)}, which grants all of {tool}. Write {tool}, and limit it "
                    "with `permissions.deny` in the settings or a PreToolUse hook."
                )
                yield ("tools",), detail
        for key, fix in TABLE["not_in_plugins"].items():
            if PLUGIN in own and own.get(key):
                yield (
                    (key,),
                    f"is ignored in a plugin's agent. {fix}, or move the agent to .claude/agents/.",
                )

    def side_effects(self, own: Own) -> Iterator[str]:
        listed = self.listed(own)
        added = [tool for tool in _MEMORY_TOOLS if listed is not None and tool not in listed]
        if own.get("memory") and added:
            yield f"`memory` adds {series(added)}."

    def callees(self, own: Own) -> Faults:
        for name in _delegations(own):
            yield from ((("tools",), to) for to in self.patterns_of(name) if to not in self.agents)

    def withheld(self, own: Own) -> list[str]:
        """List the tools that no sub-agent gets. One that is to lead a session has them all."""
        if own.get("initialPrompt") or _delegations(own):
            return []
        kept = "ExitPlanMode" if own.get("permissionMode") == "plan" else None
        return [name for name in self.never_given if name != kept]

    def to_neutral(self, name: str) -> Words:
        """Give a tool in our names. A pattern such as `Bash(git *)` narrows nothing."""
        bare = name.partition("(")[0].strip()
        return super().to_neutral(bare if bare in self._neutral else name)

    def spell_neutral(self, tool: str) -> Words:
        """Give a tool for an allow list, which needs only the usual one of an ability."""
        if tool in ("edit", "shell", "delegate"):
            return self.abilities[tool][:1]
        return () if tool == "mcp:*" else self.spell_denied(tool)

    def spell_denied(self, tool: str) -> Words:
        is_legal = re.fullmatch(r"[\w-]+|mcp:(?:\*|[\w./-]+)", tool) and tool.count("/") < 2
        return super().spell_neutral(tool) if is_legal else ()

    def patterns_of(self, name: str) -> list[str]:
        tool, _, inner = name.removesuffix(")").partition("(")
        if tool.strip() in self.abilities["delegate"]:
            return [callee.strip() or "*" for callee in inner.split(",")]
        if name.startswith("WebFetch(domain:"):
            return [f"*://{inner.removeprefix('domain:')}{path}" for path in ("", "/*")]
        if tool in ("Read", "Edit"):  # As a path from the project's root.
            inner = re.sub(r"^\.?/", "", inner).replace("**/", "*")
        return [re.sub(r":\*$", " *", inner) or "*"]

    def ignores_denial(self, agent: AgentDescriptor, deny: list[str]) -> str | None:
        """Name Copilot, which reads only a file's `tools`. An author's own list stays."""
        is_meant = agent.hosts.get("claude", {}).keys() & {"disallowedTools", PLUGIN}
        accepted = agent.accept_widening.get("copilot", ())
        if is_meant or all(tool.startswith("claude:") or covers(accepted, tool) for tool in deny):
            return None
        return "Copilot"

    def tool_fault(self, name: str) -> str | None:
        name = name.partition("(")[0].strip()
        if name in self.retired:
            return f"which Claude Code has retired. {self.retired[name]} does its job."
        if name in self.tools or re.match(r"\*$|mcp__[^_]", name):
            return None
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower()
        alike = (
            tool for tool, word in TABLE["alike"].items() if re.search(rf"\b(?:{word})\b", words)
        )
        neutral = copilot.HOST.to_neutral(name)[0]
        near = closest(name, TABLE["tools"])
        if neutral.startswith("mcp:"):
            fix = f"Write mcp__{neutral.removeprefix('mcp:').replace('/', '__')}."
        elif meant := (near if near and abs(len(near) - len(name)) < 2 else next(alike, None)):
            fix = f"Did you mean {meant!r}?"
        else:
            fix = "A program is run with Bash, and an MCP server is written mcp__SERVER."
        return f"which Claude Code does not know. {fix}"

    def model_fault(self, name: str) -> str | None:
        if re.fullmatch(TABLE["models"], name):
            return None
        family = next((alias for alias in ALIASES if alias in name.lower()), None)
        meant = family or closest(name, ALIASES)
        fix = f"Did you mean {meant!r}?" if meant else f"Use {', '.join(ALIASES)} or a claude- id."
        return f"which Claude Code knows only if a gateway serves it. {fix}"

    def write(self, job: WriteJob) -> str:
        own, grant = job.own, job.grant
        if grant:
            denied = [
                name for tool in grant.deny for name in self.spell_denied(tool) or self.spell(tool)
            ]
            lists = {
                "tools": self.spelt_anew(grant, names_in(own, "tools")),
                "disallowedTools": denied or None,
            }
            for key, names in lists.items():
                is_text = names and not isinstance(own.get(key), list)
                job.set(key, ", ".join(names or ()) if is_text else names)
            if "memory" in own and not all(map(grant.allows, _MEMORY_TOOLS)):
                del own["memory"]
                job.note("memory is left out: it would turn on Read, Write and Edit.")
        return job.page(name=job.name, description=job.description())


def _shown(name: str) -> str:
    return quoted(without_secrets(name))


def _with_patterns(own: Own) -> list[str]:
    names = names_in(own, "tools")
    return [name for name in names if "(" in name and name.partition("(")[0] not in names]


def _delegations(own: Own) -> list[str]:
    return [name for name in names_in(own, "tools") if name.startswith(("Agent(", "Task("))]


HOST = ClaudeCode(**TABLE)
HOST.tools += tuple(HOST.retired)
HOST.same_tools = (*TABLE["same_tools"], *HOST.retired.items())
