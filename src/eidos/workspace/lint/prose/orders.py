"""Which parts of an English statement tell the agent itself to do something.

A prohibition, an example, a description and advice to pass on are no orders. Where the grammar
leaves a doubt, there is no order.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from eidos.prose.governors import Governor, GovernorKind
from eidos.prose.sentence_breaks import masked

if TYPE_CHECKING:
    from eidos.prose.statements import Statement

_OPENERS = (
    r"(?:you(?:'ll| will| must| should| need to| have to| can| may| are to)?|must|always|first|then"
    r"|also|now|please|finally|next|just|only|instead|remember to"
    r"|(?:make sure|be sure|ensure|it is \w+)(?: to|(?: that)? you)|i (?:want|need) you to"
    r"|your (?:\w+ )?(?:job|task|role|goal|step|action) is to|(?!apply|reply|supply)[a-z]{3,}ly),? "
)
_CLAUSE = re.compile(
    r"(?i)(?:^[^\w`]*(?:\d+[.)] )?|(?P<stop>[;:] |\s?[\u2014\u2013\u2192]\s?| --? | \| )"
    r"|(?P<joint>,? (?:and|then|or|but) |, ))"
    rf"(?=(?:{_OPENERS}){{0,4}}+(?P<verb>(?:re-)?[a-z]+)(?=[ :,.]|$)(?: (?P<next>[a-z']+))?)"
)
_NO_VERBS = """
    a an the this that these those it its they their he she we our i my your each every all any some
    no not none both either one two other another such if when whenever while where whether once
    after before until unless because since although as for to in on at by with without from of
    during via per about and or but so than there here what which who how why is are was were be can
    could will would should may might has have had does e eg user claude copilot
