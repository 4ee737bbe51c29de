"""CaseHub: its descriptors, and their keys."""
