# What Gemini CLI knows. Any other key or tool, or a bad value, makes it reject the agent.
keys:
  if_wrong: "Gemini CLI rejects this agent"
  if_unknown: ", so it rejects this agent"
  removal: "Remove it."
  kinds:
    text: name description display_name model
    a whole number above 0: max_turns timeout_mins
    a number: temperature
    a list: tools
    a mapping: mcp_servers
  choices:
    kind: local remote
remote_kinds:
  text: name description display_name agent_card_url agent_card_json
  a mapping: auth
server_kinds:
  text: command cwd url http_url
  a list: args include_tools exclude_tools
  a mapping: env headers
# No other host has these, so a file with one is Gemini CLI's.
own_keys: max_turns timeout_mins mcp_servers agent_card_url

abilities:
  read: read_file read_many_files
  search: grep_search glob list_directory
  edit: replace
  write: write_file
  shell: run_shell_command
  web-fetch: web_fetch
  web-search: google_web_search
  todo: write_todos
other_tools: >-
  discovered_tool_?* tracker_?* invoke_agent activate_skill ask_user enter_plan_mode
  exit_plan_mode get_internal_docs update_topic complete_task read_mcp_resource list_mcp_resources

# These run in place of a file of the same name.
reserved: generalist codebase_investigator cli_help
