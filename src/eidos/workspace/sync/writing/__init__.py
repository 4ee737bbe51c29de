"""The text of one agent's file for one host, new or edited."""
