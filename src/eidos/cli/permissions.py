"""`permissions`."""

from eidos.cli.inputs import AgentId, AsJson, Paths, ReadingFlags
from eidos.cli.output import print_json, table
from eidos.cli.targets import Targets, targets_in
from eidos.descriptor.tools import NEUTRAL_TOOLS
from eidos.hosts.access import ANY_SERVER
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.phrasing import printable
from eidos.project.settings_file import find_settings
from eidos.workspace import permissions as rights


def permissions(
    *paths: Paths,
    target: Targets = None,
    agent: AgentId = None,
    reading: ReadingFlags = ReadingFlags(),
    as_json: AsJson = False,
) -> int:
    """Show what each agent may do on each host, as its built file would have it.

    Example: `eidos permissions agents --target claude copilot`
    """
    targets, trailing = targets_in(target)
    found = reading.agents((*paths, *trailing), agent)
    hosts, settings = targets or CODING_HOSTS, find_settings(confine=reading.confine)
    tables = [
        list(rights.permissions(each, hosts, found.vocabularies, settings))
        for each, _ in found.agents
    ]
    if as_json:
        print_json([row for rows in tables for row in rows])
    elif tables:
        print("\n\n".join(map(_table, tables)), end="\n\n")
        for row in tables[0][1:]:
            known = f"observed in {row.observed}" if row.observed else "read, not observed"
            print(f"{row.target}: {known}")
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
