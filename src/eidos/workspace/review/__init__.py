"""`review`: what a change does to the agents of a repository."""
