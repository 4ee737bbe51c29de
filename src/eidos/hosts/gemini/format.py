"""Gemini CLI's sub-agents: `.gemini/agents/NAME.md`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from eidos.hosts.access import Access, covers, matches
from eidos.hosts.checks import broken_yaml, check_keys, fail_for
from eidos.hosts.claude import format as claude
from eidos.hosts.header import (
    draft_of,
    header_of,
    is_document,
    names_in,
    other_keys,
    text_of,
    tool_names,
)
from eidos.hosts.host import Fit
from eidos.hosts.job import WriteJob
from eidos.hosts.pages import PageHost
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import Own, read_table, table
from eidos.phrasing import did_you_mean, quoted, series
from eidos.problems import Code
from eidos.syntax.nodes import Node
from eidos.syntax.places import PlacedText
from eidos.syntax.yaml_text import parse_yaml

TABLE = read_table(__file__)


class GeminiCli(PageHost):
    """What Gemini CLI does. It has no fault that it runs an agent with."""

    def fit(self, source: SourceFile) -> Fit:
        if remote := _remote_list(source):
            return Fit.SURE if _is_remote(remote[0].entries) else Fit.NO
        header = header_of(source)
        if header.entries.keys().isdisjoint(("name", "description", "tools")):
            return Fit.NO
        is_sure = self.has_own_signs(header) and "name" in header.entries
        return Fit.SURE if is_sure and not is_document(header) else Fit.POSSIBLE

    def is_own_tool(self, name: str) -> bool:
        return name in self.tools and name != "glob"

    def read(self, source: SourceFile) -> Iterator[DescriptorDraft]:
        remote = _remote_list(source)
        for node in remote:
            self._check_header(source, node)
            yield draft_of(node, "gemini", text_of(node, "name"), other_keys(node), PlacedText())
        if not remote:
            yield from super().read(source)

    def check(self, source: SourceFile) -> Own:
        header, body = header_of(source), source.body
        for problem in broken_yaml(source):
            fail_for(source, problem, self.keys.if_wrong)
        self._check_header(source, header)
        for match in re.finditer(r"\$\{(?!query\})(\w+)\}", body.text, re.ASCII):
            detail = (
                f"The body holds {match[0]}, which has no escape: Gemini CLI fails when the agent "
                f"runs. Write ${match[1]} or {{{match[1]}}}, which it leaves alone."
            )
            source.warn_at(Code.TEMPLATE_VARIABLE, detail, body.place(*match.span()))
            source.failures.append(source.problems[-1])
        if source.path.name.startswith("_"):
            source.fail(
                Code.BAD_HOST_NAME,
                "Gemini CLI passes over a file whose name starts with '_'.",
                header,
            )
        source.rejections[:] = source.failures
        return {}

    def _check_header(self, source: SourceFile, header: Node) -> None:
        own = header.data
        keys = replace(self.keys, **TABLE["remote"]) if _is_remote(own) else self.keys
        check_keys(source, header, self, source.reject, keys)
        if isinstance(name := own.get("name"), str) and not re.fullmatch(r"[a-z0-9_-]*", name):
            source.reject(Code.BAD_HOST_NAME, TABLE["if_illegal"], header, "name")
        for tool in tool_names(header, "tools"):
            is_known = tool == "*" or any(matches(other, tool) for other in TABLE["other_tools"])
            if self.to_neutral(tool)[0].startswith("gemini:") and not is_known:
                # Most are Claude Code's names, in a file that was copied from there.
                alike = self.abilities.get(claude.HOST.to_neutral(tool)[0], self.tools)[0]
                fix = did_you_mean(tool, self.tools, f"Use its own names, such as {alike}.")
                detail = f"names {quoted(tool)}, so Gemini CLI rejects this agent. {fix}"
                source.reject(Code.UNKNOWN_TOOL, detail, header, "tools")

    def policy(self, own: Own) -> Access:
        allow = self.listed(own)
        if allow is None or "gemini:*" in allow:
            return Access()
        deny: list[str] = []
        servers = table(own, "mcp_servers")
        for name in servers:  # An agent gets the tools of its own servers, whatever `tools` lists.
            server = table(servers, name)
            chosen = [f"mcp:{name}/{tool}" for tool in names_in(server, "include_tools")]
            allow += chosen if "include_tools" in server else [f"mcp:{name}"]
            deny += (f"mcp:{name}/{tool}" for tool in names_in(server, "exclude_tools"))
        return Access.of_lists(allow, deny, deny_keys=("mcp_servers",))

    def side_effects(self, own: Own) -> Iterator[str]:
        if servers := list(table(own, "mcp_servers")):
            yield f"`mcp_servers` adds the tools of {series(servers)}, whatever `tools` lists."

    def confined(self, own: Own) -> str | None:
        return "it only points to a remote agent" if _is_remote(own) else None

    def write(self, job: WriteJob) -> str:
        own, name = job.own, job.agent.name
        if job.grant:
            job.set("tools", self.spelt_anew(job.grant, names_in(own, "tools")))
            for server in [s for s in table(own, "mcp_servers") if covers(job.denied, f"mcp:{s}")]:
                del own["mcp_servers"][server]
                job.note(
                    f"mcp_servers.{server} is left out: it would bring the tools that are denied."
                )
            job.set("mcp_servers", own.get("mcp_servers") or None)
        shown = name if name != job.known_as or "display_name" in own else None
        description = job.agent.description if _is_remote(own) else job.description()
        if "${query}" in job.body:
            job.note(
                "The body holds ${query}, which has no escape: Gemini CLI replaces it with the "
                "request."
            )
        return job.page(name=job.name, display_name=shown, description=description)


def _remote_list(source: SourceFile) -> list[Node]:
    """Find the agents of a header that is a list, as it may be for remote ones."""
    match = re.match(r"---[ \t]*\n((?:#.*\n)*+[ \t]*- [\w-]+:(?s:.*?))\n---", source.text)
    roots = parse_yaml(match[1], source.problems, first_line=2) if match else []
    return roots[0].items if roots else []


def _is_remote(own: Own) -> bool:
    return own.get("kind") == "remote" or "agent_card_url" in own or "agent_card_json" in own


HOST = GeminiCli(**TABLE)
