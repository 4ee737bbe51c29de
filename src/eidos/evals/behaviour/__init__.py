"""`eidos test`: runs an agent, and tells of each rule whether it is obeyed and needed."""
