"""`check`: the lint rules, and what runs them and reports their findings."""
