"""What an edit does to a prompt's statements, and whether that is risky."""
