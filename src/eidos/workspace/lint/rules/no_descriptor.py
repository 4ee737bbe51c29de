"""A host's folder has an agent that no descriptor gives.

The host runs it, but no shared rule or later edit of the descriptors reaches it.
"""

from eidos.problems import errors_in
from eidos.project.project import Project
from eidos.workspace.lint.rule import Findings, Rule


def check(project: Project) -> Findings:
    """Report each agent in the hosts' folders that was never imported, or has been deleted."""
    ids = {loaded.agent.id for loaded in project.agents}
    for file in project.live_files:
        entry = project.builds.built_as(file.path)
        for loaded in file.agents:
            if entry and entry.agent_id not in ids and _is_lost(entry.source, project):
                fix = "Remove the file with `eidos build --prune`."
            elif not (entry or file.is_copy or loaded.agent.id in ids):
                fix = "Take it in with `eidos import`, or delete it."
            else:
                continue
            yield loaded.place(RULE.problem(f"No descriptor gives this agent. {fix}"))


def _is_lost(source: str, project: Project) -> bool:
    """Tell whether a descriptor's file is gone, or was read without a fault."""
    read = (file for file in project.agent_files if project.tree.real(file.path) == source)
    return not project.tree.kind(source) or any(not errors_in(file.problems) for file in read)


RULE: Rule = Rule(
    id="no-descriptor",
    explanation=__doc__,
    bad={
        "eidos.toml": 'sources = ["agents"]\n',
        "agents/lead.yaml": "name: lead\n",
        ".claude/agents/scout.md": "---\nname: scout\ndescription: Finds definitions.\n---\n",
    },
    good={"agents/scout.yaml": "name: scout\ndescription: Finds definitions.\n"},
    check_project=check,
)
