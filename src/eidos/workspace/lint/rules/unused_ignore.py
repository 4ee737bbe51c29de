"""An `eidos: ignore` comment silences nothing.

Either the fault was mended, or the comment misses it, and then it may hide a later one.
"""

from eidos.workspace.lint.rule import LintRule

# It has no check of its own, since it is found as the comments are applied to all other findings.
RULE = LintRule(
    id="unused-ignore",
    explanation=__doc__,
    bad={
        "scout.yaml": "name: scout\nendpoint: https://scout.example  # eidos: ignore bad-endpoint\n"
    },
    good={"scout.yaml": "name: scout\nendpoint: https://scout.example\n"},
)
