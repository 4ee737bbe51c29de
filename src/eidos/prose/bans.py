"""The commands and paths that a rule forbids outright, and the commands that a text orders."""

import re
from collections.abc import Iterator

from eidos.prose import lexicon
from eidos.prose.statements import Statement
from eidos.prose.wording import keys_of

# "Never use `any`" and "Never use `pip`" read alike, so what follows "use" must be one of these.
_PROGRAM = re.compile(
    r"(?:\./\S+|git|gh|npm|npx|pnpm|yarn|bun|node|pip3?|uv|poetry|conda|python3?|pytest|cargo|make"
    r"|docker(?:-compose)?|kubectl|helm|terraform|aws|gcloud|rm|sudo|chmod|curl|wget|sed|p?kill"
    r"|killall|rails|bundle|mvn|gradle|dotnet|tsc|prisma|psql|go(?= [a-z]+(?: |$)))(?: .*)?"
)
_COMMAND = re.compile(r"[a-z.][\w./-]*(?: [\w.:=/@*-]+)*")
_PATH = re.compile(r"(?=.*[./])[\w.*/-]+")
_BAN = re.compile(
    r"(?i)(?:^\W*|[:;.\u2014] )(?:you )?(?:never|(?:do|must|should) not|don't|must never) "
    r"(?:ever )?(?:manually |directly |hand-)?(?:(?P<run>run|execute|invoke)|(?P<read>read|open)"
    r"|(?P<edit>edit|modify|change|touch|write to)|use|call|(?=`))"
    r" ?(?:the |any |bare |raw )?(?:(?:files?|anything) (?:in|under|inside) (?:the )?)?"
    r"(?P<names>`[^`]+`(?:(?:,|,? or|,? and| /) `[^`]+`)*)"
    r"(?: (?:files?|folder|directory|commands?))?(?: (?:directly|manually|by hand|yourself))?"
    r"(?=$|[.;!](?: |$)| ?[\u2014\u2013] ?| --? |,? (?:use|as|because|since) | \((?:use|it|they) )"
)
_CASES = lexicon.CONDITIONS | {"without", "before", "after", "only", "otherwise"}


def banned(statement: Statement) -> Iterator[tuple[str, str]]:
    """Give `shell`, `edit` or `read` with each command or path, if the ban has no condition."""
    text = " ".join(statement.content.replace("**", "").replace("\u2019", "'").split())
    if statement.forbidding_lead:
        text = f"{statement.forbidding_lead.rstrip(':')} {text}"
    ban = _BAN.search(text)
    if not (ban and statement.is_rule) or has_a_case(statement):
        return
    for name in ban["names"].split("`")[1::2]:
        if ban["edit"] or ban["read"]:
            if _PATH.fullmatch(name):
                yield "edit" if ban["edit"] else "read", re.sub("/$", "/**", name)
        elif _COMMAND.fullmatch(name) and (ban["run"] or _PROGRAM.fullmatch(name)):
            yield "shell", name


def ordered(statement: Statement) -> list[str]:
    """List the commands that a statement says to run, under no condition."""
    if statement.in_example or has_a_case(statement):
        return []
    if statement.is_negative:  # A ban may name what to run in its place.
        return re.findall(r"(?i)[,;(\u2014\u2013-] ?(?:\w+ )?use `([^`]+)`", statement.content)
    if statement.is_commands:
        return [line.partition(" #")[0].strip() for line in statement.plain.split("\n")]
    return re.findall(r"(?i)(?:\b(?:run|use|then)|:\**) `([^`]+)`", statement.content)


def has_a_case(statement: Statement) -> bool:
    """Tell whether its words, or those right above it, confine it to some cases."""
    keys = (*(word.key for word in statement.words), *keys_of(statement.section[-200:]))
    return not _CASES.isdisjoint(keys)
