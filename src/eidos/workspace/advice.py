"""What shows only across a fleet: look-alike descriptions, missing agents, oversized prompts."""

import re
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from eidos.descriptor.agent import AgentDescriptor
from eidos.descriptor.vocabulary import Vocabularies
from eidos.hosts.discovery.loading import LoadedAgent
from eidos.hosts.formats.registry import HOSTS
from eidos.hosts.names import KNOWN_AS
from eidos.phrasing import did_you_mean, quoted
from eidos.problems import Code, Problem
from eidos.rendering.prompt import render

SIMILARITY = 0.8
"""The share of their words that two descriptions must have in common."""

# A description meets only a few others, found through its rarest words. That keeps the check
# linear however alike they all are.
_RARE_WORDS, _RIVALS_A_WORD = 8, 8
_SUGGESTIONS_UP_TO = 200
# Scripts without spaces count by the character.
_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]|\w+[+#]*")
_FILLERS = frozenset(
    _WORD.findall(
        "a an and agent any are as at be by for from in is it its of on or that the this to use "
        "used when with you your"
    )
)


class _Described(NamedTuple):
    id: str
    dispatchers: tuple[tuple[str | None, str], ...]
    words: frozenset[str]
    place: Problem


class Advice:
    """Looks at each agent once, and keeps only what it needs to compare them at the end."""

    def __init__(self, max_prompt: int, vocabularies: Vocabularies) -> None:
        self._max_prompt, self._vocabularies = max_prompt, vocabularies
        self._described: list[_Described] = []
        self._names: set[str] = set()
        self._references: list[tuple[str, Problem]] = []

    def see(self, loaded: LoadedAgent) -> Iterator[Problem]:
        """Remember an agent, and give the advice that needs no other."""
        agent = loaded.agent
        self._names |= {agent.id.casefold(), agent.name.casefold()}
        if agent.description:
            words = frozenset(_WORD.findall(agent.description.casefold())) - _FILLERS
            place = loaded.place(Problem(Code.SIMILAR_DESCRIPTION, "", ("description",), "warning"))
            # A host's dispatcher sees only that host's agents.
            hosts = [*agent.hosts] if loaded.host == "eidos" else [loaded.host]
            is_copy = any(KNOWN_AS in own for own in agent.hosts.values())
            seen_by = tuple((agent.tenant, host) for host in (hosts if is_copy else [loaded.host]))
            self._described.append(_Described(agent.id, seen_by, words, place))
        for host, own in agent.hosts.items():
            self._names.add(str(own.get(KNOWN_AS, agent.id)).casefold())
            for keys, name in HOSTS[host].callees(own) if host in HOSTS else ():
                problem = Problem(Code.UNKNOWN_AGENT, "", ("hosts", host, *keys), "warning")
                self._references.append((name, loaded.place(problem)))
        if (size := self._size(agent)) > self._max_prompt:
            detail = (
                f"makes a prompt of {size:,} characters, about {size // 4:,} tokens on every call. "
                f"Shorten it to {self._max_prompt:,}, or raise max_prompt_characters."
            )
            keys = ("briefing",) if agent.briefing else ("name",)
            yield loaded.place(Problem(Code.LARGE_PROMPT, detail, keys, "warning"))

    def missing_agents(self) -> Iterator[Problem]:
        """Each reference to an agent that was not seen."""
        known = sorted(self._names) if len(self._names) <= _SUGGESTIONS_UP_TO else []
        for name, problem in self._references:
            if name.casefold() not in self._names:
                fix = did_you_mean(name, known, "Add that agent, or remove the reference.")
                yield replace(
                    problem, detail=f"names {quoted(name)}, which is no agent here. {fix}"
                )

    def look_alikes(self) -> Iterator[Problem]:
        """Each description that has nearly the words of an earlier one."""
        counts = Counter(word for one in self._described for word in one.words)
        holders: dict[tuple[object, str], deque[_Described]] = {}
        for one in self._described:
            # Two sets this alike must share one of these words, unless there are very many.
            needed = min(int(len(one.words) * (1 - SIMILARITY) + 1.001), _RARE_WORDS)
            rare = sorted(one.words, key=lambda word: (counts[word], word))[:needed]
            lists = [
                holders.setdefault((dispatcher, word), deque(maxlen=_RIVALS_A_WORD))
                for dispatcher in one.dispatchers
                for word in rare
                if counts[word] > 1
            ]
            twin = next((other for some in lists for other in some if _alike(one, other)), None)
            if twin:
                detail = (
                    f"is nearly that of {quoted(twin.id)} ({twin.place.path}:{twin.place.line}), "
                    "so a dispatcher cannot choose between them. Say what sets each apart."
                )
                yield replace(one.place, detail=detail)
            else:
                for some in lists:
                    some.append(one)

    def _size(self, agent: AgentDescriptor) -> int:
        """The prompt's length, or 0 if its texts are too short for a render to be worth it."""
        texts = [one.description or "" for one in agent.capabilities]
        texts += (one.description for one in agent.goals)
        texts += (one.description for one in agent.constraints)
        rough = len(agent.briefing or "") + sum(len(text) + 200 for text in texts)
        if rough + 3000 < self._max_prompt:
            return 0
        return len(render(agent, vocabularies=self._vocabularies).content)


def _alike(one: _Described, other: _Described) -> bool:
    shared = len(one.words & other.words)
    return one.id != other.id and shared >= SIMILARITY * (len(one.words | other.words))
