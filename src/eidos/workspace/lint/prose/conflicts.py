"""Pairs of rules in one prompt that cannot both be kept.

Two rules conflict if one orders the very words that the other forbids, if each allows only one
format or language for the same act, or if a minimum lies above a maximum.
"""

import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from eidos.project.documents import Document
from eidos.prose.governors import Governor, under_heading
from eidos.prose.statements import Statement
from eidos.workspace.lint.prose.hedges import words_of

_BAN = r"(?:you )?(?:(?:must|should|shall|may) (?:not|never)|never|do not|don't|mustn't)(?: ever)?"
_DUTY = r"(?:you )?(?:(?:must|shall|should)(?: always)?|always)"
_RULE = re.compile(rf"(?:(?P<ban>{_BAN}) |(?P<duty>{_DUTY}) )?(?P<act>[a-z].*)")
_BREAK = re.compile(r"[;:.!]\s|[.!]$|\s?[\u2014\u2013]\s?| - ")
_IDLE = re.compile(
    r"\b(?:(?<=ask )the user|in (?:your|every|each) (?:answers?|responses?|repl(?:y|ies))"
    r"|the|an?|any|all|your|at all|instead)\b|[`*_\"]|[.!]+$"
)
_EVERY = re.compile(r"\b(?:every|each) (?!answer|response|reply)([a-z]+)$")
_ANSWERS = r"(?:answers?|responses?|repl(?:y|ies))"
_SAYS = re.compile(
    rf"^(?:respond|reply|(?:keep|format|write) {_ANSWERS}"
    rf"|{_ANSWERS} (?:must|should)(?: always)? be)\b"
)
_FORMATS = "json|yaml|xml|csv|markdown|plain (?:text|prose)"
_LANGUAGES = (
    "english|french|german|spanish|italian|portuguese|dutch|russian|japanese|chinese|korean"
)
_CHOICE = re.compile(
    rf"answer (?:only )?(?:in|with|as) (?:valid )?(?:({_FORMATS})|({_LANGUAGES}))(?: only)?"
    r"|(?:indent with|use(?= \w+ for indentation)) (tabs|spaces)(?: for indentation)?"
)
_BOUND = re.compile(
    r"(?:(?P<most>at most|no more than|under|fewer than)|at least|no fewer than|more than) "
    r"(?P<number>\d{1,9})(?= [a-z])"
)
# Each starts with a fixed character, which is found several times faster than a choice of words.
_BANNED = re.compile(
    r"n(?:ot(?<!(?:is|es|re|if|.,) not)(?<![\w(]not)|['\u2019]ts?|ever)\b"
    r"(?:\**+ (?:ever|to|do|this)\b)*+(?=((?:[\w `*\"/]|-\w){0,200}))"
)
_LIMIT = re.compile(
    r" (?:(?<=than |most |east |nder )\d|(?:tabs|spaces)\b"
    rf"|(?<=in |th |as |id )(?:{_FORMATS}|{_LANGUAGES}))"
)
# Any other heading or lead may confine its rules to one case.
_GENERAL = re.compile(
    rf"(?i)\W*(?:{_BAN}|{_DUTY}|do|dos|don'ts|important|critical|how (?:to|you) \w+"
    r"|(?:(?:general|core|key|important|critical|hard|house|ground|global|your|other|more|final"
    r"|code|coding|operating|output|response|answer|reply|communication|writing|safety) )*"
    r"(?:rules?|constraints?|guidelines|instructions|principles|requirements|boundaries|limits"
    r"|guardrails|role|style|tone|notes?|reminders?|output|responses?|format(?:ting)?|workflow"
    r"|process|approach|behaviou?r|communication|responsibilities|conventions|safety|overview"
    r"|standards|security|git)|(?:things to )?remember)"
    r"(?: do(?: this)?)?\W*"
)
_BAN_AS_LEAD = re.compile(rf"(?i)\W*(?:what )?(?:{_BAN}|don'ts|not to)(?: do(?: this)?)?\W*")
_CASE = re.compile(r"(?i)\b(?:if|when|unless|otherwise|except|for|in|on|during|until|else|then)\b")
_LONG = 20_000
"""Past so many characters, reading a text is quicker than searching it for each ban."""


class _Rule(NamedTuple):
    act: str
    is_ban: bool
    scope: tuple[str, ...]
    statement: Statement


def conflicts(*documents: Document) -> Iterator[tuple[Statement, Statement]]:
    """Each rule that conflicts with an earlier one, after that one."""
    earlier: dict[str, dict[tuple[object, ...], _Rule]] = {}
    for rule in _rivals(documents):
        others = earlier.setdefault(_topic(rule.act), {})
        for other in (other for other in others.values() if _cannot_both_hold(other, rule)):
            if not any(_is_confined(found.statement, documents) for found in (other, rule)):
                yield other.statement, rule.statement
                break
        else:
            if len(others) < 20:
                others.setdefault(rule[:3], rule)


