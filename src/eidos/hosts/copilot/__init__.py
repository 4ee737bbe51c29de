"""GitHub Copilot: its agents' files, and its tool names."""
