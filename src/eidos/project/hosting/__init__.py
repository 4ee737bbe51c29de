"""What each host makes of a project: who is told what, who may do what, and what runs."""
