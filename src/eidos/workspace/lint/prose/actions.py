"""The ability that an order in plain words takes: to run, write, read, fetch or delegate."""

import re
from collections.abc import Iterator
from functools import lru_cache

from eidos.workspace.lint.prose.orders import Order

_PROGRAMS = (
    r"git|gh|npm|npx|pnpm|yarn|bunx?|deno|node|python3?|pip3?|uvx?|poetry|pytest|tox|ruff|mypy|cargo"
    r"|go|make|mvn|gradle|dotnet|docker|kubectl|helm|terraform|az|aws|gcloud|curl|bash|sh|pwsh|tsc"
    r"|eslint|jest|vitest|bundle|rspec|composer|swift|xcodebuild|flutter|ls|cat|find|grep|rg|jq"
    r"|rake|rails|rubocop|php|phpunit|phpstan|mix|sbt|cmake|ctest|bazel|prettier|shellcheck"
)
COMMAND = rf"`(?:\$ )?(?:(?:{_PROGRAMS}) [^`=]|\./[\w/.-]+\.sh\b|\./(?:gradlew|mvnw))[^`]*`"
_FILLER = r"(?: (?:the|a|an|all|any|each|every|your|its|their|this|these|those))*"
_FEW = r"(?: (?!(?:in|on|to|for|of|that|which|with|by|and|about|from|how|what)\b)[\w'/-]+){0,3}?"
# Words that stay in the order's own clause: "scripts that fetch with `curl`" is another's doing.
_SAME_CLAUSE = r"(?:(?! (?:that|which|who|whether|if|how|where|you)\b)[^`.;]){0,80}?"
# An object so plain that "in FILE" can only be where it goes: not "the faults found in FILE".
_OBJECT = r"(?: (?!(?:in|on|to|of|about|as|that|which|you|found|\w+[^e]ed)\b)[\w'-]+){1,4}?"
_RECORD = (
    r" (?:your|the|an?|each|every|all)(?: \w+)? (?:findings?|results?|report|summary|entry|notes?"
    r"|decisions?|plan)"
)
_FILE = (
    r"(?:`(?!https?:)[^`\s]{1,200}(?:\.[a-z]{2,5}|/)`"
    r"|[\w.<>{}\[\]/-]{1,200}\.(?:md|json|ya?ml|txt|csv|toml|html)\b"
    r"|[\w.-]{1,60}/[\w./-]{1,140}(?<=/)(?![\w<{\[*]))"
)
_RUNNABLE = (
    rf"{_FILLER}(?: command| script)?:? (?:{COMMAND}|`(?:{_PROGRAMS})`"
    rf"|(?:{_PROGRAMS})(?: [a-z-]|[.,;]?$)|`[\w./-]+\.(?:sh|py|ps1)\b"
    r"|`(?!select |explain |show )[a-z][a-z\d.-]* [a-z.-][^`()]*`)"
    r"|(?: all)? (?:the |its |your )"
    r"(?:(?:full|whole|entire|existing|project's|unit|integration|relevant|failing|affected) )*"
    r"(?:tests|\w+ suite|test(?= to |[.,;]|$)|linters?|build|type ?checker|formatter|benchmarks)\b"
    r"(?! (?!as\b)[a-z]+s\b)"
    rf"|{_FILLER}(?: following)? (?:shell|bash|terminal|git) commands?\b"
    r"|(?: all)? (?:tests|linters)(?= to | after | before | and |[.,;]|$)"
)
# What the agent writes, as against a place in which to run a command.
_WRITINGS = (
    r"(?:your|any|all|every|each) (?!(?:\w+ )?(?:terminal|shell|director|folder|repo|package))"
)
_FINDING_OUT = (
    "review check test build get list find verify inspect examine see view read gather identify "
    "determine validate lint format start begin analyze analyse compare fetch create confirm "
    "reproduce measure install post"
)
# The command is only thought through, or someone else has run it.
_NOT_RUN = re.compile(
    r"(?: output)?,? (?:mentally|in your head|on paper|(?:that is |as )?(?:provided|pasted|given"
    r"|supplied|attached)|(?:that )?(?:the \w+|you are|you were) (?:gives?|given|provides?))\b"
)
# The command belongs to what is looked at: "verify the image installs with", "tests skipped with".
# Git only ever shows the agent something, so there the words are an order either way.
_OF_THE_OBJECT = re.compile(
    r"(?:(?:verify|confirm) (?:the|each|every)(?: [\w-]+){1,2} [a-z]+[^s\W]s(?: \w+){0,2}"
    r"|check (?:the|each|every)(?: [\w-]+){1,2} [a-z]+s (?:the |its )?[a-z]+s"
    r"|(?!run|execute)\w+ [^`]*[a-z]s [a-z]+(?:ing|ed)(?: \w+)?) (?:with|using|via) `(?!git |gh )"
)
_AGENT = (
    r"(?<!this )(?:sub-?agents?|teammates?|agents?)\b(?![ -](?:files?|mode|definitions?|framework))"
    r"(?!')"
)
_ENDS = r"(?=[.,;:)]|$| \(| (?:for|to|and|or|if|when|before|first|using|with|about|only|as)\b)"
ROLE_NAME = r"(?:[a-z\d]+-)+(?:[a-z]{2,}(?:er|or|ist)|expert|architect|analyst|lead|pro)"
"""A name such as `test-runner`, which is one even with no backticks."""

