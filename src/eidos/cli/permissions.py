"""`permissions`."""

from pathlib import Path

from eidos.cli.inputs import AgentId, AsJson, Paths, ReadingFlags, vet_settings
from eidos.cli.output import print_json, table
from eidos.cli.targets import Targets, targets_in
from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.hosts.access import ANY_SERVER
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.registry import HOSTS, host_of
from eidos.phrasing import printable, some_of
from eidos.project.hosting.views import views_of
from eidos.project.project import Project
from eidos.project.roots import lies_in, tree_of
from eidos.workspace import permissions as rights


def permissions(
    *paths: Paths,
    target: Targets = None,
    agent: AgentId = None,
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Show what each agent may do on each host in use, and what runs without asking.

    Example: `eidos permissions agents --target claude copilot`
    """
    targets, paths = targets_in(target, paths)
    settings = vet_settings(*["sources"] * (not paths), confine=reading.confine)
    named = paths or [*filter(Path.exists, map(Path, settings.sources))] or [Path()]
    project = Project(tree_of(named[0], confine=reading.confine))
    views = [view for view in views_of(project).values() if view.is_used]
    is_whole = not agent and (not paths or lies_in(project.tree.root, *named))
    chosen = [view for view in views if is_whole and view.name in (targets or HOSTS)]
    mains = list(map(rights.of_main_agent, chosen))
    found = reading.agents(named, agent, may_be_none=bool(views))
    hosts = targets or [view.name for view in views if view.name in CODING_HOSTS] or CODING_HOSTS
    tables = [
        list(rights.permissions(each, hosts, found.vocabularies, settings))
        for each, _ in found.agents
    ]
    if as_json:
        with_settings = [row for row in mains if views_of(project)[row.target].settings]
        print_json([row for rows in tables for row in rows] + with_settings)
        return found.status
    free = [rows[0].agent_id for rows in tables if any(row.may_do_everything for row in rows)]
    if mains or len(tables) > 1:
        free = [f"{row.target}'s main agent" for row in mains if row.may_do_everything] + free
        names = some_of(list(dict.fromkeys(free or ["nobody"])), 8)
        print(printable(f"May do everything: {names}."), end="\n\n")
        tables = [mains, *tables] if mains else tables
    if tables:
        print("\n\n".join(map(_table, tables)), end="\n\n")
    for host in map(host_of, hosts):
        known = f"observed in {host.observed}" if host.observed else "read, not observed"
        print(f"{host.name}: {known}")
    return found.status


def _table(rows: list[rights.Permissions]) -> str:
    columns = (*NEUTRAL_TOOLS, ANY_SERVER)
    cells = [[rows[0].agent_id, *columns]]
    notes = []
    for row in rows:
        marks = (
            row.tools[tool].replace("no", "-") + "!" * (tool in row.widenings) for tool in columns
        )
        cells.append([f"  {row.target}", *marks])
        named = [f"{tool}: {access}" for tool, access in row.tools.items() if tool not in columns]
        refusal = [f"not built: {row.refusal}"] if row.refusal else []
        texts = (", ".join(named), *row.limits, *row.causes, *refusal)
        notes += [f"  {row.target}: {text}" for text in texts if text]
    return "\n".join((*table(*cells), *map(printable, notes)))
