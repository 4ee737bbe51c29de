"""A dispatcher could not tell two agents apart.

Hosts choose an agent by its description. Two agents of one project, plugin or folder are reported
if their descriptions share 80% of their words, filler words aside, unless each names something of
its own, as "for Go" and "for Kotlin" do. It compares words, not meaning.
"""

import re
from collections import Counter, deque
from typing import NamedTuple

from eidos.hosts.source import KNOWN_AS, known_as
from eidos.phrasing import quoted
from eidos.problems import Problem
from eidos.project.documents import LoadedAgent
from eidos.project.project import Project
from eidos.project.scope import scope_of
from eidos.workspace.lint.rule import Findings, Rule

SIMILARITY = 0.8

# A description meets only a few others, found through its rarest words. That keeps the check
# linear however alike they all are.
_RARE_WORDS, _RIVALS_A_WORD = 8, 8
# Scripts without spaces count by the character.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|\w+[+#]*")
_FILLERS = frozenset(
    _WORD.findall(
        "a an and agent any are as at be by for from in is it its of on or that the this to use "
        "used when with you your"
    )
)


class _Described(NamedTuple):
    loaded: LoadedAgent
    words: frozenset[str]

    @property
    def names(self) -> set[str]:
        """Its words that name something: those in its id, or with a capital within a sentence."""
        agent = self.loaded.agent
        inner = re.sub(r"(?:^|[.!?:\n])\W*\w", " ", agent.description or "")
        capitals = (word.casefold() for word in _WORD.findall(inner) if not word.islower())
        return {*capitals, *_WORD.findall(agent.id.casefold())} & self.words


def check(project: Project) -> Findings:
    """Report each description that has nearly the words of an earlier one."""
    described = [
        _Described(loaded, frozenset(_WORD.findall(text.casefold())) - _FILLERS)
        for loaded in project.agents
        if (text := loaded.agent.description)
    ]
    counts = Counter(word for _, words in described for word in words)
    holders: dict[tuple[object, str], deque[_Described]] = {}
    for current in described:
        loaded, words = current
        # Two sets this alike must share one of these words, unless there are very many.
        needed = min(int(len(words) * (1 - SIMILARITY) + 1.001), _RARE_WORDS)
        rare = sorted(words, key=lambda word: (counts[word], word))[:needed]
        rivals = [
            holders.setdefault((dispatcher, word), deque(maxlen=_RIVALS_A_WORD))
            for dispatcher in _dispatchers(loaded, project)
            for word in rare
            if counts[word] > 1
        ]
        if twin := next(
            (other for some in rivals for other in some if _alike(current, other)), None
        ):
            yield _finding(loaded, twin.loaded)
        else:
            for some in rivals:
                some.append(current)


def _dispatchers(loaded: LoadedAgent, project: Project) -> list[object]:
    """The tenant, host and scope of each dispatcher that sees the agent."""
    agent = loaded.agent
    if not loaded.is_descriptor:
        return [(agent.tenant, loaded.host, scope_of(loaded, project.tree))]
    is_copy = any(KNOWN_AS in own for own in agent.hosts.values())
    hosts = agent.hosts if is_copy and not loaded.namespace else [loaded.host]
    return [(agent.tenant, host, loaded.namespace) for host in hosts]


def _alike(first: _Described, second: _Described) -> bool:
    shared, total = len(first.words & second.words), len(first.words | second.words)
    if shared < SIMILARITY * total or _called(first.loaded) & _called(second.loaded):
        return False
    return not (first.names - second.words and second.names - first.words)


def _called(loaded: LoadedAgent) -> set[str]:
    return {loaded.agent.id, *(known_as(loaded.agent, host) for host in loaded.agent.hosts)}


def _finding(loaded: LoadedAgent, twin: LoadedAgent) -> Problem:
    there = twin.place(RULE.problem("", "description"))
    detail = (
        f"is nearly that of {quoted(twin.agent.id)} ({there.path}:{there.line}), "
        "so a dispatcher cannot choose between them. Say what sets each apart."
    )
    return loaded.place(RULE.problem(detail, "description"))


RULE: Rule = Rule(
    id="similar-description",
    explanation=__doc__,
    bad={
        "api.yaml": "name: api\ndescription: Reviews a change.\n",
        "sql.yaml": "name: sql\ndescription: Reviews the change.\n",
    },
    good={"sql.yaml": "name: sql\ndescription: Reviews migrations for locks.\n"},
    check_project=check,
)
