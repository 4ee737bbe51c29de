"""A word without its inflection, and without its derivation too."""

import functools
import re

_SHORT = re.compile(r"[^aeiou]*[aeiouy][^aeiouwxy]|[aeiou][^aeiou]")
_PLURALS = {"children": "child", "people": "person", "analyses": "analysis", "has": "have"}
_PLURALS |= {"quizzes": "quiz", "lenses": "lens"}
# Forms of one root that no stemmer joins.
_ROOTS = dict(
    pair.split(":")
    for pair in """
    kept:keep found:find wrote:write written:write took:take taken:take gave:give given:give
    made:make built:build ran:run sent:send told:tell chose:choose chosen:choose held:hold paid:pay
    sold:sell analysis:analyse summary:summarise diagnosis:diagnose decision:decide
    transcription:transcribe description:describe comparison:compare maintenance:maintain
    resolution:resolve explanation:explain advice:advise response:respond recovery:recover
    """.split()  # noqa: SIM905
)


@functools.lru_cache(maxsize=20_000)
def uninflected(word: str) -> str:
    """What `plan`, `plans` and `planning` share. `planned` and `planner` are other words."""
    word = _american(_PLURALS.get(word, word))
    if len(word) < 4 or not word.isascii():
        return word
    word = re.sub(r"(?<=..)ies$", "y", word)
    word = re.sub(r"(?<![siu])s$", "", word)
    if word.endswith("ing") and re.search("[aeiouy]", word[:-3]):
        word = word[:-3]
        if _SHORT.fullmatch(word):
            return f"{word}e"
        word = re.sub(r"(?<=..)([bdgmnprt])\1$", r"\1", word)
    elif word.endswith("e") and not _SHORT.fullmatch(word[:-1]):
        word = word[:-1]
    return word[:-1] if len(word) > 6 and word.endswith("ll") else word


@functools.lru_cache(maxsize=20_000)
def root(word: str) -> str:
    """What `classify`, `classified` and `classification` share. It is too coarse for a rule."""
    from eidos.models.local.stemmer import snowball

    word = _ROOTS.get(word, _PLURALS.get(word, word))
    if len(word) > 40:
        return word
    return snowball(re.sub("ifications?$", "ify", _american(word)))


def _american(word: str) -> str:
    if len(word) > 5:
        word = re.sub(r"(?<=...)our", "or", word.replace("iz", "is").replace("yz", "ys"))
    return re.sub("(?<=..)tre(s?)$", r"ter\1", word)