"""
_NO_VERB = frozenset(_NO_VERBS.split())
_AFTER_A_SUBJECT = frozenset(
    "is are was were can could will would should may might must has have does uses runs".split()  # noqa: SIM905
)
_FRONTED = re.compile(
    r"(?i)\W*(?:if|when|whenever|once|after|before|for|to|in|on|at|by|as|with|during|upon|otherwise)\b"
)
_NEGATION = re.compile(
    r"(?i)\b(?:not|never|no|nor|cannot|without|avoid\w*|instead of|rather than|forbid\w*)\b|n't\b"
)
_FOR_OTHERS = re.compile(
    r"(?i)\b(?:tell|ask(?!(?:(?! to )[^.;]){0,80}? (?:with|using|via) )|instruct|advise|remind"
    r"|prompt|guide|teach|help|have|let|encourage|direct)"
    r" (?:the |each |your )?(?:\w+ )?(?:users?|them|developers?|humans?|callers?"
    r"|people|orchestrator|(?:sub-?)?agents?)\b"
    r"|\b(?:suggest|recommend|propose|offer|advise|explain|such as|e\.g|for example)"
    r"|\b(?:reply|say|answer|respond|print)(?: with)?(?=:|$)"
)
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
    r"|recommend\w*|suggest\w*|tell|instruct|teach|optional|out of scope|look for|red flags"
    r"|(?:users?|they|developers?) (?:can|should|must|may|will|needs?)|(?:un)?available\W*$"
    r"|(?:output|response|report) (?:format|structure))\b|n['\u2019]ts?\b|\u274c"
)
# Steps that the agent judges, writes down or leaves to someone, and does not take.
_STEPS_OF_OTHERS = re.compile(
    r"(?i)\b(?:for|by) (?:the |a )?(?:users?|developers?|humans?|readers?|authors?)\W*$"
    r"|\b(?:advice|remediation|criteria|best practices|common (?:fixes|issues|errors|problems)"
    r"|steps to reproduce|instructions for (?:the|an?) (?!task|agent|review)"
    r"|steps in (?:the|your) plan|unable to|refuse"
    r"|(?:needs?|requires?|requiring) (?:\w+ )?approval|like\W*$)"
    r"|^\W*(?:check|verify|confirm|ensure|make sure) (?:that|whether|if) (?!you)"
    r"|^\W*(?:(?:error|symptom|problem)s? ?\||usage\b|how to use this)"
)
_THIRD_PERSON = re.compile(
    r"(?i)\W*(?:it will|(?:they|people|users|developers|maintainers|contributors) "
    r"(?!.*\byour?\b))"
    r"|\W*(?:an?|the|each|every|their) "
    r"(?!(?:\w+ )?(?:process|procedure|workflow|steps?|task|job|agent|assistant|review|run)\b)"
    r"(?!.*\byour?\b)(?:[\w-]+ ){1,3}(?<! to )"
    r"(?:should|must|will|has|have|does|[a-z]+s|handle|do)\b"
)
# "Export formats are listed here": the first word is part of a subject.
_SUBJECT = re.compile(
    r" (?!(?:this|as|unless)\b)[a-z]+s(?: (?:to|of|in|for) \S+)? (?:are|must|should|can|will|have) "
)
# After "say how to build", the words "and run it" go on with the same question.
_QUESTION = re.compile(r"\b(?:how to|whether|which|who|if they)\b")
# Other ways to give an order, each with the imperative that means the same.
_REWORDED = (
    (re.compile(r"(?i)\byou have access to\b"), "use"),
    (re.compile(r"(?i)^(?:your|the) \w+(?: \w+)? (?:must|should) be saved\b"), "Save it"),
    (re.compile(r"(?i)\byou have(?= the \S+ tool\b)"), "use"),
    (re.compile(r"(?i)\b(?:do not|don't|never) (?:forget|fail) to\b"), "always"),
    (re.compile(r"(?i)\byou are responsible for running\b"), "run"),
    (
        re.compile(r"(?i)^((?:before|after|once|when) [^,]{1,60}?)(?= you (?:must|need to) )"),
        r"\1,",
    ),
)
_LONGEST = 1500


class Order(NamedTuple):
    """An imperative verb, and the words after it as far as they are meant."""

    verb: str
    """In lower case."""
    rest: str
    """With its backticks. It ends where a prohibition or advice for others begins."""

    def __str__(self) -> str:
        return f"{self.verb}{self.rest}"


def words_of(statement: "Statement") -> str:
    """The statement on one line, with backticks and without bold."""
    return _flat(statement.text[:_LONGEST])


def is_hedged(statement: "Statement") -> bool:
    """Whether it allows for what it names being absent."""
    return any(
        _HEDGE.search(text[:_LONGEST]) for text in (statement.plain, *_leads(statement)[-1:])
    )


def is_meant(statement: "Statement") -> bool:
    """Whether it speaks to the agent, under no heading or lead that makes it something else."""
    if not statement.is_addressed or statement.plain.startswith("\u274c"):
        return False
    return not any(map(_voids, statement.governors))


def orders_in(statement: "Statement") -> Iterator[Order]:
    """Each order in a statement, first to last."""
    words = words_of(statement)
    if not is_meant(statement) or words.endswith("?") or statement.kind == "heading":
        return
    if any(map(_leads_steps_of_others, statement.governors[-2:])):
        return
    for pattern, imperative in _REWORDED:
        words = pattern.sub(imperative, words)
    shape = masked(words)
    is_ordering = is_void = False
    start = 0
    for clause in _CLAUSE.finditer(shape):
        if clause["stop"]:
            # What follows a colon is still part of a prohibition, or of what others are told.
            before = shape[start : clause.start()]
            is_void = clause["stop"] != "; " and (is_void or _ends_at(before) < len(before))
            is_ordering, start = False, clause.end()
        before = shape[start : clause.start()]
        is_main = "," in (clause["joint"] or "") and not is_ordering and _FRONTED.match(before)
        if is_main and clause["joint"] in (", ", ", then "):
            start, before = (clause.end(), "") if _is_verb(clause) else (start, before)
        elif clause["joint"] and not is_ordering:
            continue
        is_tight = clause["joint"] in (", ", " and ", " or ")
        if is_tight and _QUESTION.search(before) and not shape.startswith("then ", clause.end()):
            continue
        if is_void or _ends_at(before) < len(before) or not _is_verb(clause):
            continue
        is_ordering, (first, last) = True, clause.span("verb")
        if (end := first + _ends_at(shape[first:])) >= last:
            yield Order(clause["verb"].lower().removeprefix("re-"), words[last:end])


def _flat(text: str) -> str:
    return " ".join(text.replace("**", "").replace("\u2019", "'").split())


def _is_verb(clause: re.Match[str]) -> bool:
    verb = clause["verb"].lower()
    is_inflected = re.search(r"[^su]s$|\w{3}ing$|\w[^e]ed$", verb) or verb.startswith("xx")
    if _SUBJECT.match(clause.string, clause.end("verb")):
        return False
    return not (verb in _NO_VERB or is_inflected or clause["next"] in _AFTER_A_SUBJECT)


def _ends_at(shape: str) -> int:
    found = (pattern.search(shape) for pattern in (_NEGATION, _FOR_OTHERS))
    return min((match.start() for match in found if match), default=len(shape))


def _leads(statement: "Statement") -> list[str]:
    return [governor.text for governor in statement.governors]


@lru_cache(maxsize=1024)
def _leads_steps_of_others(governor: Governor) -> bool:
    text = governor.text[:_LONGEST].replace("_", " ")
    if governor.kind is GovernorKind.LEAD_IN and _THIRD_PERSON.match(text):
        return True
    return governor.level != 1 and bool(_STEPS_OF_OTHERS.search(text))


@lru_cache(maxsize=1024)
def _voids(governor: Governor) -> bool:
    text = governor.text[:_LONGEST].replace("_", " ")
    return governor.level != 1 and bool(_NOT_ORDERS.search(text) or _FOR_OTHERS.search(text))
