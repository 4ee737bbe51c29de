"""`import` and `build`: keeping descriptors and the hosts' files in step."""
