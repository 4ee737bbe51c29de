"""What an agent can be found by. Stores hold these numbers, so a change needs a migration."""

import hashlib

from eidos.descriptor.agent import AgentDescriptor
from eidos.fleet.matching import capability_keys


def search_key(kind: str, *words: str) -> int:
    """A 64-bit digest, since long words would overflow an entry of PostgreSQL's index."""
    text = "\n".join((kind, *words)).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), signed=True)


def word_key(kind: str, word: str) -> int:
    """The key of a slot, a tag or a domain, which match whatever their case."""
    return search_key(kind, word.strip().casefold())


def keys_of(agent: AgentDescriptor | None) -> set[int]:
    """Every key that an agent is found by. A removed one has none."""
    if agent is None:
        return set()
    found = {word_key("slot", agent.slot)} if agent.slot else set()
    for capability in agent.capabilities:
        found.update(map(search_key, capability_keys(capability.name, capability.vocabulary)))
        found.update(word_key("tag", tag) for tag in capability.tags)
        found.update(word_key("domain", domain) for domain in capability.epistemic_domains)
    return found
