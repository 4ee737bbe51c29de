"""Ranking agents for a task that is given in words."""
