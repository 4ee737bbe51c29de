"""Eidos's own descriptor files."""
