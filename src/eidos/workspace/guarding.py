"""`guard`: drafts of guards for a project's rules, and which guards a rule has."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from eidos.calls.programs import runs
from eidos.descriptor.guards import Guard
from eidos.errors import EidosError
from eidos.hosts.access import Decision
from eidos.project.documents import Document, LoadedAgent
from eidos.project.hosting.views import HostView, hosts_in_use
from eidos.project.project import Project
from eidos.project.roots import SETTINGS_FILE, from_here
from eidos.project.settings import ProjectGuard
from eidos.prose.bans import banned, ordered
from eidos.prose.statements import Statement
from eidos.workspace.sync.writing.editing import rewrite


@dataclass
class Draft:
    """A guard, the place of its rule, a call that it stops, and one that it lets pass."""

    guard: ProjectGuard
    place: str
    stops: str
    passes: str

    def to_dict(self) -> dict[str, object]:
        """Give the draft as `eidos guard --json` prints it."""
        return vars(self) | {"guard": self.guard.to_dict()}


def drafts(project: Project) -> Iterator[Draft]:
    """Draft a guard for each outright ban that every session is told, unless it has one."""
    told = (d for view in hosts_in_use(project) for d in view.deliveries if d.when == "always")
    known = {str(guard) for guard in project.settings.guards}
    documents = dict.fromkeys(delivery.document for delivery in told)
    for statement in (statement for found in documents for statement in found.statements):
        for kind, name in banned(statement):
            guard = ProjectGuard.model_validate({"rule": statement.shown(""), kind: name})
            if str(guard) not in known and not (guard.shell and _is_ordered(name, project)):
                known.add(str(guard))
                place = f"{statement.place.path}:{statement.place.line}"
                yield Draft(guard, place, example(guard), _near_miss(guard))


def write_drafts(found: list[Draft], project: Project) -> Path:
    """Add the guards to the end of the project's settings, and give that file."""
    import tomli_w

    file = project.settings_at(project.tree.root)
    path = file.path if file else from_here(project.tree.root / SETTINGS_FILE)
    table = "guards" if path.name == SETTINGS_FILE else "tool.eidos.guards"
    text = project.tree.text_or_nothing(path)
    for guard in (draft.guard for draft in found):
        keys = tomli_w.dumps({"rule": guard.rule, guard.kind: guard.pattern})
        text = f"{text.rstrip()}\n\n[[{table}]]\n{keys}".lstrip("\n")
    try:
        tomllib.loads(text)
    except ValueError:
        fix = f"Write each guard that it has under [[{table}]]."
        raise EidosError(f"Nothing can be added to {path}. {fix}") from None
    rewrite(path, text)
    return path


def example(guard: Guard) -> str:
    """Give the command or path of one call that a guard stops."""
    return re.sub(r"\*+", "x", guard.pattern.replace("**/", ""))


def is_for(guard: ProjectGuard, statement: Statement) -> bool:
    """Tell whether a guard's words are in a statement, whatever their case and marks."""
    return _words(guard.rule) in _words(statement.shown(statement.forbidding_lead))


def guards_of(
    statement: Statement, document: Document, project: Project, views: list[HostView]
) -> Iterator[str]:
    """Give the place of each guard of a rule, and of each denial in a host's own settings."""
    if isinstance(document, LoadedAgent) and statement.keys[:1] == ("constraints",):
        index = int(statement.keys[1])
        if document.agent.constraints[index].guard:
            yield f"{statement.place.path}:{statement.place.line}"
    if file := project.settings_at(project.tree.root):
        for index, guard in enumerate(file.settings.guards):
            if is_for(guard, statement):
                yield f"{file.path}:{file.table.locate(('guards', index, 'rule'))[0]}"
    for kind, name in banned(statement):
        for view in views:
            rule = view.approvals().decide(kind, example(Guard.model_validate({kind: name})))
            for own in view.settings:
                if str(own.path) == rule.path and rule.decision is Decision.DENY:
                    yield f"{own.path}:{own.header.locate(rule.keys)[0]}"


def _is_ordered(command: str, project: Project) -> bool:
    """Tell whether a document says to run what the guard would stop, so the ban has its cases."""
    naming = (found for found in project.documents if command.split()[0] in found.text)
    statements = (statement for found in naming for statement in found.statements)
    return any(runs(line, command) for statement in statements for line in ordered(statement))


def _near_miss(guard: Guard) -> str:
    if guard.shell:
        return f"echo {guard.pattern}"
    return f"{'read' if guard.edit else 'ls'} {example(guard)}"


def _words(text: str) -> str:
    return " ".join(("", *re.findall(r"[^\W_]+", text.casefold()), ""))
