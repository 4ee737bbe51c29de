"""The records that describe an agent and its task, their text rules, and vocabularies."""
