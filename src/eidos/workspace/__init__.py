"""A repository of agents."""
