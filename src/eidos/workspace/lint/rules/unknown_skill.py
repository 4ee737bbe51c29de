"""A skill or a command is named, and does not exist or cannot be loaded.

An agent's `skills`, and a prompt's orders to use a skill or run a `/command`, are set against the
repository's and the host's own. A skill with `disable-model-invocation` cannot be preloaded.
"""

from eidos.hosts.checks import place_of_name
from eidos.hosts.coding_hosts import CODING_HOSTS
from eidos.hosts.header import names_in
from eidos.phrasing import quoted
from eidos.project.documents import Document, LoadedAgent
from eidos.project.hosting.views import views_of
from eidos.project.references.inventory import Inventory
from eidos.workspace.lint.prose.mentions import (
    HYPHENATED,
    MARKED,
    NAME,
    Naming,
    is_a_word,
    is_reference,
)
from eidos.workspace.lint.rule import Findings, Rule, claude_agent

_USE = (
    r"(?i:\b(?:use|using|invoke|activate|load|run|call|see|follow|apply|read|consult|to|via)"
    r" (?:the )?)"
)
_RUN = r"(?i:\b(?:run|running|invoke) (?:the )?)\**"
_SKILL = Naming(
    rf"(?:{_USE}|(?<= skill),? (?:and then|and|then|or) the ){MARKED} ",
    r"skill(?<=[`*] skill)\b(?![ -]sets?\b)",
)
_BARE = Naming(_USE + HYPHENATED, r"-[a-z]++ skill\b")
_AFTER_THE_WORD = Naming(_USE, f"skill {MARKED}")
# One plain word after a slash is as often a path, or a command of some other program.
_COMMAND = Naming(_RUN, rf"`/(?=[a-z\d]+[-:])(?P<name>{NAME})(?: [^`\n]*)?`")
_ANY_COMMAND = Naming(
    rf"(?:{_RUN}|(?i:\b(?:use|type) (?:the )?)\**)`?",
    r"/(?<=[ `*]/)(?P<name>[a-z][\w:-]{4,80}+)(?![./]\w)",
)
_PATTERNS = (_SKILL, _BARE, _AFTER_THE_WORD, _COMMAND, _ANY_COMMAND)
_FIX = "Add it, or remove the reference."


def check(document: Document, around: Inventory) -> Findings:
    """Report each name that leads to no skill or command."""
    if not around.is_home_of(document.path):
        return
    if isinstance(document, LoadedAgent):
        yield from _preloaded(document, around)
    seen = set()
    for pattern in _PATTERNS:
        for match in pattern.find(document):
            # A repository with none of its own relies on those that its users have installed.
            if (name := match["name"]) in seen or name in around.skills or not around.skills:
                continue
            is_doubtful = pattern in (_BARE, _ANY_COMMAND) or is_a_word(match)
            # An enabled plugin brings skills that are not here.
            is_doubtful = is_doubtful or bool(
                views_of(around.whole)["claude"].setting("enabledPlugins")
            )
            if is_doubtful and not around.skill_names.slip_for(name):
                continue
            is_meant = is_reference(document, match) and not around.agents_called(name)
            if is_meant and _is_unknown(name, around):
                seen.add(name)
                kind = "command" if pattern in (_COMMAND, _ANY_COMMAND) else "skill"
                detail = _detail(name, kind, around)
                yield document.locate(RULE.problem(f"This {detail}"), *match.span("name"))


def _preloaded(loaded: LoadedAgent, around: Inventory) -> Findings:
    for host, own in loaded.agent.hosts.items():
        for name in names_in(own, "skills") if host in CODING_HOSTS else ():
            skills = around.skills_called(name)
            flags = (skill.text_of("disable-model-invocation") for skill in skills)
            if _is_unknown(name, around):
                detail = _detail(name, "skill", around)
            elif skills and all(flag.lower() == "true" for flag in flags):
                detail = (
                    f"names {quoted(name)}, whose `disable-model-invocation` keeps it from being "
                    "preloaded. Remove that key from the skill, or the skill from this list."
                )
            else:
                continue
            problem = loaded.place(RULE.problem(detail, "hosts", host, "skills"))
            node = loaded.draft.node.find(problem.keys)
            place = node and place_of_name(loaded.file, node, name)
            yield place.locate(problem) if place else problem


def _is_unknown(name: str, around: Inventory) -> bool:
    is_built_in = any(name in host.commands for host in CODING_HOSTS.values())
    return not (is_built_in or around.skills_called(name) or around.is_of_another_plugin(name))


def _detail(name: str, kind: str, around: Inventory) -> str:
    fix = around.skill_names.hint(name.rpartition(":")[2], _FIX)
    return f"names {quoted(name)}, which is no {kind} here. {fix}"


RULE: Rule = Rule(
    id="unknown-skill",
    explanation=__doc__,
    bad=claude_agent("Find the definition.", "skills: [code-map]"),
    good={
        ".claude/skills/code-map/SKILL.md": "---\nname: code-map\n"
        "description: Where things lie.\n---\nThe sources are in src.\n"
    },
    check_references=check,
)
