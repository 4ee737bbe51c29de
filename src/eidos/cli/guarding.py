"""`guard`."""

from eidos.cli.inputs import AsJson
from eidos.cli.output import note, print_result
from eidos.phrasing import counted, printable
from eidos.project.project import Project
from eidos.project.roots import from_here, tree_of
from eidos.workspace import guarding


def guard(*, write: bool = False, as_json: AsJson = False) -> None:
    """Draft a guard for each rule that plainly forbids a command or a path.

    Example: `eidos guard --write`

    Args:
        write: Add the drafts to the settings.
    """
    tree = tree_of()
    project = Project(tree, [from_here(tree.root)])
    drafts = list(guarding.drafts(project))
    lines: list[str] = []
    for draft in drafts:
        lines += (f"{draft.place}: {draft.guard.rule}", f"  {draft.guard}")
        lines.append(f"  stops: {draft.stops}; lets pass: {draft.passes}")
    print_result(
        drafts,
        map(printable, lines),
        as_json,
        "No unguarded rule that every session is told plainly names a command or path.",
    )
    if drafts and write:
        path = guarding.write_drafts(drafts, project)
        note(f"Added {counted(len(drafts), 'guard')} to {path}. `eidos build` puts them in force.")
    elif drafts:
        note("Pass --write to add these to the settings.")
