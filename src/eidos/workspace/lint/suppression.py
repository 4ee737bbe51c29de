"""Applying the ignore comments to the findings, and reporting those that silence none."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

from eidos.grouping import by_key
from eidos.phrasing import quoted
from eidos.problems import Code, Problem, codes_named, errors_in, suggest_rule
from eidos.workspace.lint.ignore_comments import Ignore


def suppress(
    problems: list[Problem],
    ignores: Iterable[Ignore],
    not_run: Collection[str],
    built: Collection[str],
    traced: Mapping[Problem, Problem],
) -> list[Problem]:
    """The problems less the silenced warnings, and with one for each ignore that is unused.

    An ignore cannot be called unused if its rule is among `not_run`, or if its file has an error,
    which may have kept the rule from running. A build copies a descriptor's comments into the
    `built` files, so those are not reported, and a rule that is silenced there counts as in use.
    A problem that is `traced` to a descriptor is reported there, and may be silenced in either.
    """
    by_path: Mapping[str | None, list[Ignore]] = by_key((ignore.path, ignore) for ignore in ignores)
    kept: list[Problem] = []
    used: set[Ignore] = set()
    for problem in problems:
        shown = traced.get(problem, problem)
        covering = [i for p in (problem, shown) for i in by_path.get(p.path, ()) if i.covers(p)]
        used.update(covering)
        if problem.severity == "error" or not covering:
            kept.append(shown)
    broken = {problem.path for problem in errors_in(problems)}
    excused = {*not_run, *(ignore.rule for ignore in used if ignore.path in built)}
    for path, listed in by_path.items():
        if path not in broken and path not in built:
            kept += (_unused(i) for i in listed if i not in used and i.rule not in excused)
    return kept


def _unused(ignore: Ignore) -> Problem:
    if not ignore.rule:
        detail = "This comment names no rule, and silences nothing. Add the rule after `ignore`."
    elif not codes_named(ignore.rule):
        fix = suggest_rule(ignore.rule)
        detail = f"This comment names {quoted(ignore.rule)}, which is not a rule. {fix}"
    else:
        detail = f"There is no {ignore.rule} warning here to ignore. Delete or move this comment."
    start, end = ignore.comment
    problem = Problem(Code.UNUSED_IGNORE, detail, (), "warning", ignore.path, *start, *end)
    return replace(problem, replacement="", replaced=ignore.removal) if ignore.removal else problem
