"""The English Snowball stemmer, safe for threads."""

import threading

import snowballstemmer

_STEMMER = snowballstemmer.stemmer("english")
_STEMMING = threading.Lock()  # A stemmer keeps the word that it works on.


def snowball(word: str) -> str:
    """What `reviews`, `reviewer` and `reviewing` share."""
    with _STEMMING:
        return str(_STEMMER.stemWord(word))
