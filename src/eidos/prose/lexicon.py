"""The closed sets of English words that the comparison knows. Any other word is only itself."""


def word_set(text: str) -> frozenset[str]:
    """The words of a text, as a set."""
    return frozenset(text.split())


_EQUIVALENTS = """
    not: never, cannot, can not, may not, must not, must never, shall not, shall never, do not,
        does not, may never, can never, not ever, never ever, not allowed to, not permitted to,
        unable to, not able to, forbidden to, under no circumstances
    must: always, shall, must always, required to, have to, has to
    can: able to
    every: each, all, per, for each, for every, all of, each of, every one of
    when: whenever
    and: &, as well as, and also, along with, together with
    also: additionally, in addition, as well
    except: except for, excluding, other than, apart from
    instead: instead of, rather than
    before: prior to
    into: in to
    on: upon
    until: till
    percent: %, per cent
    \u2192: ->, =>, -->
    \u2264: <=, at most, no more than, not more than, up to, maximum of, no greater than
    \u2265: >=, at least, no less than, no fewer than, not less than, minimum of
    <: less than, fewer than
    >: more than, greater than
    !=: \u2260
    to: in order to
    yearly: annually
    formerly: used to
    usually: as a rule
"""
EQUIVALENTS = {
    tuple(phrase.split()): name
    for line in _EQUIVALENTS.replace(",\n", ",").strip().split("\n")
    for name, _, phrases in [line.strip().partition(": ")]
    for phrase in phrases.split(",")
}
"""Each phrase that means the same as another, with the one word that stands for both."""

PERIODS = {"hour": "hourly", "night": "nightly", "day": "daily", "week": "weekly"}
PERIODS |= {"month": "monthly", "quarter": "quarterly", "year": "yearly"}
"""What `every` and each of these make together."""

BEFORE_A_NUMBER = {"under": "<", "below": "<", "over": ">", "above": ">"}
BEFORE_A_NUMBER |= dict.fromkeys(("exceed", "exceeds", "exceeding"), ">")
AFTER_A_NUMBER = {"less": "\u2264", "fewer": "\u2264", "more": "\u2265"}
"""As in `5 days or less`."""

CURRENCIES = {"$": "dollar", "\u20ac": "euro", "\u00a3": "pound"}
ABBREVIATIONS = dict(
    pair.split(":")
    for pair in """
    mg:milligram g:gram kg:kilogram ml:milliliter mm:millimeter cm:centimeter km:kilometer
    ms:millisecond sec:second secs:second min:minute mins:minute hr:hour hrs:hour kb:kilobyte
    mb:megabyte gb:gigabyte
    """.split()  # noqa: SIM905
)
"""What each stands for after a number."""

NUMBERS = {
    word: number
    for number, word in enumerate(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
    )
} | {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70}
NUMBERS |= {"eighty": 80, "ninety": 90, "hundred": 100, "thousand": 1000, "million": 10**6}

ARTICLES = word_set("a an the your")
SILENT = ARTICLES | word_set("is are am be that which who 's also please")
"""Articles, the present tense of `be`, and the like. No meaning hangs on them."""

IRREGULAR_PAST = word_set("kept found wrote took gave made built ran sent held paid")

PREPOSITIONS = word_set("""
    about across against along among around as at between by during for from in inside into of
    off on onto out outside over through to toward towards under via with within without
    """)
PRONOUNS = word_set("it its they them their this these those you")

# The classes below are never a model's call.
DENIALS = word_set("not no none nothing avoid")
NEGATIONS = DENIALS | word_set("nobody neither without except instead ~")
CONDITIONS = word_set("if when unless until provided assuming where wherever while once except")
ORDER = word_set("before after then first last next during since from")
BOUNDS = word_set("< > \u2264 \u2265 within exactly maximum minimum max min between beyond")
QUANTIFIERS = word_set("""
    every any some most many few several both either only just solely half twice certain another
    """)
HEDGES = word_set("""
    should may might could can try attempt consider prefer preferably ideally optional optionally
    usually generally typically normally mostly mainly largely sometimes occasionally often rarely
    seldom perhaps maybe possible feasible practical convenient appropriate roughly approximately
    nearly almost recommended encouraged suggested discouraged discretion avoid tend
    """)
TENSES = word_set("was were had did been will would already previously formerly once later")
TIME_UNITS = word_set("millisecond second minute hour night day week fortnight month quarter year")
UNITS = TIME_UNITS | frozenset(PERIODS.values())

OPERATORS = NEGATIONS | CONDITIONS | ORDER | BOUNDS | QUANTIFIERS | HEDGES | TENSES | UNITS
OPERATORS |= {"must"}
