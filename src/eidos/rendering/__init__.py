"""From a descriptor and a context to facts, and from facts to a prompt or a card."""
