"""A host's folder has an agent that no descriptor gives.

The host runs it, but no shared rule or later edit of the descriptors reaches it.
"""

from collections.abc import Iterator

from eidos.problems import Problem
from eidos.workspace.lint.project import Project
from eidos.workspace.lint.rule import Rule


def check(project: Project) -> Iterator[Problem]:
    """Report each agent in the hosts' folders that was never imported, or has been deleted."""
    live, ids = project.live, {loaded.agent.id for loaded in project.agents}
    for file in live.files:
        entry = live.entry_of(file)
        for loaded in file.agents:
            if entry and entry.agent_id not in ids and live.is_source_lost(entry):
                fix = "Remove the file with `eidos build --prune`."
            elif not (entry or file.is_copy or loaded.agent.id in ids):
                fix = "Take it in with `eidos import`, or delete it."
            else:
                continue
            yield loaded.place(RULE.problem(f"No descriptor gives this agent. {fix}"))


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
