"""The formats of what else a model is told to read: skills, commands, rules and AGENTS.md."""
