"""The list of rules: the files of `rules/`, and the faults of reading in `faults.yaml`."""

import functools
import importlib
import pkgutil
from pathlib import Path

import yaml

from eidos.errors import EidosError
from eidos.phrasing import quoted
from eidos.problems import suggest_rule
from eidos.workspace.lint import rules
from eidos.workspace.lint.rule import Rule


@functools.cache
def lint_rules() -> tuple[Rule, ...]:
    """Import the rule of each file in `rules/`."""
    modules = pkgutil.iter_modules(rules.__path__, f"{rules.__name__}.")
    return tuple(importlib.import_module(module.name).RULE for module in modules)


@functools.cache
def all_rules() -> dict[str, Rule]:
    """Give every rule, in the order of their ids."""
    faults = yaml.safe_load(Path(__file__).with_name("faults.yaml").read_bytes())
    found = {name: Rule(id=name, **fault) for name, fault in faults.items()}
    return dict(sorted((found | {rule.id: rule for rule in lint_rules()}).items()))


def rule_named(name: str) -> Rule:
    """Give the rule with this id."""
    if name not in all_rules():
        raise EidosError(f"{quoted(name)} is not a rule. {suggest_rule(name)}")
    return all_rules()[name]
