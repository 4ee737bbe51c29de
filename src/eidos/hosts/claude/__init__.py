"""Claude Code: its sub-agents' files, and the plugins that hold them."""
