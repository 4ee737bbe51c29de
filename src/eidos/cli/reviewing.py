"""`review`."""

import sys
from pathlib import Path

from eidos.cli.diff_text import print_review
from eidos.cli.inputs import AsJson
from eidos.cli.model_flags import Checking
from eidos.cli.output import UsageError, note, print_json, print_problems
from eidos.cli.progress import working
from eidos.phrasing import quoted
from eidos.workspace.review import reports, reviewing


def review(
    *paths: Path,
    base: str,
    accept: list[str] | None = None,
    markdown: bool = False,
    sarif: bool = False,
    checking: Checking = Checking(),
    as_json: AsJson = False,
) -> int:
    """Show what a change does to the agents' rules and tools, and fail on a risky one.

    Example: `eidos review --base origin/main`

    Args:
        paths: Files or folders. Default: the whole repository.
        base: The branch, tag or commit that the change starts from.
        accept: The key of an intended change. May be repeated.
        markdown: Print Markdown, for a pull request's comment or a job summary.
        sarif: Print the result as SARIF 2.1.0.
    """
    if markdown + sarif + as_json > 1:
        raise UsageError("--json, --markdown and --sarif are forms of one result. Pass one.")
    checker = checking.build()
    with working("Reviewing"):
        result = reviewing.review_agents(paths, base=base, checker=checker, accept=accept or ())
    print_problems(result.problems, sys.stderr)
    for key in sorted(set(accept or ()) - {change.key for change in result.changes}):
        note(f"warning: No change has the key {quoted(key)}. A key covers one exact change.")
    if as_json:
        print_json([change.to_dict() for change in result.changes])
    elif sarif:
        print_json(reports.sarif_report(result))
    elif markdown:
        print(reports.markdown_report(result), end="")
    else:
        print_review(result.changes)
        sys.stdout.flush()
        note(reports.verdict(result))
        if any(change.blocks for change in result.changes):
            note("If one is meant, pass --accept KEY or end a commit with `Eidos-Accept: KEY`.")
    return 0 if result.passed else 1
