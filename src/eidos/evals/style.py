"""Second person and conciseness, as far as code can tell them."""

import re
from collections import Counter

from eidos.descriptor.agent import AgentDescriptor
from eidos.evals.judges.answers import letters
from eidos.evals.rubric import graded
from eidos.syntax.markdown import without_code
from eidos.verification.sentences import sentences

SLACK = 1.15
"""How much longer than the structural render a text may be at no cost."""

_QUOTED = re.compile(r'`[^`\n]*`|"[^"\n]*"|\u201c[^\u201d\n]*\u201d')
_YOU = re.compile(r"(?i)\byou(?:rs?|rself)?\b")
_YOU_ARE = re.compile(r"(?i)\byou(?: are|['\u2019]re) (?!not\b|\w+(?:ing|ed)\b)")
_VERB = r"(?:['\u2019]s\b| (?:is|has|was|can|cannot|must|should|will|may|never|always|[a-z]+s)\b)"
_OWN = r"(?:\w+ )?(?:name|role|job|task|goal|sub-goal|capabilit|purpose|mission|expertise|version)"
_GENERIC = re.compile(rf"\W*(?:The|This) (?:AI )?(?:agent|assistant){_VERB}")
_OTHER_PERSON = (
    rf"I(?: am|['\u2019]m) (?:an?|the|your|[A-Z]\w*)\b|(?:My|Its|His|Her) {_OWN}"
    r"|(?:I|It|He|She) (?:must|should|can|cannot) (?:follow|delegate)\b"
    r"|I (?:specialise|specialize|excel)\b"
)
_FILLER = re.compile(
    r"(?i)\b(?:it is (?:\w+ )?(?:important|worth|essential) (?:to note|noting|to remember|"
    r"mentioning|to keep in mind)|it (?:goes without saying|should be noted)|needless to say"
    r"|as (?:previously|already) (?:mentioned|stated|noted)|at the end of the day"
    r"|please (?:be aware|keep in mind|note) that|to the best of your abilit|in today's \w+"
    r"|for all intents and purposes|all things considered|last but not least|as you (?:may )?know)"
)


Fault = tuple[str, str]
"""A note, and the words that it quotes, if any."""

Assessment = tuple[float | None, list[Fault]]
"""A score, or None where the text gives nothing to go by, and the faults behind it."""


def said(text: str) -> list[str]:
    """A prompt's sentences, without its code blocks."""
    return [sentence.text for sentence in sentences(without_code(text))]


def second_person(text: str, structural: str, agent: AgentDescriptor) -> Assessment:
    """The share of the sentences about the agent that speak to it.

    A sentence in another person is grave if it opens the prompt, or if the author did not write
    it: one deep in a briefing may be an example, or be about some other agent.
    """
    own = {sentence: _QUOTED.sub("", sentence) for sentence in said(text)}
    declared = letters(structural)
    about = re.compile(rf"\W*(?:{_OTHER_PERSON}|(?:The )?{re.escape(agent.name)}{_VERB})")
    has_other_agents = bool(_YOU_ARE.search(agent.briefing or ""))
    others = [
        sentence
        for sentence, words in own.items()
        if about.match(words)
        or (_GENERIC.match(words) and not (has_other_agents and letters(sentence) in declared))
    ]
    spoken = [s for s, words in own.items() if _YOU.search(words) and s not in others]
    findings = [("This does not speak to the agent:", sentence) for sentence in others]
    if not spoken and not others:
        if not any(_YOU.search(_QUOTED.sub("", sentence)) for sentence in said(structural)):
            return None, []
        return 0.0, [('It never says "you".', "")]
    opening = next(sentence for sentence in own if sentence in others or sentence in spoken)
    grave = opening in others or any(letters(sentence) not in declared for sentence in others)
    return graded(len(spoken) / (len(spoken) + len(others)), grave=grave), findings


def conciseness(text: str, structural: str) -> Assessment:
    """Falls by a point for each tenth of the words that are wasted.

    Waste is a repeated sentence, a stock phrase, or length beyond that of the structural render.
    """
    findings, wasted = [], 0
    own = said(text)
    seen: Counter[str] = Counter()
    for sentence in own:
        length, key = _words(sentence), letters(sentence)
        seen[key] += 1
        # Short lines, such as what two capabilities take as input, rightly come again.
        if seen[key] > 1 and length >= 8:
            findings.append(("Said twice:", sentence))
            wasted += length
        elif phrases := _FILLER.findall(sentence):
            findings.append(("Filler:", sentence))
            wasted += sum(map(_words, phrases))
    share = wasted / max(sum(map(_words, own)), 1)
    length, plain = _words(text), _words(structural)
    if length > SLACK * plain:
        note = f"It has {length:,} words, where the structural render has {plain:,}."
        findings.insert(0, (note, ""))
        share = max(share, 1 - SLACK * plain / length)
    return graded(1 - 2 * share), findings


def _words(text: str) -> int:
    return len(re.findall(r"[^\W_]+", text))
