"""English text as statements, and the comparison of two statements."""
