"""Cursor: its agents and its settings. It was read about, not run."""