def _rivals(documents: tuple[Document, ...]) -> Iterator[_Rule]:
    """Give the rules of each scope that may hold a conflict. Few do, and reading is slow."""
    scopes = defaultdict(list)
    for prose in (document.prose for document in documents):
        for section in prose.sections:
            headings = section.headings
            if section.blocks and section.blocks[0].level:
                headings = under_heading(headings, section.blocks[0])
            scopes[_scope_of(headings)].append((prose, section))
    for sections in scopes.values():
        cues = set(_cues("\n".join(section.words for _, section in sections)))
        for prose, section in sections if cues else ():
            for statement in prose.statements_of(section):
                if any(cue in statement.text.lower() for cue in cues):
                    yield from _rules_in(statement)


def _cues(text: str) -> Iterator[str]:
    """Give a word of each ban whose words all come again. An empty one is in every statement."""
    if len(text) > _LONG or len(_LIMIT.findall(text)) > 1:
        yield ""
        return
    for banned in _BANNED.findall(text):
        act = _SAYS.sub("", _IDLE.sub(" ", banned).strip())
        words = [word.rstrip("s") for word in re.findall(r"[^\W_]+", act)]
        if all(text.count(word) > 1 for word in words):
            yield min(words, key=text.count, default="")


def _scope_of(governors: tuple[Governor, ...]) -> tuple[str, ...]:
    """List the headings and leads that confine what is under them to one case."""
    return tuple(filter(None, map(_case_of, governors)))


@functools.lru_cache(maxsize=4096)
def _case_of(lead: Governor) -> str:
    is_general = (
        lead.level == 1 or _GENERAL.fullmatch(lead.text) or _BAN_AS_LEAD.fullmatch(lead.text)
    )
    return "" if is_general else lead.text


def _is_under_a_ban(statement: Statement) -> bool:
    """Whether it stands right under a lead such as "You must not:"."""
    leads = statement.governors
    is_led = leads and statement.kind != "heading"
    return bool(is_led and _BAN_AS_LEAD.fullmatch(leads[-1].text[:100]))


def _rules_in(statement: Statement) -> Iterator[_Rule]:
    if statement.is_lead or statement.kind in ("row", "code"):
        return
    scope = _scope_of(statement.governors)
    words = words_of(statement).lower()
    is_banned = _is_under_a_ban(statement)
    if label := re.match(r"([^:]{1,40}): ", words):
        if _BAN_AS_LEAD.fullmatch(label[1]):
            is_banned, words = True, words[label.end() :]
        elif not _GENERAL.fullmatch(label[1]):
            scope += (label[1],)
    # After the thing that a lead forbids comes what to do in its place.
    for clause in _BREAK.split(words)[: 1 if is_banned else None]:
        rule = _RULE.fullmatch(clause.strip())
        if rule and (act := _act_of(rule)):
            is_ban = bool(rule["ban"] or (is_banned and not rule["duty"]))
            yield _Rule(act, is_ban, scope, statement)


def _is_confined(statement: Statement, documents: tuple[Document, ...]) -> bool:
    """Tell whether it is an aside, has a condition, or takes one from the sentence before it."""
    if not statement.is_addressed or _is_conditional(statement):
        return True
    document = next(found for found in documents if found.body is statement.source)
    before = document.text[max(statement.start - 10, 0) : statement.start]
    gap = len(before) - len(before.rstrip(" "))
    above = document.prose.statement_at(statement.start - gap - 1) if gap else None
    return above is not None and (_is_conditional(above) or _is_under_a_ban(above))


def _is_conditional(statement: Statement) -> bool:
    words = statement.plain
    return bool(_CASE.match(words) or re.search(r"(?i)\b(?:unless|except|otherwise)\b|\?$", words))


def _act_of(rule: re.Match[str]) -> str:
    """What a rule is about. One word alone is an act only after a firm one."""
    act = rule["act"].removeprefix("ever ")
    # "Do not comment every line" still allows some, so only a duty reads as the plural.
    words = _IDLE.sub("", act if rule["ban"] else _EVERY.sub(r"\1s", act)).split()
    is_an_act = len(words) > 1 or rule["ban"] or rule["duty"]
    return _SAYS.sub("answer", " ".join(words)) if is_an_act else ""


def _topic(act: str) -> str:
    """The act without the value that it chooses or the bound that it sets."""
    if choice := _CHOICE.fullmatch(act):
        return f"choice {choice.lastindex}"
    return _BOUND.sub("#", act)


def _cannot_both_hold(first: _Rule, second: _Rule) -> bool:
    if first.statement is second.statement or first.scope != second.scope:
        return False
    choices = [_CHOICE.fullmatch(rule.act) for rule in (first, second)]
    is_same = first.act == second.act or bool(
        choices[0] and choices[1] and choices[0].groups() == choices[1].groups()
    )
    if is_same or first.is_ban or second.is_ban:
        return is_same and first.is_ban != second.is_ban
    if all(choices):
        return first.statement.is_rule and second.statement.is_rule
    bounds = (_BOUND.search(rule.act) for rule in (first, second))
    limits = {bool(bound["most"]): int(bound["number"]) for bound in bounds if bound}
    return len(limits) == 2 and limits[False] > limits[True]
