cases:
  - {agent: agents/log-keeper.yaml, prompt_file: wrong.txt}
