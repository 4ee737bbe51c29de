"""The commands that work on a fleet: releasing agents, dispatching tasks and serving."""
