"""The policies that are built for the hosts, and the faults in what a host makes of them."""

import json
import os
import random
import subprocess
import sys

import host_rights
from conformance.abilities import NOT_ALWAYS_OFFERED, abilities, own_tools
from host_rights import NEUTRAL

IS_FULL = bool(os.environ.get("EIDOS_FULL_CONFORMANCE"))

SERVERS = {
    "git": ["log", "push"],
    "docs": ["find"],
    "unnamed": ["tool"],
    "git_hub": ["merge"],
    "git-lab": ["merge"],
    "my.db": ["get", "drop.table"],
    "db": ["execute", "bash", "read"],
    "external": ["get"],
}
_SERVED = [f"mcp:{server}/{tool}" for server, tools in SERVERS.items() for tool in tools]
_BUILT_IN = ("execute", "write", "search", *(own_tools("copilot") if IS_FULL else ("bash", "task")))
_ABSENT = [f"mcp:gone/{tool}" for tool in _BUILT_IN]
_MCP = [name for name in (*_SERVED, *(f"mcp:{s}" for s in SERVERS)) if "unnamed" not in name]
_NAMES = [*NEUTRAL, *_MCP, *_ABSENT, "mcp:*"]

# Marks that hosts' templates and headers use, none of which may be lost.
BRIEFING = (
    "MARK-{}\n\n---\n\n# Rules: \"a\" 'b' \\n $HOME {{x}} <y> & café 日本語\n\n    indented\n\nEnd."
)


def single(names=_NAMES):
    """Each tool alone, allowed and denied."""
    return [{key: [name]} for name in names for key in ("allow", "deny")]


def generated(count):
    chance = random.Random(1)

    def some(most):
        pool = chance.choice([NEUTRAL, _NAMES, [*NEUTRAL, *NEUTRAL, *_NAMES]])
        return sorted(set(chance.sample(pool, chance.randint(1, most))))

    shapes = [{"allow": 7}, {"deny": 4}, {"allow": 7, "deny": 3}]
    return [{key: some(most) for key, most in chance.choice(shapes).items()} for _ in range(count)]


def build(host, project, policies, *, source=None):
    """Build an agent for each policy, by name, accepting just the widenings that are reported.

    Gives each agent's row of `eidos permissions`, with its file's text and losses. An agent
    that the host can give none of its tools is refused, and has no row.
    """

    def eidos(command, accepted):
        folder = project / "descriptors" / next(iter(policies))
        folder.mkdir(parents=True, exist_ok=True)
        for name, policy in policies.items():
            fields = {"name": name, "description": "D", "briefing": BRIEFING.format(name)}
            fields |= {"tools": policy, "accept_widening": {host: accepted.get(name, [])}}
            (folder / f"{name}.json").write_text(json.dumps(fields))
        words = [sys.executable, "-m", "eidos", command, folder, "--target", host, "--json"]
        environment = os.environ | ({"PYTHONPATH": str(source)} if source else {})
        run = subprocess.run(
            words, cwd=project, env=environment, capture_output=True, text=True, timeout=120
        )
        assert run.stdout, run.stderr
        return {row["agent_id"]: row for row in json.loads(run.stdout) if row["target"] == host}

    rows = eidos("permissions", {})
    for name, file in eidos("build", {n: row["widenings"] for n, row in rows.items()}).items():
        if "no tools at all" in (file["error"] or ""):
            offered = abilities(host, own_tools(host)) - NOT_ALWAYS_OFFERED[host]
            assert offered.isdisjoint(
                set(policies[name]["allow"]) - set(policies[name].get("deny", ()))
            )
            assert not (project / file["path"]).exists()
            del rows[name]
            continue
        assert not file["error"], (policies[name], file["error"])
        rows[name] |= {"text": (project / file["path"]).read_text(), "losses": file["losses"]}
    return rows


def faults(host, name, policy, row, seen):
    """Each way in which what a host sent its model differs from what Eidos said."""
    if seen.prompt is None:
        yield f"did not load: {seen.answer}"
        return
    if BRIEFING.format(name) not in seen.prompt:
        yield "lost some of its prompt"
    has = abilities(host, seen.tools)
    for unknown in has.difference(NEUTRAL, _SERVED):
        yield f"has {unknown}, which is not in abilities.py"
    may_lack = NOT_ALWAYS_OFFERED[host]
    independent = {tool.lstrip("?") for tool in host_rights.allowed(host, row["text"])}
    for tool in (*NEUTRAL, *_SERVED):
        is_declared = _is_among(tool, policy.get("allow", [tool]))
        is_declared &= not _is_among(tool, policy.get("deny", ()))
        is_shown = _cell(row["tools"], tool) != "no"
        if tool in has and not is_declared and not _is_reported(tool, row):
            yield f"has {tool}, unreported"
        if tool in has and not is_shown and not _is_reported(tool, row):
            yield f"has {tool}, which `permissions` does not show"
        if is_shown and tool not in has | may_lack and not _is_reported(tool, row):
            yield f"lacks {tool}, which `permissions` shows"
        is_named = is_declared and tool in policy.get("allow", ())
        if is_named and tool in abilities(host, own_tools(host)) - may_lack - has:
            yield f"lacks {tool}, which the descriptor names"
        if is_declared and not is_shown and not row["losses"] and not row["causes"]:
            yield f"lost {tool}, unreported"
        is_given = tool in has or (tool in may_lack and is_shown)
        if tool in host_rights.EVERYTHING and is_given != (tool in independent):
            yield f"differs on {tool} from host_rights.py"


def _is_among(tool, names):
    wider = (tool.partition("/")[0], "mcp:*") if tool.startswith("mcp:") else ()
    return any(name in names for name in (tool, *wider))


def _cell(cells, tool):
    return cells.get(tool) or cells.get(tool.partition("/")[0]) or cells["mcp:*"]


def _is_reported(tool, row):
    """As a widening, or as a server whose name starts with that of another."""
    prefix = tool.removeprefix("mcp:").partition("_")[0]
    overlap = f"also matches any MCP server whose name starts with {prefix}_"
    return _is_among(tool, row["widenings"]) or any(overlap in loss for loss in row["losses"])
