"""The descriptions of one project or plugin are too long together.

A host sends them all with every request. Claude Code warns when its agents' pass 15,000 tokens,
and drops skills' descriptions when they pass 1% of the context.
"""

import os
from pathlib import Path

from eidos.hosts.claude.plugins import plugin_of
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.phrasing import quoted
from eidos.project.documents import Document, agents_in
from eidos.project.project import Project
from eidos.workspace.lint.rule import Findings, Rule


def check(project: Project) -> Findings:
    """Report the longest description of each set that is over its host's budget."""
    sets: dict[tuple[str, str, object], list[tuple[int, str, Document]]] = {}
    built = {(loaded.host, loaded.agent.id) for loaded in agents_in(project.live_files)}
    for loaded in project.agents:
        agent = loaded.agent
        home = loaded.namespace or _home(loaded.path, project)
        for host in CODING_HOSTS:
            if host == loaded.host or host in agent.hosts or (host, agent.id) in built:
                entry = (len(agent.description or ""), agent.id, loaded)
                sets.setdefault((host, "agents", home), []).append(entry)
    for skill in project.documents:
        is_listed = skill.text_of("disable-model-invocation").lower() != "true"
        if skill.coding_host and is_listed and skill.is_invocable:
            size = len(skill.text_of("description") + skill.text_of("when_to_use"))
            key = (
                skill.coding_host,
                "skills",
                plugin_of(skill.path, project.tree) or _home(skill.path, project),
            )
            sets.setdefault(key, []).append((size, skill.name, skill))
    for (host, kind, _), entries in sets.items():
        names = CODING_HOSTS[host]
        budget = names.agent_budget if kind == "agents" else names.skill_budget
        if budget and (total := sum(entry[0] for entry in entries)) > budget:
            size, name, longest = max(entries, key=lambda entry: entry[0])
            detail = (
                f"is the longest of {len(entries):,} {kind}' descriptions, which have {total:,} "
                f"characters, about {total // 4:,} tokens in each request of {names.product}. Cut "
                f"them to {budget:,}, starting with the {size:,} of {quoted(name)}."
            )
            yield longest.place(RULE.problem(detail, "description"))


def _home(path: Path, project: Project) -> object:
    """The folder whose sessions load a file: the one with the host's own, or the repository."""
    home, found, _ = os.path.abspath(path).rpartition(f"{os.sep}.claude{os.sep}")
    return home if found else str(project.tree.root)


def _agents(repeats: int) -> dict[str, str]:
    text = "---\nname: {0}\ndescription: {1}\n---\nDo it.\n"
    names = ("scout", "tester", "scribe", "judge", "fixer", "planner", "packer")
    return {
        f".claude/agents/{name}.md": text.format(name, f"Ask the {name}. " * repeats)
        for name in names
    }


RULE: Rule = Rule(
    id="description-budget",
    explanation=__doc__,
    bad=_agents(580),
    good=_agents(1),
    check_project=check,
)
