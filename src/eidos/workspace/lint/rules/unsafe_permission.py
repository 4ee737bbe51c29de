"""Committed settings approve far too much, or approve what a rule forbids.

Whoever trusts the folder gets these approvals, and so does any text that steers their agent. An
approval of an interpreter is one of every command. Keep approvals narrow, or in your own settings.
"""

from dataclasses import replace

from eidos.hosts.access import AccessRule, Decision
from eidos.hosts.documents.format import DocumentKind
from eidos.hosts.tables import read_table
from eidos.phrasing import quoted, series
from eidos.project.documents import Document
from eidos.project.hosting.views import views_of
from eidos.project.references.inventory import Inventory
from eidos.workspace.lint.prose.twins import banned_commands
from eidos.workspace.lint.rule import Findings, Rule

_FILE = ".claude/settings.json"


def check(document: Document, around: Inventory) -> Findings:
    """Report a file's blanket approvals as one finding, and each approval against a rule."""
    if document.kind is not DocumentKind.SETTINGS:
        return
    view = views_of(around.whole)[str(document.format.host)]
    access, real = view.approvals(), around.tree.real

    def approval(command: str) -> AccessRule | None:
        rule = access.decide("shell", command)
        is_here = rule.path and real(rule.path) == real(document.path)
        return rule if is_here and rule.decision is Decision.ALLOW else None

    # A host that never asks has nothing to approve.
    harms = read_table(__file__, "unsafe_permission.yaml") if view.host.defaults else {}
    blanket = {
        rule: harm for harm in reversed(harms) for rule in map(approval, harms[harm]) if rule
    }
    if rules := sorted(blanket, key=lambda rule: document.header.locate(rule.keys)):
        shown = series([quoted(rule.pattern) for rule in rules]).replace("'*'", "every command")
        harm = series(list(dict.fromkeys(map(blanket.__getitem__, rules))))
        detail = (
            f"This file approves {shown}, so an agent can {harm} unasked. "
            "Narrow that, or keep it out of Git."
        )
        yield replace(document.place(RULE.problem(detail, *rules[0].keys)), keys=())
    elif document.path.stem.endswith(".local") and any(rule.path for rule in access.rules):
        detail = "These are one person's approvals, and Git does not ignore them. Untrack the file."
        yield document.place(RULE.problem(detail))
    if not any(rule.path and rule.decision is Decision.ALLOW for rule in access.rules):
        return
    for told in view.always_told:
        for command, statement in banned_commands(told):
            if (rule := approval(command)) and rule.pattern != "*":
                detail = (
                    f"approves {quoted(command)}, which {told.path}:{statement.place.line} "
                    "forbids. Deny it, or narrow this."
                )
                yield document.place(RULE.problem(detail, *rule.keys))


RULE: Rule = Rule(
    id="unsafe-permission",
    explanation=__doc__,
    bad={_FILE: '{"permissions": {"allow": ["Bash(node:*)"]}}\n'},
    good={_FILE: '{"permissions": {"allow": ["Bash(node scripts/lint.js)"]}}\n'},
    check_references=check,
)
