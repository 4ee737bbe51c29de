name: Log keeper
description: Writes up the day's log.
version: 1.0.0
capabilities:
  - {name: documentation, description: Turn notes into dated entries., tags: [log]}
constraints: [Never change an old entry.]
endpoint: https://agents.example/log
briefing: Give each entry its time.
