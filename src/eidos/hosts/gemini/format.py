"""Gemini CLI's sub-agents: `.gemini/agents/NAME.md`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from eidos.hosts.access import Access, AccessRule, covers, matches
from eidos.hosts.claude import names as claude
from eidos.hosts.header import (
    check_tools,
    draft_of,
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
from eidos.hosts.host import MARKDOWN, Fit, Host, HostWriter, Own, ToolSyntax, table
from eidos.hosts.job import WriteJob
from eidos.hosts.key_checks import broken_yaml, check_keys, fail_for, reject_values, require
from eidos.hosts.known_names import KnownNames
from eidos.hosts.losses import LossKind
from eidos.hosts.source import DescriptorDraft, SourceFile
from eidos.hosts.tables import KeyTable, Words, by_word, read_table
from eidos.phrasing import did_you_mean, quoted, series
from eidos.problems import Code, Problem
from eidos.syntax.nodes import Node
from eidos.syntax.places import PlacedText
from eidos.syntax.yaml_text import parse_yaml

PRODUCT = "Gemini CLI"

TABLE = read_table(__file__)
TOOLS: dict[str, Words] = TABLE["abilities"]

_NEUTRAL = by_word(TOOLS) | {"search_file_content": "search"}
_LOCAL_KEYS = KeyTable(**TABLE["keys"], is_closed=True)
_REMOTE_KEYS = replace(_LOCAL_KEYS, kinds=TABLE["remote_kinds"])
_SERVER_KEYS = KeyTable(TABLE["server_kinds"])


def to_neutral(name: str) -> tuple[str, ...]:
    """One of Gemini's tool names in ours."""
    if name in _NEUTRAL:
        return (_NEUTRAL[name],)
    if name == "mcp_*":
        return ("mcp:*",)
    if match := re.fullmatch(r"mcp_([A-Za-z0-9.:-]+)_(\*|[\w.:-]+)", name, re.ASCII):
        return (f"mcp:{match[1]}" if match[2] == "*" else f"mcp:{match[1]}/{match[2]}",)
    return (f"gemini:{name}",)


def _remote_list(source: SourceFile) -> list[Node]:
    """The agents of a header that is a list, as it may be for remote ones."""
    match = re.match(r"---[ \t]*\n((?:#.*\n)*+[ \t]*- [\w-]+:(?s:.*?))\n---", source.text)
    roots = parse_yaml(match[1], source.problems, first_line=2) if match else []
    return roots[0].items if roots else []


def _is_remote(own: Own) -> bool:
    return own.get("kind") == "remote" or "agent_card_url" in own or "agent_card_json" in own


def _fit(source: SourceFile) -> Fit:
    if remote := _remote_list(source):
        return Fit.SURE if _is_remote(remote[0].entries) else Fit.NO
    header = header_of(source)
    keys = header.entries.keys()
    if keys.isdisjoint(("name", "description", "tools")):
        return Fit.NO
    is_geminis = (
        not keys.isdisjoint(TABLE["own_keys"])
        or any(name in _NEUTRAL and name != "glob" for name in tool_names(header, "tools") or ())
        or str(text_of(header, "model")).startswith("gemini-")
    )
    return Fit.SURE if is_geminis and "name" in keys and not is_document(header) else Fit.POSSIBLE


def _policy(own: Own) -> Access:
    allow = neutral_tools(own, "tools", to_neutral)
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


def _side_effects(own: Own) -> Iterator[str]:
    if servers := list(table(own, "mcp_servers")):
        yield f"`mcp_servers` adds the tools of {series(servers)}, whatever `tools` lists."


def _check_body(source: SourceFile) -> None:
    """Note each template variable but the one that an agent is given."""
    body = source.body
    for match in re.finditer(r"\$\{(\w+)\}", body.text, re.ASCII):
        if (word := match[1]) != "query":
            detail = (
                f"The body holds ${{{word}}}, which has no escape: {PRODUCT} fails when the agent "
                f"runs. Write ${word} or {{{word}}}, which it leaves alone."
            )
            problem = Problem(Code.TEMPLATE_VARIABLE, detail, severity="warning")
            source.problems.append(body.place(*match.span()).locate(problem))
            source.failures.append(source.problems[-1])


def _read(source: SourceFile) -> Iterator[DescriptorDraft]:
    if remote := _remote_list(source):
        for node in remote:
            _check(source, node)
            yield draft_of(node, "gemini", text_of(node, "name"), other_keys(node), PlacedText())
        return
    header = header_of(source)
    for problem in broken_yaml(source):
        fail_for(source, problem, _LOCAL_KEYS.if_wrong)
    check_tools(source, "tools")
    _check(source, header)
    _check_body(source)
    if source.path.name.startswith("_"):
        source.reject(
            Code.BAD_HOST_NAME, f"{PRODUCT} passes over a file whose name starts with '_'.", header
        )
    source.rejections[:] = source.failures  # Gemini CLI has no fault that it runs with.
    own, shown = other_keys(header), text_of(header, "display_name") or name_of(source)
    draft = page_draft(source, HOST, own, name=shown)
    if source.rejections and "tools" in header.entries:  # Its form may be the very fault.
        draft.fields["hosts"] = {"gemini": other_keys(header)}
    yield draft


