"""The ability that an order in plain words takes: to run, write, read, fetch or delegate."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from eidos.workspace.lint.prose.orders import Order

_PROGRAMS = (
    r"git|gh|npm|npx|pnpm|yarn|bunx?|deno|node|python3?|pip3?|uvx?|poetry|pytest|tox|ruff|mypy|cargo"
    r"|go|make|mvn|gradle|dotnet|docker|kubectl|helm|terraform|az|aws|gcloud|curl|bash|sh|pwsh|tsc"
    r"|eslint|jest|vitest|bundle|rspec|composer|swift|xcodebuild|flutter|ls|cat|find|grep|rg|jq"
)
COMMAND = rf"`(?:\$ )?(?:(?:{_PROGRAMS}) [^`=]|\./[\w/.-]+\.sh\b|\./(?:gradlew|mvnw))[^`]*`"
_FILLER = r"(?: (?:the|a|an|all|any|each|every|your|its|their|this|these|those))*"
_FEW = r"(?: (?!(?:in|on|to|for|of|that|which|with|by|and|about|from|how|what)\b)[\w'/-]+){0,3}?"
_FILE = (
    r"(?:`(?!https?:)[^`\s]{1,200}(?:\.[a-z]{2,5}|/)`"
    r"|[\w.<>{}\[\]/-]{1,200}\.(?:md|json|ya?ml|txt|csv|toml|html)\b)"
)
_AGENT = (
    r"(?<!this )(?:sub-?agents?|teammates?|agents?)\b(?![ -](?:files?|mode|definitions?|framework))"
)

# Each ability, with the verbs that may call for it and what must follow them.
_SIGNS = (
    (
        "shell",
        "run rerun execute",
        rf"{_FILLER}(?: command| script)?:? (?:{COMMAND}|`(?:{_PROGRAMS})`|(?:{_PROGRAMS}) [a-z-]"
        r"|`[a-z][\w.-]* -{1,2}[a-z][^`]*`|`[\w./-]+\.(?:sh|py|ps1)\b)",
    ),
    (
        "shell",
        "run rerun execute",
        r"(?: all)? (?:the |its |your )(?:(?:full|whole|existing|project's|unit|relevant) )*"
        r"(?:tests|test suite|linters?|build|type ?checker|formatter)\b(?! [a-z]+s\b)"
        rf"|{_FILLER}(?: following)? (?:shell|bash|terminal|git) commands?\b",
    ),
    ("shell", "run rerun", r"(?: all)? tests(?= to | after | before | and |[.,;]|$)"),
    ("shell", "use call", rf":? {COMMAND}"),
    (
        "shell",
        "check review inspect examine read",
        r" `git (?:diff|status|log|show)[^`]*`",
    ),
    (
        "shell",
        "review check test build get list find verify inspect examine see view read gather "
        "identify determine validate lint format start analyze analyse compare fetch create",
        r"[^`.;]{0,80}?(?: from| with| using| via| by running| output of|(?: with \w+):) "
        + COMMAND,
    ),
    (
        "commit",
        "commit push",
        rf" (?:the|your|all|these){_FEW} (?:changes|files|tests|work|branch|fix)\b",
    ),
    (
        "commit",
        "open create submit merge file",
        r" (?:an?|the|each)(?: new| draft)? (?:pull request|PR|GitHub issue)(?=[.,;]|$| (?:for|with"
        r"|when|once|after|against|and|to|on)\b)",
    ),
    (
        "write",
        "save write append output export persist record",
        rf"[^.;`]{{0,80}}? (?:to|in|into|as|at|under):?{_FILLER}(?: new)?(?: file)?:? {_FILE}"
        rf"|[^.;`]{{0,60}}? (?:to|into) (?:disk\b|an?{_FEW} file\b)",
    ),
    (
        "write",
        "create write update edit modify overwrite save",
        rf"{_FILLER}(?: new)?(?: file)?(?: called| named| at)?:? {_FILE}",
    ),
    (
        "write",
        "edit modify create write update",
        r" (?:the|each|those|these|an?)(?: \w+)? files?(?=[.,;:]|$| (?:to|in|at|with|directly)\b)",
    ),
    (
        "write",
        "fix apply make",
        r"[^.;,`]{0,40}? directly (?:in|to) the(?: \w+)? files?\b",
    ),
    ("read", "read open", rf"{_FILLER}(?: file| contents of)?:? {_FILE}"),
    ("read", "read", rf"{_FILLER}{_FEW} (?:files?|source code|codebase)\b"),
    (
        "web-fetch",
        "fetch retrieve download scrape",
        r"[^.;`]{0,50}?(?: [`<(]?https?://| (?:the|each|that) (?:URLs?|web ?pages?)\b)",
    ),
    (
        "web-search",
        "search research browse",
        r"(?: on)? (?:the (?:web|internet)\b(?! [a-z]+s\b)|online\b)",
    ),
    ("web-search", "use do perform run", r"(?: an?)? (?:web|internet|online) search(?:es)?\b"),
    ("delegate", "spawn launch dispatch invoke", rf"{_FILLER}(?: [`\w:@-]+){{0,3}}? {_AGENT}"),
    ("delegate", "delegate hand", r"[^.;]{0,60}? to(?: [`\w:@-]+){0,3}? sub-?agents?\b"),
    ("delegate", "delegate", rf"[^.;]{{0,60}}? to(?: the)? [`@][\w:-]+`? {_AGENT}"),
    ("delegate", "use call run", r"(?: [`\w:@-]+){0,3}? (?<!this )sub-?agents?\b"),
)


def actions_in(order: Order) -> Iterator[tuple[str, str]]:
    """Each ability that the order takes, with the words that say so. `commit` is one here."""
    for ability, pattern in _signs_of(order.verb):
        if found := pattern.match(order.rest):
            whole_word = re.match(r"[^\s,;]*(?<![.:])", order.rest[found.end() :])
            yield ability, order.verb + found[0] + (whole_word[0] if whole_word else "")


@cache
def verbs_for(abilities: frozenset[str]) -> re.Pattern[str]:
    """Finds, in lower-case text, the verbs that may call for one of these abilities."""
    words = {verb for ability, verbs, _ in _SIGNS if ability in abilities for verb in verbs.split()}
    words.update(["saved"] if "save" in words else [])
    return re.compile(rf"\b(?:{'|'.join(sorted(words)) or '(?!)'})\b")


@lru_cache(maxsize=512)
def _signs_of(verb: str) -> list[tuple[str, re.Pattern[str]]]:
    return [(job, re.compile(pattern)) for job, verbs, pattern in _SIGNS if verb in verbs.split()]
