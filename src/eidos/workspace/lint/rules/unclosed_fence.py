"""A code fence is left open, and swallows the text after it.

What follows reads as part of the code, or of the example, and no longer as instructions. To show a
fence inside a block, give the outer one more backticks.
"""

import re
from collections.abc import Iterator

from eidos.phrasing import counted
from eidos.problems import Problem
from eidos.workspace.lint.project import Project
from eidos.workspace.lint.prompt import Prompt
from eidos.workspace.lint.rule import Rule, claude_agent

_FENCE = re.compile(r"(?m)^[ \t>]*+(?:[-*+] |\d+[.)] )?(?P<mark>`{3,}+|~{3,}+)(?P<info>[^`\n]*)$")
_PROSE = re.compile(
    r"(?m)^(?:#{2,6} \w|(?:[-*] |\d+\. )?\**[A-Z][a-z]*\** \w+ [^\n;={}]*[.:]$|- \*\*)"
    r"|\n\n[^\w\n]{0,6}[A-Z][a-z]+(?: \w+)?\**:\**\s*\Z"  # A label for the next block.
)
_MAY_HOLD_FENCES = ("", "markdown", "md", "mdx", "text", "txt", "plaintext", "prompt", "xml")


def check(prompt: Prompt, project: Project) -> Iterator[Problem]:
    """Report a block that runs to the end, or into the next block, over lines of prose."""
    if _are_paired(list(prompt.search(_FENCE, "```", "~~~"))):
        return
    # No section is cut off after a fence that is in doubt, so only the last can hold one.
    for block in prompt.statements_in(prompt.sections[-1]):
        opening = _FENCE.match(block.text) if block.kind == "code" else None
        if not opening:
            continue
        inner = list(_FENCE.finditer(block.text, opening.end()))
        is_closed = any(_closes(f, opening["mark"]) and f.end() == len(block.text) for f in inner)
        next_block = next(
            (f for f in inner if f["mark"] == opening["mark"] and f["info"].strip()), None
        )
        if not is_closed and block.end >= len(prompt.text.rstrip()):
            swallowed = block.text[opening.end() :]
        elif next_block and opening["info"].strip().lower() not in _MAY_HOLD_FENCES:
            swallowed = block.text[opening.end() : next_block.start() - 1]
        else:
            continue
        if _PROSE.search(swallowed):
            lines = counted(swallowed.count("\n"), "line")
            fix = f"End the code with {opening['mark']}"
            fix += "." if opening["info"].strip() else ", or pair up a fence above."
            detail = f"This fence is not closed, and takes in {lines}. {fix}"
            yield prompt.locate(RULE.problem(detail), block.start, block.start + opening.end())
            return  # Every later fence may be the wrong way round.


def _are_paired(fences: list[re.Match[str]]) -> bool:
    """Whether each fence that names a language, or opens a block, has a bare one to close it."""
    marks: list[str] = []
    for fence in fences:
        if marks and _closes(fence, marks[-1]):
            marks.pop()
        else:
            marks.append(fence["mark"])
    return not marks


def _closes(fence: re.Match[str], mark: str) -> bool:
    return not fence["info"].strip() and fence["mark"].startswith(mark)


RULE: Rule = Rule(
    id="unclosed-fence",
    explanation=__doc__,
    bad=claude_agent("Answer so:\n```json\n{}\n\nNever guess a line number."),
    good=claude_agent("Answer so:\n```json\n{}\n```\n\nNever guess a line number."),
    check_prompt=check,
)
