"""Agent files: Eidos's own, and those of the programs that host agents."""
