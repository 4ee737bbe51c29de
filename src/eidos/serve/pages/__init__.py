"""The read-only web pages, with their templates and static files."""
