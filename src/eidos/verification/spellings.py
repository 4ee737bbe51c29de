"""Many ways of saying one thing, brought to the one way that the rules know."""

import re
import unicodedata

_RULE = r"(?:this|that|these|the following|one) (?:\w+ )?(?:rule|guideline|constraint|one)"
_FRAME = (
    r"(?:\w+ )?(?:rule|guideline|goal|aim|objective|capabilit|skill|thing|priorit|job|dut"
    r"|service|responsibilit|abilit|area|function)"
)
_AMOUNT = r"\s?(\d[\d,.]*\d|\d)"

_SPELLINGS = {
    r"\b(?:can|won|shan)'t\b|n't\b": " not",
    # These look like negations or conditions, and are none.
    r"\bnot (?:only|just)\b|\bno matter\b|\bwithout (?:fail|exception)\b": "",
    r"\b(?:do not|never) (?:hesitate|fail|forget) to\b": "",
    r"\bwhen it comes to\b|\babove all\b|\bat all times\b|\b(?:make|making|be) sure\b": "",
    rf"\b(?:(?:never|not) (?:break|violate)|(?:keep|hold)(?: to)?) (?={_RULE})": "follow ",
    r"(?<!not )\bneed to\b": "must",
    r"\b(?:are|is) free to\b": "can",
    # Made of framing words alone, this would pass for a list's opening.
    r"\b(?:not|never) (?:follow|obey|apply|observe|respect)\b": "disobey",
    # These are negations, and look like none.
    r"~~([^~]{1,500})~~": r"not \1",
    r"\b(?:rather than|instead of|other than|apart from)\b": "without",
    r"\b(?:stay|keep|steer)\w* (?:away from|clear of|out of)\b": "avoid",
    r"\bleav(?:e|ing) ([^.;:]{1,80}?) (?:alone|aside|out)\b": r"never \1,",
    r"\bfree (?:of|from)\b": "without",
    r"\b(\w+)-free\b": r"without \1,",
    r"\b(?:hand|pass|giv)\w*(?: \w+){0,3}? (?=to (?:an)?other agent)": "delegate ",
    r"\b(?:if|when|where)(?: \w+){1,3} (?:differ|disagree|clash|conflict)s?\b": "in a disagreement",
    # "You have two goals" counts the facts, and is no fact itself.
    rf"\b(?:one|two|three|four|five|lower|top) (?={_FRAME})": "",
    r"\ba single\b": "one",
    r"\b(any|each) one\b": r"\1",
    r"\bonce (?:a|an|per|every|each)\b": "every",
    r"\bhalf an?\b": "0.5",
    r"\ba quarter of\b": "25 percent of",
    r"\u00b0\s?C\b": " degrees Celsius",
    r"\u00b0\s?F\b": " degrees Fahrenheit",
    r"\b(?:in|for|of) one\b(?= (?:[a-z]+[.,;]|[a-z]+$))": "per",
    r"%| per cent\b": " percent ",
    rf"\${_AMOUNT}": r"\1 dollars",
    rf"\u20ac{_AMOUNT}": r"\1 euros",
    rf"\u00a3{_AMOUNT}": r"\1 pounds",
    r"<=?\s?(?=\d)|\u2264": " under ",
    r">=?\s?(?=\d)|\u2265": " over ",
    # In capitals these are a country or a department, and no small word.
    r"(?-i:\b(US|IT|IN|AT|BE)\b(?! [A-Z]{2}))": r"\1x",
}
_PATTERNS = [(re.compile(pattern, re.IGNORECASE), new) for pattern, new in _SPELLINGS.items()]


def respelt(sentence: str) -> str:
    """The sentence in lower case, with each idiom, contraction and symbol in its plain form."""
    text = unicodedata.normalize("NFKC", sentence).replace("\u2019", "'").replace("\u2212", "-")
    for pattern, replacement in _PATTERNS:
        text = pattern.sub(replacement, text)
    return text.casefold()
