"""An agent, a skill or a command refers to an agent that does not exist.

Copilot's `agents` and `handoffs`, Claude's `Agent(...)`, OpenCode's `task` rules, a command's
`agent` and a prompt's orders to call one are set against the repository's agents, and ADK's
`sub_agents` against the files that they name. Copilot calls an agent by its `name`, not its file.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from eidos.hosts.checks import place_of_name
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.host import Host
from eidos.hosts.registry import host_of
from eidos.phrasing import quoted
from eidos.project.documents import Document, LoadedAgent
from eidos.project.references.inventory import Inventory
from eidos.workspace.lint.prose.mentions import (
    HYPHENATED,
    MARKED,
    NAME,
    Naming,
    columns,
    is_a_word,
    is_reference,
)
from eidos.workspace.lint.rule import Findings, Rule

# A name such as `test-runner` is one even with no backticks.
_ROLE_NAME = r"(?:[a-z\d]+-)+(?:[a-z]{2,}(?:er|or|ist)|expert|architect|analyst|lead|pro)"
_CALL = (
    r"(?i:\b(?:spawn|launch|dispatch|invoke|call|calling|use|using|ask|consult|run|have"
    r"|(?:work|coordinate) with"
    r"|(?:delegate|hand|route|escalate|pass|send|defer)[\w -]{0,40}? to)(?: the| an?| \d)? )"
)
_TAGGED = r"[`@]@?(?P<name>[a-z]+(?:-[a-z]+)+)(?![\w(/-]|[.:]\w)(?! [^`\n]*`(?<![ (]`))"
_AGENT = r"agent(?:(?<=[`*] agent)|(?<=[`*] subagent)|(?<=[`*] sub-agent))"
_IN_PROSE = Naming(rf"{_CALL}{MARKED} (?:sub-?)?", rf"{_AGENT}s?\b(?! (?:file|mode|type|model))")
_AFTER_THE_WORD = Naming(rf"{_CALL}(?:sub-?)?", f"agent {MARKED}")
_BARE = Naming(_CALL + HYPHENATED, r"-[a-z]++ (?:sub-?)?agent\b")
_HANDED = Naming(
    r"(?i:\b(?:delegate|hand)s?\b[\w -]{0,40}? to\**:?\** (?:the )?)(?=(?P<at>@)?)"
    r"(?![`@]+[a-z-]+`? (?:skill|command|tool|module|package))",
    _TAGGED,  # As in `_CALLED`, so that one scan serves both.
)
_VALUE = rf"(?P<name>{NAME})(?![\w<{{\[$:-])"
_ARGUMENT = Naming("", rf"""subagent_type["']?\s?[:=]\s?["'`]?{_VALUE}""")
_MENTION = Naming("", f"@agent-{_VALUE}")
# With no verb before it, or no word for what it is, only a slip for a name is taken for one.
_ANYWHERE = Naming(rf"{MARKED} (?:sub-?)?", rf"{_AGENT}\b")
_CALLED = Naming(_CALL, _TAGGED)
_TASK = re.compile(r"(?m)[.,;:)]|$| (?:to|for|when|if|with|first|after|before|and)\b")
# A table's column lists this repository's agents if most of its names are theirs.
_COLUMN = re.compile(r"\|[ *]*+(?i:(?:sub-?)?agent|(?:delegate|hand ?off|route) to)[ *]*+(?=\|)")
_PATTERNS = (_IN_PROSE, _AFTER_THE_WORD, _ARGUMENT, _MENTION, _HANDED, _BARE, _ANYWHERE, _CALLED)
_FIX = "Add that agent, or remove the reference."


def check(document: Document, around: Inventory) -> Findings:
    """Report each reference that names none of the repository's agents."""
    if not around.is_home_of(document.path):
        return
    if isinstance(document, LoadedAgent):
        yield from _in_keys(document, around)
    elif (
        (name := document.text_of("agent"))
        and document.coding_host
        and _is_unknown(name, document, around)
    ):
        yield document.place(RULE.problem(_detail(name, around), "agent"))
    seen = set()
    for match in _mentions(document, around):
        if (name := match["name"]) in seen or not _is_unknown(name, document, around):
            continue
        if _is_doubtful(match) and not around.agent_names.slip_for(name):
            continue
        # A repository with none of its own relies on those that its users have installed.
        is_absent = around.agents and not around.skills_called(name)
        if is_absent and is_reference(
            document, match, in_code=match.re in (_ARGUMENT.whole, _MENTION.whole)
        ):
            seen.add(name)
            problem = RULE.problem(f"This {_detail(name, around)}")
            yield document.locate(problem, *match.span("name"))


def _mentions(document: Document, around: Inventory) -> Iterator[re.Match[str]]:
    for pattern in _PATTERNS:
        yield from pattern.find(document)
    for column in columns(document, _COLUMN):
        known = [cell for cell in column if not _is_unknown(cell["name"], document, around)]
        yield from column if len(known) * 2 > len(column) else ()


def _is_doubtful(match: re.Match[str]) -> bool:
    """Whether the words may name no agent. "The code-review agent" may only describe one."""
    is_a_role = re.fullmatch(_ROLE_NAME, match["name"])
    if match.re is _BARE.whole:
        is_the_one = f" the {match['name']}" in match[0] and not match[0].lower().startswith("run")
        return not (is_a_role and is_the_one and _TASK.match(match.string, match.end()))
    if match.groupdict().get("at"):
        return not is_a_role
    return (
        match.re in (_ANYWHERE.whole, _CALLED.whole) or is_a_word(match) or _may_be_a_program(match)
    )


def _may_be_a_program(match: re.Match[str]) -> bool:
    """Whether it reads as "run the `datadog` agent": one word that is no role, and no task."""
    is_used = re.fullmatch(
        r"(?i)(?:use|using|run) \w+ `[a-z\d]+(?<![eo]r)(?<!ist)` agent", match[0]
    )
    return bool(is_used) and not match.string.startswith(" to ", match.end())


def _in_keys(loaded: LoadedAgent, around: Inventory) -> Findings:
    for key, own in loaded.agent.hosts.items():
        host = host_of(key)
        for keys, name in host.callees(own):
            meant, right = around.agents_called(name), None
            if not meant:
                is_beside = f"{name}.md" in around.files_in(loaded.path.parent).names
                if is_beside or around.is_of_another_plugin(name):
                    continue
                detail = _detail(name, around)
            elif host.shows_name and not _is_called(name, meant, host):
                right = host.called(meant[0].agent)
                detail = (
                    f"names {quoted(name)}, but {host.product} calls an agent by its `name`. "
                    f"Write {quoted(right)}."
                )
            else:
                continue
            problem = loaded.place(RULE.problem(detail, "hosts", key, *keys))
            node = loaded.draft.node.find(problem.keys)
            if place := node and place_of_name(loaded.file, node, name):
                # A button for the user grants nothing, as a list of callees would.
                is_safe = keys[0] == "handoffs" and len(meant) == 1
                is_plain = right and re.fullmatch(r"[A-Za-z][\w .-]*\w", right)
                problem = replace(
                    place.locate(problem), replacement=right if is_safe and is_plain else None
                )
            yield problem


def _is_called(name: str, agents: list[LoadedAgent], host: Host) -> bool:
    names = (host.called(loaded.agent) for loaded in agents)
    return name.casefold() in map(str.casefold, names) or any(a.namespace for a in agents)


def _is_unknown(name: str, document: Document, around: Inventory) -> bool:
    hosts = (host for host in CODING_HOSTS.values() if document.coding_host in (None, host.name))
    built_in = (known.casefold() for host in hosts for known in host.agents)
    if name.casefold() in built_in or around.agents_called(name):
        return False
    return not around.is_of_another_plugin(name)


def _detail(name: str, around: Inventory) -> str:
    return f"names {quoted(name)}, which is no agent here. {around.agent_names.hint(name, _FIX)}"


RULE: Rule = Rule(
    id="unknown-agent",
    explanation=__doc__,
    bad={
        "scout.yaml": "name: scout\n",
        "lead.yaml": "name: lead\nbriefing: Hand each search to the `scuot` agent.\n",
    },
    good={"lead.yaml": "name: lead\nbriefing: Hand each search to the `scout` agent.\n"},
    check_references=check,
)
