"""The words that may stand around a fact without adding to it: `Your main goal is to ...`.

Each kind of claim has its own, since `aim to` frames a goal and would soften a rule.
"""

from eidos.prose import lexicon
from eidos.prose.wording import keys_of


def _keys(text: str) -> frozenset[str]:
    return frozenset(key for word in text.split() for key in keys_of(word))


_COMMON = _keys("as to of this these following here it its follows namely but while so though")
_COMMON |= {"you"}
_WORK = _keys("""
    for in with through capability capable ability skill area task job duty work do perform handle
    provide offer cover include involve mean use responsible responsibility can have core main key
    """)
_MANNER = _keys("in with on toward towards approach way manner style stance take act behave work")
_AIM = _keys("goal aim objective purpose mission target priority strive seek work have for with")
_RULE = _keys("rule constraint follow obey observe respect keep apply have")
_NEGATIONS = _keys("not outside beyond excluded exclude excludes except out")

ENABLING = _keys("let allow enable")
"""Before `you`, each says `can`: `Triage lets you sort tickets`."""

LESSER = _keys("secondary secondarily second lesser lower")

FRAMES = {
    "name": _keys("name named called known agent assistant act"),
    "version": _keys("version"),
    "provider": _keys("provider provided by"),
    "model": _keys("model version run on"),
    "slot": _keys("role job act serve work in have"),
    "capabilities": _WORK | _keys("when under"),
    "description": _WORK - _keys("offer") | _keys("by"),
    "input_types": _WORK | _keys("take accept receive input from given turn"),
    "output_types": _WORK | _keys("produce return output deliver generate into"),
    "excluded_domains": _WORK | _NEGATIONS | _keys("on from apply extend scope remit used"),
    "social_orientation": _MANNER | _keys("social socially orientation others people deal"),
    "rule_following": _MANNER | _keys("rule follow about"),
    "risk_appetite": _MANNER | _keys("risk appetite about for have"),
    "autonomy": _MANNER | _keys("level autonomy have"),
    "conflict_mode": _MANNER | _keys("conflict mode disagreement handle"),
    "can_delegate": _keys("can may allowed permitted"),
    "goals": _AIM | _keys("main primary chief key"),
    "secondary_goals": _AIM | LESSER,
    "constraints": _RULE | _keys("must hard firm strict binding mandatory obliged bound by"),
    "soft_constraints": _RULE | _keys("should soft guideline guidance"),
    "jurisdiction": _keys("jurisdiction in under within operate work fall"),
    "data_handling_policy": _RULE | _keys("data handling policy under must"),
    "goal": _AIM | _keys("current currently now task"),
    "sub_goals": _AIM | _keys("sub step first second third then next finally"),
    "case_ref": _keys("case reference"),
    "resources": _keys("resource can use available at type"),
    "situational_context": _keys("current situation"),
}
SIDES = {
    "input_types": FRAMES["input_types"] - _WORK,
    "output_types": FRAMES["output_types"] - _WORK,
    "excluded_domains": _NEGATIONS,
}
"""A type or a domain is only a name. One of these words must say what it is the name of."""

NOUNS = _keys("goal aim objective rule constraint guideline capability skill thing priority step")
"""A number before one of these counts the facts, and is no fact itself."""

ANY = frozenset().union(_COMMON, *FRAMES.values()) - _NEGATIONS | NOUNS
ANY |= _keys("""
    how what below describe about identity overview summary introduction briefing context limit
    boundary disposition behaviour profile instruction system prompt helpful ai general
    example format
    """)
"""What a heading or a sentence such as `Here is how you work` may be made of."""

_UNSURE = (lexicon.HEDGES | lexicon.CONDITIONS | {"not"}) - {"can", "should", "while"}
_SOFT = _keys("should soft guideline guidance advice tip suggestion")
_REFUSED = {
    "constraints": _SOFT | _keys("can aim goal objective"),
    "data_handling_policy": _SOFT | _keys("can"),
    "soft_constraints": _keys("can must hard mandatory binding"),
    "goals": LESSER | _keys("can should"),
    "secondary_goals": _keys("can should main primary"),
}


def frame_of(kind: str) -> frozenset[str]:
    """The words that may frame a claim of this kind."""
    return _COMMON | FRAMES.get(kind, frozenset())


def refused_by(kind: str) -> frozenset[str]:
    """The words that change a claim of this kind from afar, as from the head of its list."""
    return (_UNSURE | _REFUSED.get(kind, frozenset())) - FRAMES.get(kind, frozenset())


MOODS = _UNSURE.union(*_REFUSED.values(), *SIDES.values())
"""The words that reach on from one item of a list to the next."""
