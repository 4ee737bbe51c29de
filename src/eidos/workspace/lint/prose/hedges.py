"""Whether a statement insists on the file, agent or tool that it names."""

import re

from eidos.prose.statements import Statement

_HEDGE = re.compile(
    r"(?i)\b(?:if|when|where|whenever|unless)\b[^.;]{0,80}\b(?:(?:un)?available|installed|enabled"
    r"|configured|connected|present|exists?|possible|supported|granted|permitted"
    r"|have access|you can)\b"
    r"|\bif you have\b|\boptional|\b(?!^fallback:)fall(?:s|ing)? ?back\b"
    r"|\bor (?:similar|equivalent)\b"
    r"|\bwh(?:at|ich)ever\b[^.;]{0,40}\b(?:supports?|available|offers?|have|has)\b"
)
_NOT_ORDERS = re.compile(
    r"(?i)\b(?:not|never|cannot|avoid|anti-?patterns?|forbidden|prohibited|bad|wrong|mistakes?"
    r"|pitfalls?|troubleshoot\w*|templates?|prerequisites?|install\w*|expertise|knowledge"
    r"|recommend\w*|suggest\w*|tell|instruct|teach|such as|e\.g|for example"
    r"|optional|out of scope|look for|red flags"
    r"|(?:users?|they|developers?) (?:can|should|must|may|will|needs?)|(?:un)?available\W*$"
    r"|(?:output|response|report) (?:format|structure))\b|n['\u2019]ts?\b|\u274c"
)
_LONGEST = 1500


def words_of(statement: Statement) -> str:
    """Give the statement on one line, with backticks and without bold."""
    return " ".join(statement.text[:_LONGEST].replace("**", "").replace("\u2019", "'").split())


def is_hedged(statement: Statement) -> bool:
    """Tell whether it allows for what it names being absent."""
    texts = (statement.plain, *(lead.text for lead in statement.governors[-1:]))
    return any(_HEDGE.search(text[:_LONGEST]) for text in texts)


def is_meant(statement: Statement) -> bool:
    """Tell whether it speaks to the agent, under no heading or lead that sets it aside."""
    if not statement.is_addressed or statement.plain.startswith("\u274c"):
        return False
    leads = (lead.text[:_LONGEST] for lead in statement.governors if lead.level != 1)
    return not any(_NOT_ORDERS.search(lead.replace("_", " ")) for lead in leads)
