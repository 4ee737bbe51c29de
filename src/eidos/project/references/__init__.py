"""What a document may refer to: agents, skills, files and tasks, now and in the past."""
