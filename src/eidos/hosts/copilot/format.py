"""GitHub Copilot's custom agents: `.github/agents/ID.agent.md`, and the older chat modes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from eidos.descriptor.agent import AgentDescriptor
from eidos.hosts.access import Access, AccessRule, Decision
from eidos.hosts.checks import broken_yaml, check_keys, check_tool_names, fail_for
from eidos.hosts.header import header_of, is_document, names_in, stem, tool_names
from eidos.hosts.hooks import hooked_tools
from eidos.hosts.host import Fit
from eidos.hosts.job import LossKind, WriteJob
from eidos.hosts.pages import PageHost
from eidos.hosts.source import SourceFile
from eidos.hosts.tables import Faults, Own, Words, by_word, read_table, table, values_at
from eidos.phrasing import is_slip, quoted, series
from eidos.problems import Code

TABLE = read_table(__file__)
MAX_BODY = 30_000
TOOLS = TABLE["common_names"]
OTHER_NAMES = by_word(TABLE["other_names"])

_SETS = {*TOOLS, *TABLE["other_sets"]}
_ABILITIES = TOOLS | {name.lower(): tuple(given.split()) for name, given in OTHER_NAMES.items()}
_BUILT_IN = {name: (given,) for name, given in by_word(TABLE["parts"]).items()} | _ABILITIES
_MODEL_LIST = "is a list, for which some versions of Copilot CLI refuse the agent."
_TOO_LONG = "The body has {:,} characters, and Copilot takes at most {:,}."


class Copilot(PageHost):
    """What the editor and Copilot CLI do."""

    def fit(self, source: SourceFile) -> Fit:
        header = header_of(source)
        keys = header.entries.keys()
        if "description" in keys and not is_document(header):
            if self.has_own_signs(header):
                return Fit.SURE
            if "name" not in keys and tool_names(header, "tools"):
                return Fit.LIKELY
        if keys.isdisjoint(("name", "description", "tools")):
            # In its own folder Copilot loads a file with no header, but NOTES.md is no agent.
            is_at_home = source.path.absolute().parent.match(".github/agents")
            return Fit.POSSIBLE if is_at_home and not stem(source).isupper() else Fit.NO
        return Fit.POSSIBLE

    def is_own_tool(self, name: str) -> bool:
        return name.partition("/")[0] in _SETS

    def check(self, source: SourceFile) -> Own:
        """Fail what Copilot CLI skips a file for. The editor loads it, so it is not rejected."""
        header, size = header_of(source), len(source.page.body)
        own, table, note = header.data, self.keys, source.warn
        # Beside Copilot's key for the same job, OpenCode's are there for OpenCode.
        excused = ["mode", "hidden"] if "user-invocable" in own else []
        if own.get("agent") in TABLE["editor_agents"]:
            excused.append("agent")
            detail = "is a key of prompt files, and Copilot does not read it here. Remove it."
            source.warn(Code.UNKNOWN_KEY, detail, header, "agent")
        if _has_model_list(own):
            excused.append("model")
            source.warn(
                Code.BAD_HOST_VALUE,
                f"{_MODEL_LIST} Name one, or add `target: vscode`.",
                header,
                "model",
            )
        if own.get("target") == "vscode":
            table = replace(table, kinds={}, unchecked=tuple(table.known))
        elif own and not _is_chat_mode(source.path) and not is_document(header):
            note = source.fail
            for problem in broken_yaml(source):
                fail_for(source, problem, table.if_wrong)
        check_keys(source, header, self, note, table, excused)
        check_tool_names(source, self, "tools")
        if re.search(self.illegal, source.path.name):
            source.warn(Code.BAD_HOST_NAME, TABLE["if_illegal"], header)
        if size > MAX_BODY:
            detail = f"{_TOO_LONG.format(size, MAX_BODY)} Shorten it."
            source.warn_at(Code.BODY_OVER_LIMIT, detail, source.body.place(MAX_BODY, MAX_BODY + 1))
        return {}

    def called(self, reading: AgentDescriptor) -> str:
        return reading.name

    def prevails(self, path: Path, reading: AgentDescriptor) -> bool:
        """Tell whether Copilot CLI loads the file. It reads no chat modes."""
        is_faulty = any(self.keys.faults(reading.hosts.get("copilot", {})))
        return reading.description is not None and not is_faulty and not _is_chat_mode(path)

    def policy(self, own: Own) -> Access:
        access = _only(self.listed(own))
        if own.get("agents") in ([], ()):
            return access.with_rules([AccessRule("delegate", Decision.DENY, ("agents",))])
        return access

    def granted(self, own: Own) -> Access:
        names = names_in(own, "tools")
        tools = [t for n in names for t in (*self.to_neutral(n), *_fallback(n), *_as_patch(n))]
        return _only(tools if "tools" in own else None)

    def dead(self, own: Own) -> Faults:
        listed = _only(self.listed(own))
        if "agents" in own and "*" not in names_in(own, "agents") and listed.allows("delegate"):
            fix = (
                "remove `agent` from `tools`" if "tools" in own else "list `tools` without `agent`"
            )
            yield (
                ("agents",),
                f"limits only the editor: in Copilot CLI it can call any agent. "
                f"To stop that, {fix}.",
            )
        for name in names_in(own, "tools"):
            start = f"has {quoted(name)}, for which Copilot CLI gives"
            if _as_patch(name) and not _fallback(name) and not listed.allows("edit"):
                gift = "OpenAI's models `apply_patch`, so it can edit too"
                yield ("tools",), f"{start} {gift}. Write `edit`, or remove it."
            if extra := [tool for tool in _fallback(name) if not listed.allows(tool)]:
                gift = f"{series(extra)} if the server is absent or lacks that tool"
                yield ("tools",), f"{start} {gift}. Write {name.replace('/', '-')}."

    def limits(self, own: Own) -> Iterator[AccessRule]:
        if (agents := names_in(own, "agents")) and "*" not in agents:
            shut = AccessRule("delegate", Decision.DENY, ("agents",), is_enforced=False)
            yield shut._replace(limit=f"agents lists only {', '.join(agents)}")
            yield from (shut._replace(decision=Decision.ALLOW, pattern=name) for name in agents)
        yield from super().limits(own)
        yield from hooked_tools(own, self.to_neutral)

    def callees(self, own: Own) -> Faults:
        listed = ((("agents",), name) for name in names_in(own, "agents"))
        for keys, name in (*listed, *values_at(own, "handoffs.*.agent")):
            if isinstance(name, str) and name.lower() not in self.agents:
                yield keys, name

    def own_approvals(self, own: Own) -> Iterator[AccessRule]:
        """Read the editor's commands. The only regular expression known is the one for all."""
        key = "chat.tools.terminal.autoApprove"
        for command, is_approved in table(own, key).items():
            decision = Decision.ALLOW if is_approved else Decision.ASK
            yield AccessRule(
                "shell", decision, (key, command), "*" if command == "/.*/" else f"{command} *"
            )

    def to_neutral(self, name: str) -> Words:
        server, _, tool = name.lower().rpartition("/")
        if server and server not in _SETS:
            return super().to_neutral(name)
        return _ABILITIES.get(tool) or (f"copilot:{name}",)

    def spell_neutral(self, tool: str) -> Words:
        """Give a tool in names of which none can fall back to a built-in tool."""
        if not tool.startswith("mcp:"):
            return tuple(own for own, neutral in TOOLS.items() if tool in neutral)
        spelt = () if "*" in tool.partition("/")[0] else super().spell_neutral(tool)
        if not spelt or not _fallback(spelt[0]):
            return spelt
        joined = spelt[0].replace("/", "-")  # Copilot CLI's own name for it.
        return () if joined.lower() in _ABILITIES else (joined,)

    def tool_fault(self, name: str) -> str | None:
        """Find a slip. Extensions add tools, so an unknown name is seldom a fault."""
        tool_set, _, tool = name.rpartition("/")
        if tool.lower() in _KNOWN or (tool_set and tool_set not in _SETS):
            return None
        if found := re.fullmatch(r"mcp__(.+?)(?:__(.+))?", name):
            meant: str | None = f"{found[1]}/{found[2] or '*'}"
        else:
            slips = (name.replace(tool, known) for known in self.tools if is_slip(tool, known))
            meant = by_word(TABLE["of_other_hosts"]).get(name) or next(slips, None)
        return meant and f"which Copilot does not know, and passes over. Did you mean {meant!r}?"

    def write(self, job: WriteJob) -> str:
        own, agent = job.own, job.agent
        if job.grant:
            self._write_tools(job, job.grant)
        if job.is_new and _has_model_list(own):
            own["model"] = next(iter(own["model"]), None)
            job.note(f"model {_MODEL_LIST} Only the first is written.")
        if job.is_new and own.get("target") != "vscode":
            faults = self.keys.faults(own)
            job.rejections += (f"{'.'.join(map(str, keys))} {fault}" for keys, fault in faults)
        # Without a description, Copilot CLI runs Claude Code's file of that name, or none.
        description = job.description() if job.is_new else agent.description
        if description is None:
            job.note("It has no description, which Copilot needs outside the editor.")
        if len(job.body) > MAX_BODY:
            job.note(
                f"{_TOO_LONG.format(len(job.body), MAX_BODY)} It is written whole; shorten it."
            )
        for mark in re.findall(TABLE["placeholder"], job.body):
            job.note(f"The body holds {mark}, which has no escape: Copilot expands it.")
        return job.page(
            name=None if agent.name == job.name else agent.name, description=description
        )

    def _write_tools(self, job: WriteJob, grant: Access) -> None:
        def is_denied(name: str) -> bool:
            """Tell whether one of the single tools needs an ability that is denied."""
            return name not in TOOLS and any(
                tool in self.to_neutral(name) or re.fullmatch(TABLE["uses"].get(tool, ""), name)
                for tool in job.denied
            )

        # An old spelling gives way to one that is safe, and then the grant's own is added.
        old = (n for n in names_in(job.own, "tools") if all(map(grant.allows, _fallback(n))))
        names = self.spelt_anew(grant, (name for name in old if not is_denied(name)))
        names = names and [name for name in names if not is_denied(name)]
        if left := [n for n in grant.allow or () if n.startswith("copilot:") and is_denied(n[8:])]:
            job.note(f"Left out, as they use a denied ability: {', '.join(left)}.", LossKind.RIGHTS)
        job.set("tools", names)
        if job.own.get("agents") == [] and grant.allows("delegate"):
            del job.own["agents"]


def _only(allow: list[str] | None) -> Access:
    return Access() if allow and "copilot:*" in allow else Access.of_lists(allow)


def _fallback(name: str) -> Words:
    """Give what Copilot CLI has for `SERVER/TOOL` when the server is absent or lacks that tool."""
    server, _, tool = name.lower().rpartition("/")
    is_servers = server and server not in _SETS and tool not in TABLE["editor_only"]
    return _BUILT_IN.get(tool, ()) if is_servers else ()


def _as_patch(name: str) -> Words:
    """Give what a tool that creates files does as `apply_patch`, which OpenAI's models get."""
    creates = re.fullmatch("create(file|directory)?", name.rpartition("/")[2].lower())
    return ("edit", "write") if creates else ()


def _is_chat_mode(path: Path) -> bool:
    return path.name.endswith(".chatmode.md") or path.parent.name == "chatmodes"


def _has_model_list(own: Own) -> bool:
    return isinstance(own.get("model"), list) and own.get("target") != "vscode"


HOST = Copilot(**TABLE, tools=(*TOOLS, *OTHER_NAMES, *by_word(TABLE["sets"])))
_KNOWN = {name.lower() for name in (*HOST.tools, *_SETS)}
