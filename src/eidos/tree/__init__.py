"""The only door to a project's files: on disk, in a commit, or in memory."""
