"""OpenCode's agent files and permission rules."""
