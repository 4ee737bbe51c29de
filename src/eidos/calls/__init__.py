"""Patterns of tool calls, and their matching. This needs the standard library alone."""
