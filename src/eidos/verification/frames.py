"""The words that may stand around a fact without adding to it: `Your main goal is to ...`.

Each kind of claim has its own, since `aim to` frames a goal and would soften a rule.
"""

from eidos.prose import lexicon
from eidos.prose.wording import keys_of


def _keys(text: str) -> frozenset[str]:
    return frozenset(key for word in text.split() for key in keys_of(word))


COMMON = _keys("as to of this these following here it its but whose") | {"you"}
LESSER = _keys("secondary secondarily second lesser lower")

_WORK = "for in with through under capability capable skill task do handle use used let can have"
_MANNER = "in with on toward approach way act work"
_AIM = "goal aim objective purpose priority have"
_RULE = "rule constraint follow obey observe abide bound by keep have one"
_SIDES = {
    "input_types": "take accept receive input turn",
    "output_types": "produce return output into",
    "excluded_domains": "not outside excluded except",
}
_FRAMES = {
    "name": "name named called agent assistant act",
    "version": "version",
    "provider": "provider provided by",
    "model": "model version run on",
    "slot": "role job act work",
    "capabilities": _WORK,
    "description": f"{_WORK} by",
    **{kind: f"{_WORK} {words}" for kind, words in _SIDES.items()},
    "social_orientation": f"{_MANNER} social orientation others",
    "rule_following": f"{_MANNER} rule follow about",
    "risk_appetite": f"{_MANNER} risk appetite about for have",
    "autonomy": f"{_MANNER} level autonomy have",
    "conflict_mode": f"{_MANNER} conflict handle",
    "can_delegate": "can may work other agents",
    "goals": f"{_AIM} main primary",
    "secondary_goals": f"{_AIM} secondary secondarily second lesser lower",
    "constraints": f"{_RULE} must hard firm binding mandatory",
    "soft_constraints": f"{_RULE} should soft guideline",
    "jurisdiction": "jurisdiction in under operate work",
    "data_handling_policy": f"{_RULE} data handling policy must",
    "goal": f"{_AIM} current now task",
    "sub_goals": f"{_AIM} sub step first then next finally",
    "case_ref": "case reference",
    "resources": "resource can use at type",
    "situational_context": "current situation",
}
FRAMES = {kind: COMMON | _keys(words) for kind, words in _FRAMES.items()}
FRAMES["can_delegate"] -= {"you"}  # `Delegate to you` turns it round.

SIDES = {kind: _keys(words) for kind, words in _SIDES.items()}
"""A type or a domain is only a name. One of these words must say what it is the name of."""

NOUNS = _keys("goal aim objective rule constraint guideline capability skill priority step")
"""A number before one of these counts the facts, and is no fact itself."""

ANY = COMMON.union(*FRAMES.values()) - SIDES["excluded_domains"]
ANY |= _keys("how what below identity overview briefing limit helpful ai example format")
"""What a heading or a sentence such as `Here is how you work` may be made of."""

QUALIFIERS = (lexicon.HEDGES | lexicon.CONDITIONS) - {"can", "should", "while"}
_REFUSED = {
    "constraints": "should soft guideline guidance advice tip suggestion can aim goal objective",
    "data_handling_policy": "should soft guideline can",
    "soft_constraints": "can must hard mandatory binding",
    "goals": "secondary lesser lower can should",
    "secondary_goals": "can should main primary",
}
REFUSED = {kind: _keys(words) for kind, words in _REFUSED.items()}
"""The words that change how firm a claim is from afar, as from the head of its list."""

STRENGTHS = {
    "soft_constraints": _keys("must"),
    "can_delegate": _keys("must"),
    "briefing": _keys("can try allowed"),
}
"""What a paraphrase may not bring in, unless it also has a `should` for the claim."""

MOODS = QUALIFIERS.union(*REFUSED.values(), *SIDES.values())
"""The words that reach on from one item of a list to the next."""
