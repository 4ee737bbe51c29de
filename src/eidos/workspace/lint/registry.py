"""The list of rules: the files of `rules/`, the hosts' own rules, and the faults of reading."""

import functools
import importlib
import pkgutil

from eidos.errors import EidosError
from eidos.hosts.host_rules import HOST_RULES
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Code
from eidos.rules import Rule
from eidos.workspace.lint import rules
from eidos.workspace.lint.rule import LintRule

# Any other fault of reading is an error, unless its message says how it was got round.
_WARNINGS = (
    *(Code.ENCODING, Code.LOOSE_FRONT_MATTER, Code.CUT_BY_COMMENT, Code.GUESSED_FORMAT),
    *(Code.NOT_CARRIED, Code.UNTENDED_HOST, Code.HOST_RULE),
)


@functools.cache
def lint_rules() -> tuple[LintRule, ...]:
    """The rule of each file in `rules/`."""
    modules = pkgutil.iter_modules(rules.__path__, f"{rules.__name__}.")
    return tuple(importlib.import_module(module.name).RULE for module in modules)


@functools.cache
def all_rules() -> dict[str, Rule]:
    """Every rule and every code, in the order of their ids."""
    faults = (
        Rule(
            id=code.value,
            explanation=code.summary,
            severity="warning" if code in _WARNINGS else "error",
        )
        for code in Code
    )
    return dict(sorted({rule.id: rule for rule in (*faults, *HOST_RULES, *lint_rules())}.items()))


def rule_named(name: str) -> Rule:
    """The rule with this id."""
    if name not in all_rules():
        raise EidosError(f"{quoted(name)} is not a rule. {suggest_rule(name)}")
    return all_rules()[name]


def suggest_rule(name: str) -> str:
    """What to do about an id that no rule has."""
    return did_you_mean(name, all_rules(), "`eidos rule` lists them.")
