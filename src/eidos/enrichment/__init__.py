"""A model's rewording of a render, verified section by section, and its cache."""
