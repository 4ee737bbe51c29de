"""The English words that the rules know by their part in a sentence."""

import functools
import re

from eidos.models.local.stemmer import snowball

# Forms that no stemmer joins.
_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    kept:keep found:find wrote:write written:write took:take taken:take gave:give given:give
    made:make built:build ran:run sent:send told:tell chose:choose chosen:choose said:say
    taught:teach held:hold broke:break broken:break brought:bring met:meet paid:pay sold:sell
    left:leave led:lead drew:draw drawn:draw spoke:speak spoken:speak shown:show known:know
    analysis:analyse analyses:analyse summary:summarise summaries:summarise children:child
    diagnosis:diagnose decision:decide decisions:decide people:person writer:write planner:plan
    quizzes:quiz transcription:transcribe description:describe prescription:prescribe
    comparison:compare maintenance:maintain resolution:resolve explanation:explain advice:advise
    rental:rent rentals:rent
    mg:milligram kg:kilogram ml:millilitre mm:millimetre cm:centimetre km:kilometre ms:millisecond
    kb:kilobyte mb:megabyte gb:gigabyte sec:second secs:second min:minute mins:minute hr:hour
    hrs:hour meter:metre meters:metre liter:litre liters:litre kilometers:kilometre
    """.split()  # noqa: SIM905
)


@functools.lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    """A lower-case word without its inflection, in British or American spelling alike."""
    word = _IRREGULAR.get(word, word)
    if len(word) > 40:
        return word
    if len(word) > 5:
        word = re.sub("ifications?$", "ify", word)
        word = word.replace("iz", "is").replace("yz", "ys").replace("our", "or")
    return snowball(word)


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


GRAMMAR = _words("""
    a an the this that these those such it its they them their theirs you your yours yourself
    is are am be being been was were has have having had do does doing done can will shall would
    must should and or but also too then so as at by for from in into of on onto to with about
    which who whom whose what how there here both each every either other another own same well
    s re ll ve d always where when whenever while whether if just than one ones because plus per
    """)
"""Words that say nothing by themselves. Some of them matter to the rules all the same."""

HARMLESS = _stems("""
    able ability act addition additionally agent aim along among approach area assistant
    background behave behaviour below briefing capability capable come constraint context
    core cover current describe detail disposition duty expect expertise finally first focus follow
    goal guideline handle identity include involve job kind key know list main matter
    mean mind mission name namely next note objective offer operate overall overview part perform
    please primary principle priority profile provide purpose regard remember resource
    responsibility responsible role rule scope second secondary serve situation skill step strive
    style sub task term thing type use way work
    abide adhere apply attitude binding comply firm honour lesser mandatory observe helpful ai
    absolute absolutely bound chief chiefly compulsory foremost former important latter
    obligation obliged obligatory overarching secondly ultimately
    obey require respect secondarily seek stance stick target
    """)
"""Words that frame a fact without adding one: `Here is how you work`, `Your main aim is`."""

LIGHT = _stems("""
    adopt all any away back bring carry display down end ensure give go hold keep let line look
    make manner nature off out put remain see service set show stay take through together turn up
    view govern concern stand get need call instruction whatever whichever
    """)
"""Words that a paraphrase brings with it, and that seldom invent anything by themselves."""

TOPICS = _stems("""
    hard soft limit boundary tool tone tip advice guidance policy data introduction summary general
    requirement standard workflow process method input output persona expectation system prompt
    """)
"""Words that a heading may have besides."""

NEGATORS = _words("""
    not no never cannot neither nor none nothing nobody without unable avoid avoids avoiding
    except excluding exclude excludes refuse refuses decline declines refrain lack lacks
    """)
"""Each negates the rest of its clause."""

NEGATING_PREDICATES = (
    r"forbidden|prohibited|banned|disallowed|excluded|ruled out|off limits"
    r"|out of (?:your )?(?:scope|bounds)"
    r"|(?:is|are|falls?|lies?|stays?) (?:outside|beyond)"
    r"|(?:outside|beyond) (?:of )?\w+ (?:scope|remit)"
    r"|(?:is|are) (?:not|never) (?:allowed|permitted|part|something|among|within|in|one|yours?)"
)
"""Each negates what stands before it in its clause."""

HEDGES = (
    r"(?:where|if|when|whenever|wherever|as far as|as much as) (?:\w+ ){0,2}"
    r"(?:possible|practical|practicable|feasible|convenient|appropriate|reasonable|necessary)"
    r"|(?:where|if|when) you (?:can|like|wish|want|have time)|time (?:permits|allows|permitting)"
    r"|tr(?:y|ying) (?:not )?to|attempt(?:ing)? to|tend(?:ing|s)? (?:not )?to|feel free"
    r"|ideally|preferably|prefer(?:ring)? (?:not )?to|generally|usually|typically|normally|mostly"
    r"|sometimes|occasionally|often|rarely|seldom|might|perhaps|maybe|optional(?:ly)?|loosely"
    r"|roughly|approximately|in (?:general|most cases)|as a rule|for the most part|best effort"
    r"|your best|at your discretion|would be nice|nice to have|encouraged|recommended|somewhat"
    r"|consider \w+ing|may (?:want|wish|choose)|need not|not (?:have|need) to|not required"
    r"|some|(?<!at )(?<!the )most \w+s|(?<!as )much (?:more|less)|where you see fit|now and then"
    r"|occasional|up to you (?:whether|if)|a few|certain \w+s|not always|used to"
    r"|(?:just|only|merely) (?:an? )?(?:guid\w+|suggestion\w*|advice)"
)
"""What makes a statement less than certain, or an obligation less than binding."""

CONDITIONS = _words("if when whenever unless except provided until")
LINKS = _words("before after over than from to into")
"""The words on the two sides of these cannot change places."""
OPPOSITES = {"before": "after", "after": "before", "from": "to"}

INPUT = _stems("take accept receive input given consume read from turn convert")
OUTPUT = _stems("produce return output deliver generate yield emit into draw prepare create write")

NUMBERS = {
    word: number
    for number, word in enumerate(
        """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
    )
} | {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60, "seventy": 70}
NUMBERS |= {"eighty": 80, "ninety": 90, "twice": 2, "dozen": 12, "hundred": 100, "thousand": 1000}

UNITS = _stems("""
    millisecond second minute hour night day week fortnight month quarter year decade percent
    dollar euro pound cent word sentence line paragraph page character token degree
    byte kilobyte megabyte gigabyte terabyte milligram gram kilogram tonne millilitre litre
    millimetre centimetre metre kilometre inch foot feet yard mile ounce gallon acre hectare
    carat watt kilowatt volt knot
    """)
BOUNDS = _stems("""
    under below within up most less fewer maximum over above least more minimum many shorter
    longer greater
    """)
AT_MOST = (
    r"under|below|within|inside|up to|at most|less|fewer|maximum|max|shorter|lower|longest"
    r"|(?:no|not|never) (?:\w+ )?(?:more|longer|later|higher|greater|exceed\w*|over|above)"
)
AT_LEAST = (
    r"over|above|after|at least|more|minimum|exceed\w*|longer|greater|higher|beyond|shortest"
    r"|(?:no|not|never) (?:\w+ )?(?:less|fewer|shorter|lower|under|below)"
)
