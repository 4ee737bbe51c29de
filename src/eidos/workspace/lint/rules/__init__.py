"""One file for each lint rule. Each defines `RULE`, and needs no other mention."""
