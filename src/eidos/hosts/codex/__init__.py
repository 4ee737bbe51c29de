"""Codex: its agents' files, and the keys that they may hold."""
