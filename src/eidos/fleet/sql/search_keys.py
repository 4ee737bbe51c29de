"""What an agent can be found by. Stores hold these numbers, so a change needs a migration."""

import hashlib

from eidos.descriptor.agent import AgentDescriptor


def label(kind: str, *words: str) -> int:
    """A 64-bit digest, since long words would overflow an entry of PostgreSQL's index."""
    text = "\n".join((kind, *words)).encode(errors="replace")
    return int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), signed=True)


def word_label(kind: str, word: str) -> int:
    """The label of a slot, a tag or a domain, which match whatever their case."""
    return label(kind, word.strip().casefold())


def labels_of(agent: AgentDescriptor) -> set[int]:
    """Every label of an agent."""
    found = {word_label("slot", agent.slot)} if agent.slot else set()
    for capability in agent.capabilities:
        found.add(label("capability", capability.name))
        if capability.vocabulary:
            found.add(label("term", capability.vocabulary, capability.name.casefold()))
        found.update(word_label("tag", tag) for tag in capability.tags)
        found.update(word_label("domain", domain) for domain in capability.epistemic_domains)
    return found
