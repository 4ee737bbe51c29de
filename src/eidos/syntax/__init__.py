"""Bytes to data, with the line and column of every value."""
