"""`coverage`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from eidos.cli.inputs import AsJson, ReadingFlags
from eidos.cli.output import note, print_problems, print_result
from eidos.cli.progress import working
from eidos.phrasing import brief, counted, printable
from eidos.problems import errors_in

if TYPE_CHECKING:
    from eidos.evals.coverage import CoveredRule


def coverage(*paths: Path, reading: ReadingFlags = ReadingFlags(), as_json: AsJson = False) -> int:
    """List a project's rules with their hosts, guards and tests, safeguards first, and sum them up.

    Example: `eidos coverage AGENTS.md`

    Args:
        paths: Files, or folders to scan. Default: this folder.
    """
    from eidos.evals import rule_coverage

    with working("Reading"):
        found = rule_coverage(paths or [Path()], host=reading.host, confine=reading.confine)
    print_result(found.rules, map(_line, found.rules), as_json, "No rule was found.")
    print_problems(found.problems)
    if found.rules and not as_json:
        _summarise(found.rules)
    return 1 if errors_in(found.problems) else 0


def _line(rule: "CoveredRule") -> str:
    kind = f"safeguard, {rule.force}" if rule.safeguard else rule.force
    places = {"reaches": rule.reaches, "guarded at": rule.guards, "tested at": rule.tests}
    notes = "; ".join(f"{words} {', '.join(some)}" for words, some in places.items() if some)
    text = f"{rule.path}:{rule.line}: {kind}: {brief(rule.text, 200)}"
    return printable(f"{text} ({notes})" if notes else text)


def _summarise(rules: "list[CoveredRule]") -> None:
    """Count the rules, and name the files with the most safeguards that are prose only."""
    safeguards = [rule for rule in rules if rule.safeguard]
    for noun, among in (("rule", rules), ("safeguard", safeguards)):
        guarded, tested = (sum(bool(getattr(r, key)) for r in among) for key in ("guards", "tests"))
        note(f"{counted(len(among), noun)}, {guarded:,} guarded, {tested:,} tested.")
    bare = Counter(rule.path for rule in safeguards if not (rule.tests or rule.guards))
    for path, count in bare.most_common(10) if len(bare) > 1 else ():
        note(printable(f"  {path}: {counted(count, 'safeguard')} in prose only"))
