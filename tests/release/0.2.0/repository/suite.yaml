floors: {proximity: 0}
cases:
  - agent: agents/log-keeper.yaml
    format: [markdown, prose, a2a-card]
    context: {goal: Write up Monday}
    original: You keep the log. Never change an old entry. Give each entry its time.
