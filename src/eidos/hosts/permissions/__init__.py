"""What a descriptor allows, and how much of that a host's file can express."""
