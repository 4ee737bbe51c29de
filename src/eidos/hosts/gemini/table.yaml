# What Gemini CLI knows. Any other key or tool, or a bad value, makes it reject the agent.
name: "gemini"
product: "Gemini CLI"
observed: "Gemini CLI 0.72.0"
folders: .gemini/agents
path: ".gemini/agents/{}.md"
illegal: '[^a-z0-9_-]+|^_+'
if_illegal: "may hold only a-z, 0-9, '_' and '-'. Rename the agent."
shows_name: true

keys:
  is_closed: true
  if_wrong: "Gemini CLI rejects this agent"
  if_unknown: ", so it rejects this agent"
  removal: "Remove it."
  required: name description
  kinds:
    be text: >-
      name description display_name model mcp_servers.*.command mcp_servers.*.cwd mcp_servers.*.url
      mcp_servers.*.http_url
    be a whole number above 0: max_turns timeout_mins
    be a number: temperature
    be a list: tools mcp_servers.*.args mcp_servers.*.include_tools mcp_servers.*.exclude_tools
    be a mapping: mcp_servers mcp_servers.*.env mcp_servers.*.headers
  choices:
    kind: local remote
    mcp_servers.*.type: sse http
# What differs for a remote agent.
remote:
  required: name
  kinds:
    be text: name description display_name agent_card_url agent_card_json
    be a mapping: auth
own_keys: max_turns timeout_mins mcp_servers agent_card_url
own_models: 'gemini-.*'
bad_models:
  '(?!(?:(?:auto-)?gem(?:ini|ma)-\S+|inherit|auto|pro|flash(?:-lite)?)\Z).*':
    "which Gemini CLI does not serve. Write inherit or a gemini- id."

tool_keys: tools
server_tool: '(?a)mcp_(\*\Z|[A-Za-z0-9.:-]+(?=_))(?:_(\*|[\w.:-]+))?'
server_spellings: mcp_{}_{} mcp_{}_*
never_given: delegate
tools: >-
  read_file read_many_files grep_search glob list_directory replace write_file run_shell_command
  web_fetch google_web_search write_todos search_file_content
other_names:
  search: search_file_content
lesser:
  search: glob list_directory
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

if_nested: "Gemini CLI enters no folder below .gemini/agents. Move this file up."
files:
  '\.gemini/settings\.json':
    servers: mcpServers.*
    commands: tools.discoveryCommand tools.callCommand mcp.serverCommand
events: >-
  BeforeTool AfterTool BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection
  SessionStart SessionEnd Notification PreCompress
blocking_events: BeforeTool
matched_events: BeforeTool AfterTool
nests_hooks: true
defaults: {shell: ask, edit: ask, write: ask, web-fetch: ask, "mcp:*": ask}
lists: {tools.allowed: allow, tools.exclude: deny}
rule_tools:
  run_shell_command: shell
  ShellTool: shell
  read_file: read
  replace: edit
  write_file: write
  web_fetch: web-fetch
  google_web_search: web-search
modes:
  - {at: general.defaultApprovalMode, is: auto_edit, gives: {edit: allow, write: allow}}
  - {at: mcpServers.*.trust, is: true, gives: {"mcp:{1}": allow}}
dead_rules:
  - ['(?:run_shell_command|ShellTool)\((.+)\)', 'a policy with commandPrefix = "{}"',
     "`tools.exclude` blocks no single command"]
inline_shell: '!\{([^{}]+(?:\{\{\w+\}\}[^{}]*)*)\}'
import_mark: '(?<!\S)@([./A-Za-z]\S*)'
import_hops: 5
loads:
  - {names: [GEMINI.md], setting: context.fileName, nested: true, imports: true}
  - {names: [".gemini/skills/*/SKILL.md", ".agents/skills/*/SKILL.md"], when: request}
# It has no denial here: naming a project's policies would switch off the user's.
guard:
  hook: {file: .gemini/settings.json, keys: [hooks, BeforeTool],
         item: {hooks: [{type: command, command: COMMAND}]}}
  advice: "Gemini CLI runs the hook only if it starts at the root, trusted, without --skip-trust."
