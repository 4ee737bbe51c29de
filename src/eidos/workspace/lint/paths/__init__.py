"""The paths that a prompt names, set against its repository."""
