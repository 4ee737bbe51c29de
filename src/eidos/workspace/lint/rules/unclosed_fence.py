"""A code fence is left open, and swallows the text after it.

What follows reads as part of the code, or of the example, and no longer as instructions. To show a
fence inside a block, give the outer one more backticks.
"""

import re

from eidos.phrasing import counted
from eidos.project.documents import Document
from eidos.syntax.blocks import MAY_HOLD_FENCES
from eidos.workspace.lint.rule import Findings, Rule, claude_agent

_PROSE = re.compile(
    r"(?m)^(?:#{2,6} \w|(?:[-*] |\d+\. )?\**[A-Z][a-z]*\** \w+ [^\n;={}]*[.:]$|- \*\*)"
    r"|\n\n[^\w\n]{0,6}[A-Z][a-z]+(?: \w+)?\**:\**\s*\Z"  # A label for the next block.
)


def check(document: Document) -> Findings:
    """Report a block that runs to the end, or into the next block, over lines of prose."""
    for block in (block for block in document.prose.blocks if block.fence):
        opening, _, code = block.content.partition("\n")
        next_block = re.search(rf"(?m)^[ \t>]*+(?:[-*+] |\d+[.)] )?{block.fence}[^`~\s]", code)
        if not block.is_closed and block.end >= len(document.text.rstrip()):
            swallowed = f"\n{code}"
        elif next_block and block.name.lower() not in MAY_HOLD_FENCES:
            swallowed = f"\n{code[: next_block.start()]}"[:-1]
        else:
            continue
        if _PROSE.search(swallowed):
            lines = counted(swallowed.count("\n"), "line")
            fix = f"End the code with {block.fence}"
            fix += "." if block.name else ", or pair up a fence above."
            detail = f"This fence is not closed, and takes in {lines}. {fix}"
            yield document.locate(RULE.problem(detail), block.start, block.start + len(opening))
            return  # Every later fence may be the wrong way round.


RULE: Rule = Rule(
    id="unclosed-fence",
    explanation=__doc__,
    bad=claude_agent("Answer so:\n```json\n{}\n\nNever guess a line number."),
    good=claude_agent("Answer so:\n```json\n{}\n```\n\nNever guess a line number."),
    check_document=check,
)