# Each ability, with the verbs that may call for it and what must follow them.
_SIGNS = (
    ("shell", "run rerun execute", _RUNNABLE),
    ("shell", "use call", rf":? {COMMAND}(?! in {_WRITINGS})"),
    (
        "shell",
        "check review inspect examine read look",
        r"(?: at)?(?: the output of)? `git (?:diff|status|log|show|blame)[^`]*`",
    ),
    (
        "shell",
        _FINDING_OUT,
        rf"{_SAME_CLAUSE}(?:(?: from| with| using| via| output of|(?: with \w+):) {COMMAND}"
        rf"| by (?:running|executing)(?:{_RUNNABLE}))",
    ),
    (
        "commit",
        "commit push",
        rf" (?:the|your|all|these){_FEW} (?:changes|files|tests|work|branch|fix|result)\b",
    ),
    ("commit", "create", r" a(?: new| feature| git)+ branch(?=[.,;]|$| (?:and|for|from|named)\b)"),
    (
        "commit",
        "open create submit merge file",
        r" (?:an?|the|each)(?: new| draft)? (?:pull request|PR|GitHub issue)(?=[.,;]|$| (?:for|with"
        r"|when|once|after|against|and|to|on)\b)",
    ),
    (
        "write",
        "save write append output export persist record",
        rf"(?:{_SAME_CLAUSE}(?<!changes)(?<!references) (?:to|into)"
        rf"|(?::?{_OBJECT})?(?: in \w+(?: format)?)? (?:in|as|at|under))"
        rf":?{_FILLER}(?: new)?(?: file)?:? {_FILE}"
        rf"|[^.;`]{{0,60}}? (?:to|into) (?:disk\b|an?{_FEW} file\b)",
    ),
    ("write", "add store log document", rf"{_RECORD} (?:to|in){_FILLER} {_FILE}"),
    ("write", "generate", rf" an? {_FILE} file\b"),
    ("write", "update edit", r" the (?:README|CHANGELOG)\b"),
    (
        "write",
        "create write update edit modify overwrite save",
        rf"{_FILLER}(?: new)?(?: file)?(?: called| named| at)?:? {_FILE}",
    ),
    (
        "write",
        "edit modify create write update delete",
        r" (?:the|each|those|these|an?)(?: \w+)? files?"
        r"(?=[.,;:]|$| (?:to|in|at|with|directly|next to|beside|under)\b)",
    ),
    (
        "write",
        "fix apply make",
        r"[^.;,`]{0,40}? (?:directly (?:in|to)|by editing) the(?: \w+)? files?\b"
        r"|(?: the| all| any)? (?:fix(?:es)?|edits|bugs|issues|errors) (?:directly|in.place)"
        + _ENDS,
    ),
    ("read", "read open", rf"{_FILLER}(?: file| contents of)?:? {_FILE}"),
    ("read", "read", rf"{_FILLER}{_FEW} (?:files?|source code|codebase)\b"),
    (
        "web-fetch",
        "fetch retrieve download scrape",
        r"[^.;`]{0,50}?(?: [`<(]?https?://| (?:the|each|that) (?:URLs?|web ?pages?)\b)",
    ),
    ("web-fetch", "visit", r" [`<]?https?://"),
    ("web-search", "search research browse", rf"(?: on)? (?:the (?:web|internet)|online){_ENDS}"),
    ("web-search", "look", rf" up{_SAME_CLAUSE} (?:online|on the (?:web|internet)){_ENDS}"),
    ("web-search", "use do perform run", r"(?: an?)? (?:web|internet|online) search(?:es)?\b"),
    ("delegate", "spawn launch dispatch invoke", rf"{_FILLER}(?: [`\w:@-]+){{0,3}}? {_AGENT}"),
    ("delegate", "delegate hand", r"[^.;]{0,60}? to(?: [`\w:@-]+){0,3}? sub-?agents?\b"),
    ("delegate", "delegate", rf"[^.;]{{0,60}}? to(?: the)? [`@][\w:-]+`? {_AGENT}"),
    ("delegate", "delegate", rf"[^.;]{{0,60}}? to the {ROLE_NAME} {_AGENT}"),
    ("delegate", "use call", rf" the `?{ROLE_NAME}`? {_AGENT} to "),
    ("delegate", "use call run", r"(?: [`\w:@-]+){0,3}? (?<!this )sub-?agents?\b"),
)


def actions_in(order: Order) -> Iterator[tuple[str, str]]:
    """Each ability that the order takes, with the words that say so. `commit` is one here."""
    for ability, pattern in _signs_of(order.verb):
        if (found := pattern.match(order.rest)) and not _NOT_RUN.match(order.rest, found.end()):
            if ability == "shell" and _OF_THE_OBJECT.match(str(order)):
                continue
            whole_word = re.match(r"[^\s,;]*(?<![.:])", order.rest[found.end() :])
            yield ability, order.verb + found[0] + (whole_word[0] if whole_word else "")


@lru_cache(maxsize=512)
def _signs_of(verb: str) -> list[tuple[str, re.Pattern[str]]]:
    return [(job, re.compile(pattern)) for job, verbs, pattern in _SIGNS if verb in verbs.split()]
