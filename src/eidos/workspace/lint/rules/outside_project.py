"""A path that a file names, or a link, leads out of the project.

In a cloned repository, such a path can put a file of yours into a prompt, or have one overwritten.
Under `--confine` it is an error, and the path is not opened. A file outside that is hidden, or
whose real name has no fitting suffix, is always refused.
"""

from eidos.workspace.lint.rule import LintRule

# The readers report it, since every command must.
RULE = LintRule(
    id="outside-project",
    explanation=__doc__,
    bad={"scout.yaml": "name: scout\ninclude: ../notes.txt\n", "../notes.txt": "Be brief.\n"},
    good={"scout.yaml": "name: scout\ninclude: notes.txt\n", "notes.txt": "Be brief.\n"},
)
