"""Patterns of tool calls, and their matching.

A build joins these files into the hosts' hook. So they import only each other and the standard
library, run on Python 3.9, and share no private name.
"""