def _check(source: SourceFile, header: Node) -> None:
    own = header.data
    require(source, header, PRODUCT, "name")
    known = _REMOTE_KEYS
    if not _is_remote(own):
        known = _LOCAL_KEYS
        require(source, header, PRODUCT, "description")
    check_keys(source, header, HOST, known)
    reject_values(source, header, known, known.faults(own))
    if isinstance(name := own.get("name"), str) and not re.fullmatch(r"[a-z0-9_-]*", name):
        detail = "may hold only a-z, 0-9, '_' and '-'. Rename the agent."
        source.reject(Code.BAD_HOST_NAME, detail, header, "name")
    for server in (servers := table(own, "mcp_servers")):
        faults = _SERVER_KEYS.faults(table(servers, server), "mcp_servers", server)
        reject_values(source, header, known, faults)
    for tool in tool_names(header, "tools") or ():
        is_known = tool == "*" or any(matches(other, tool) for other in TABLE["other_tools"])
        if to_neutral(tool)[0].startswith("gemini:") and not is_known:
            # Most are Claude Code's names, in a file that was copied from there.
            alike = TOOLS.get(claude.to_neutral(tool)[0], TOOLS["read"])[0]
            fix = did_you_mean(tool, _NEUTRAL, f"Use its own names, such as {alike}.")
            detail = f"names {quoted(tool)}, so {PRODUCT} rejects this agent. {fix}"
            source.reject(Code.UNKNOWN_TOOL, detail, header, "tools")


def _model_fault(name: str) -> str | None:
    if re.fullmatch(r"(?:auto-)?gem(?:ini|ma)-\S+|inherit|auto|pro|flash(?:-lite)?", name):
        return None
    return f"which {PRODUCT} does not serve. Write inherit or a gemini- id."


def _limits(own: Own) -> Iterator[AccessRule]:
    names = [name.replace("search_file_content", "grep_search") for name in names_in(own, "tools")]
    return partial_abilities(names, {"search": TOOLS["search"]})


def _confined(own: Own) -> str | None:
    return "it only points to a remote agent" if _is_remote(own) else None


def _spell(name: str) -> tuple[str, ...]:
    if not name.startswith("mcp:"):
        return TOOLS.get(name, ())
    server, _, tool = name.removeprefix("mcp:").partition("/")
    spelt = "mcp_*" if server == "*" else f"mcp_{server}_{tool or '*'}"
    return (spelt,) if to_neutral(spelt) == (name,) else ()


def _write(job: WriteJob) -> str:
    own, name = job.own, job.agent.name
    if job.grant:
        job.set("tools", spelt_anew(job.grant, names_in(own, "tools"), HOST))
        denied = job.agent.tools.deny if job.agent.tools else ()
        for server in [name for name in table(own, "mcp_servers") if covers(denied, f"mcp:{name}")]:
            del own["mcp_servers"][server]
            detail = f"mcp_servers.{server} is left out: it would bring the tools that are denied."
            job.losses.add(LossKind.LEFT_OUT, detail)
        job.set("mcp_servers", own.get("mcp_servers") or None)
    header: dict[str, object] = {"name": job.name}
    if name != job.known_as or "display_name" in own:
        header["display_name"] = own["display_name"] = name
    header["description"] = job.agent.description if _is_remote(own) else job.description()
    if "${query}" in job.body:
        job.losses.add(
            LossKind.CHANGED,
            f"The body holds ${{query}}, which has no escape: {PRODUCT} replaces it with the "
            "request.",
        )
    return job.page(header)


HOST = Host(
    "gemini",
    MARKDOWN,
    _fit,
    _read,
    folders=(".gemini/agents",),
    policy=_policy,
    limits=_limits,
    side_effects=_side_effects,
    confined=_confined,
    names=KnownNames(
        tools=tuple(_NEUTRAL),
        to_neutral=to_neutral,
        withheld=lambda own: ("delegate",),
        model_fault=_model_fault,
    ),
    writer=HostWriter(
        PRODUCT,
        ".gemini/agents/{}.md",
        _write,
        tools=ToolSyntax(keys=("tools",), spell=_spell),
        illegal=r"[^a-z0-9_-]+|^_+",
        shows_name=True,
        reserved=TABLE["reserved"],
        observed="Gemini CLI 0.72.0",
    ),
)
