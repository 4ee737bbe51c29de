"""No host in use loads this text, or one cuts it off.

Its rules look as if they held, and no agent is ever told them. Only the hosts of which the
repository has a file count. `eidos coverage` shows which hosts each rule reaches.
"""

import functools
import re
from dataclasses import replace

from eidos.hosts.documents.format import DocumentKind
from eidos.project.documents import Document, LoadedAgent
from eidos.project.hosting.delivery import WHOLE, Delivery
from eidos.project.hosting.views import HostView, hosts_in_use, views_of
from eidos.project.project import Project
from eidos.project.reading import file_of
from eidos.project.references.inventory import Inventory
from eidos.project.scope import home_root
from eidos.tree.ignoring import verdict
from eidos.workspace.lint.rule import Findings, Rule

_RULE = ".claude/rules/sizes.md"
_STARTER_KIT = 3
"""With so many rules for files that do not exist, those files are yet to be written."""


def check(document: Document, around: Inventory) -> Findings:
    """Report a document that is passed over, hidden by a skill, for no file, or cut off."""
    own = views_of(around.whole).get(str(document.format.host))
    if not around.is_home_of(document.path):
        return
    if isinstance(document, LoadedAgent) and own and (detail := _unheard(document, own)):
        yield document.locate(RULE.problem(detail), 0, 1)
    if document.is_invocable and document.path.match(".claude/commands/*"):
        skill = document.path.parents[1] / f"skills/{document.name}/SKILL.md"
        if around.tree.is_file(skill):
            detail = f"Claude Code runs {skill} in place of this command. Rename or remove one."
            yield document.place(RULE.problem(detail))
    if not document.is_instructions:
        return
    reached = {v: found for v in hosts_in_use(around.whole) if (found := v.delivery_of(document))}
    if not reached and (detail := document.format.facts.get("if_unloaded")):
        others = (other for other in around.whole.documents if other.path != document.path)
        if not any(document.path.name in other.text for other in others):
            yield document.place(RULE.problem(detail))
    for view, found in reached.items():
        if found.last_line < WHOLE:
            problem = RULE.problem(view.host.if_cut)
            yield replace(problem, path=str(document.path), line=found.last_line + 1, column=1)
        elif view is own and found in (idle := _idle(view, around)) and len(idle) < _STARTER_KIT:
            patterns = ", ".join(found.scope.split())
            detail = f"No file matches {patterns}, so this is never loaded. Mend the pattern."
            yield document.place(RULE.problem(detail))


def check_ignore_file(project: Project) -> Findings:
    """Report `.claudeignore`, unless a hook may be what reads it."""
    path = (project.out or project.paths[0]) / ".claudeignore"
    if project.tree.is_file(path) and not views_of(project)["claude"].setting("hooks.PreToolUse"):
        detail = "Claude Code never reads this file. Write Read(PATH) under `permissions.deny`."
        yield from file_of(path, [RULE.problem(detail)]).problems


def _unheard(agent: LoadedAgent, view: HostView) -> str | None:
    """Say why an agent is not loaded, or can only run without the project's rules."""
    if view.is_too_deep(agent):
        return view.host.if_nested
    key = view.host.subagents_need
    is_only_called = agent.header.at("user-invocable").value is False
    if (
        key
        and is_only_called
        and key not in agent.header.entries
        and home_root(agent.path, view.name)
    ):
        for lost in view.always_told:
            return f"As a sub-agent, this is not given {lost.path.name}. Add `{key}: true`."
    return None


@functools.lru_cache(maxsize=8)
def _idle(view: HostView, around: Inventory) -> list[Delivery]:
    """List the rule files whose patterns match no file, nor a folder that Git ignores."""
    idle = []
    for found in view.deliveries:
        # A rule for a kind of file, such as `*.sql`, only waits for the first one.
        if found.document.kind is DocumentKind.RULES and re.search(r"\w/", found.scope):
            stems = (around.root / glob.partition("*")[0] for glob in found.scope.split("\n"))
            matches = (verdict(found.scope, name) for name in around.paths.files)
            if not (any(matches) or any(map(around.is_ignored, stems))):
                idle.append(found)
    return idle


RULE: Rule = Rule(
    id="never-loaded",
    explanation=__doc__,
    bad={_RULE: "---\npaths: [scr/**]\n---\nNever hard-code a size.\n", "src/a.py": "size = 1\n"},
    good={_RULE: "---\npaths: [src/**]\n---\nNever hard-code a size.\n"},
    check_references=check,
    check_project=check_ignore_file,
)
