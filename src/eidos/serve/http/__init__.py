"""The HTTP API, the public cards, and the checks that every request passes."""
