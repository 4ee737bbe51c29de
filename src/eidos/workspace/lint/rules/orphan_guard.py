"""A guard in the settings quotes a rule that no document has.

The agent is then refused for a rule that it was never told. Quote the rule's new words, or delete
the guard and run `eidos build`.
"""

from dataclasses import replace

from eidos.project.project import Project
from eidos.project.references.inventory import Inventory
from eidos.workspace.lint.rule import Findings, Rule


def check(project: Project) -> Findings:
    """Report each guard whose words are in no statement."""
    file = project.settings_at(project.paths[0])
    if not (file and file.table.at("guards").items):
        return
    from eidos.workspace.guarding import is_for

    documents = Inventory(project).whole.documents
    for index, guard in enumerate(file.settings.guards):
        statements = (found for document in documents for found in document.statements)
        if not any(found.is_addressed and is_for(guard, found) for found in statements):
            detail = "is in no document. Quote the rule as it is now, or delete this guard."
            problem = file.table.place(RULE.problem(detail, "guards", index, "rule"))
            yield replace(problem, path=str(file.path))


RULE: Rule = Rule(
    id="orphan-guard",
    explanation=__doc__,
    bad={
        "eidos.toml": '[[guards]]\nrule = "Never push"\nshell = "git push"\n',
        "AGENTS.md": "Keep changes small.\n",
    },
    good={"AGENTS.md": "Keep changes small. Never push.\n"},
    check_project=check,
)
