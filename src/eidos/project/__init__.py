"""Finding the agent files under a folder, and loading them."""
