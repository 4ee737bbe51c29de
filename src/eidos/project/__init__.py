"""One model of a repository: its documents, its settings, and what refers to what."""
