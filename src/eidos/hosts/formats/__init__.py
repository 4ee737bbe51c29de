"""One module or folder for each file format, with all of its host's tables."""
