# What OpenCode knows.
keys:
  if_wrong: "OpenCode reports a configuration error"
  if_unknown: ", and is sent to the model"
  removal: "Remove it unless the model takes it."
  kinds:
    anything: name description permission tools color permissions request system disabled
    text: model variant prompt
    a number: temperature top_p
    a whole number above 0: steps maxSteps
    true or false: disable hidden
    a mapping: options
  choices:
    mode: primary subagent all
  mistaken:
    tools: allowedTools availableTools enabledTools permittedTools
    permission: disallowedTools deniedTools
# With any of these, version 2 ignores `permission` and `tools`.
second_version: permissions request system disabled

# An ability, and the keys of `permission` that decide it.
abilities:
  read: read
  search: grep glob list
  edit: edit
  write: edit
  shell: bash
  web-fetch: webfetch
  web-search: websearch
  delegate: task
  todo: todowrite
# These keys look like SERVER_TOOL.
not_mcp: external_directory doom_loop plan_enter plan_exit apply_patch
# An ability, and its tools as a prompt would call them.
tools:
  read: read
  edit: edit
  write: write
  search: grep glob
  shell: bash
  delegate: task
  web-fetch: webfetch
  web-search: websearch
  todo: todowrite

agents: build plan general explore
hidden_agents: compaction title summary
