"""What routing reads of an agent: its own texts, and its record."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any

from eidos.fleet.matching import capability_keys
from eidos.fleet.outcomes import QUALITY
from eidos.fleet.sql.outcomes import failure_run

READ = 2_000
"""How many characters of a task, or of any one text, are read."""

EXCLUDED = -1.0
"""Stands for the confidence in a domain that is excluded."""

_BRIEFING = 600
_PULL = {"success": 1.0, "partial": 0.5, "failure": -1.0}
_SEAM = re.compile(r"[-_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")

Tally = tuple[float, int]
"""The total quality of some outcomes, and their number."""


@dataclass(frozen=True)
class Profile:
    """One agent, as an index takes it in."""

    agent_id: str
    name: str
    revision: int
    about: Sequence[str]
    """The texts about the agent as a whole."""
    capabilities: Mapping[str, Sequence[str]]
    """The texts of each capability: what it is, then its examples."""
    lessons: Mapping[str, float]
    """How far each past task draws the agent toward it. A failure undoes a success."""
    tally: Tally
    marks: Mapping[str, tuple[float, float]]
    """What else it is looked up by, under the keys that `mark` makes."""

    @cached_property
    def declared(self) -> list[str]:
        """Every text of its own, once."""
        return list(dict.fromkeys(chain(self.about, *self.capabilities.values())))


def mark(*words: str) -> str:
    """The key of one of these, each with its two numbers.

    - `"failures"`: the length of the run that the record ends with, and its last second.
    - `"record", domain`: the tally there.
    - `"domain", domain`: the best confidence among the capabilities that mention it.
    - Each of `capability_keys`: 1. With a domain last, the confidence in it.
    """
    return "\n".join(words)


def profile_of(agent: Mapping[str, Any], revision: int, attempts: Sequence[Any]) -> Profile:
    """Make the profile of a stored descriptor, with its latest outcomes, declines aside."""
    capabilities = agent.get("capabilities", ())
    texts = {capability["name"]: _capability_texts(capability) for capability in capabilities}
    name, description = _spaced(agent["name"]), agent.get("description")
    about = [f"{name}: {description}"[:READ]] if description else []
    if not description and not any(c.get("description") or c.get("examples") for c in capabilities):
        goals = " ".join(goal["description"] for goal in agent.get("goals", ()))[:READ]
        start = agent.get("briefing", "")[:_BRIEFING]
        about = [f"{name}: {text}" for text in (goals, start) if text]

    lessons, tallies = _record(attempts)
    tally = tallies.pop(None, (0.0, 0))
    marks = {key: (confidence, 0.0) for key, confidence in _confidences(capabilities).items()}
    marks |= {mark("record", domain or ""): own for domain, own in tallies.items()}
    if run := failure_run(attempts, revision):
        marks[mark("failures")] = run.count, run.last_at.timestamp()
    about = about or [name]
    return Profile(agent["id"], agent["name"], revision, about, texts, lessons, tally, marks)


def _confidences(capabilities: Sequence[Mapping[str, Any]]) -> dict[str, float]:
    best: dict[str, float] = {}
    for capability in capabilities:
        names = capability_keys(capability["name"], capability.get("vocabulary"))
        best |= dict.fromkeys(names, 1.0)
        excluded = dict.fromkeys(capability.get("excluded_domains", ()), EXCLUDED)
        for domain, confidence in {**capability.get("epistemic_domains", {}), **excluded}.items():
            for name in ("domain", *names):
                key = mark(name, domain.casefold())
                best[key] = max(confidence, best.get(key, EXCLUDED))
    return best


def _capability_texts(capability: Mapping[str, Any]) -> list[str]:
    name = _spaced(capability["name"])
    title = capability.get("title", name)
    heading = name if title.casefold() == name.casefold() else f"{title} ({name})"
    details = " ".join([capability.get("description", ""), ", ".join(capability.get("tags", ()))])
    summary = f"{heading}: {details.strip()}" if details.strip() else heading
    return [text[:READ] for text in (summary, *capability.get("examples", ()))]


def _record(attempts: Sequence[Any]) -> tuple[dict[str, float], dict[str | None, Tally]]:
    lessons: defaultdict[str, float] = defaultdict(float)
    tallies: dict[str | None, Tally] = {}
    for outcome in attempts:
        lessons[outcome.task[:READ]] += _PULL[outcome.result]
        for domain in {None, outcome.domain and outcome.domain.casefold()}:
            quality, count = tallies.get(domain, (0.0, 0))
            tallies[domain] = quality + QUALITY[outcome.result], count + 1
    has_succeeded = any(pull > 0 for pull in lessons.values())
    return {task: pull for task, pull in lessons.items() if pull and has_succeeded}, tallies


def _spaced(name: str) -> str:
    """`code-review` and `CodeReview` as the words that they are."""
    return _SEAM.sub(" ", name).strip() or name
