# What Copilot knows, in the editor or in Copilot CLI.
name: "copilot"
product: "Copilot"
observed: "Copilot CLI 1.0.102"
folders: .github/agents .github/chatmodes .copilot/agents .github-private/agents
file_names: ["*.agent.md", "*.chatmode.md"]
borrows: claude
path: ".github/agents/{}.agent.md"
illegal: '[^A-Za-z0-9._-]+'
if_illegal: "Copilot takes only A-Z, a-z, 0-9, '.', '_' and '-' in a file name. Rename it."
is_named_by_file: true
shows_name: true
# What it expands in a body.
placeholder: '\{\{(?:cwd|homedir|configDir|(?:grep|glob|shell)ToolName|shellCommandExamples)\}\}|#(?:tool|file):[\w./-]*\w'

keys:
  required: description
  if_wrong: "Copilot CLI skips this agent"  # The editor loads it all the same.
  unchecked: name description metadata agents argument-hint advancedOptions handoffs
  schemas:
    be a list of tools: {type: union, choices: [&text {type: str, strict: true}, {type: list}]}
    be a mapping of servers: {type: nullable, schema: {type: dict}}
    "have `tools`, and either `command` and `args` or `type: http` and `url`": {type: union, choices: [
      {type: typed-dict, fields: {
        tools: &texts {type: typed-dict-field, schema: {type: list, items_schema: *text}},
        command: &one {type: typed-dict-field, schema: *text}, args: *texts}},
      {type: typed-dict, fields: {
        tools: *texts, url: *one,
        type: {type: typed-dict-field, schema: {type: literal, expected: [http, sse]}}}}]}
  kinds:
    be a list of tools: tools
    be a mapping of servers: mcp-servers
    "have `tools`, and either `command` and `args` or `type: http` and `url`": mcp-servers.*
    hold only texts: mcp-servers.*.env mcp-servers.*.headers
    be true or false: >-
      user-invocable disable-model-invocation infer deferred-tool-loading strict-tools-list
      include-custom-instructions
    be text: reasoning-effort model-policy model
    be a mapping: github hooks
    be a list of names: skills
  advised:
    target: vscode github-copilot
  mistaken:
    tools: allowedTools availableTools enabledTools permittedTools disallowedTools deniedTools
own_keys: >-
  target user-invocable disable-model-invocation infer mcp-servers agents advancedOptions handoffs
  model-policy reasoning-effort github deferred-tool-loading strict-tools-list
  include-custom-instructions

tool_keys: tools agents
bundles: [[edit, write], [web-fetch, web-search]]
server_tool: '([^/]+)/([^/]+)'
server_spellings: ["{}/{}", "{}/*"]
# The names that all of Copilot's programs know, and so the ones to write, with their abilities.
common_names:
  read: read
  search: search
  edit: edit write
  execute: shell
  web: web-fetch web-search
  agent: delegate
  todo: todo
# Abilities, and their aliases, older names and single tools.
other_names:
  read: view readFile read_file NotebookRead
  search: >-
    grep rg glob codebase textSearch fileSearch listDirectory grep_search file_search
    semantic_search
  edit write: Write MultiEdit NotebookEdit editFiles apply_patch
  edit: editNotebook
  write: create createFile createDirectory createJupyterNotebook
  shell: shell bash powershell runCommands runInTerminal sendToTerminal runTasks createAndRunTask
  web-fetch web-search: WebSearch WebFetch
  web-fetch: fetch web_fetch
  web-search: web_search
  delegate: task custom-agent runSubagent
  todo: todos TodoWrite update_todo
# The tools that give only part of an ability: no file's content, or only folders and notebooks.
lesser:
  search: glob filesearch listdirectory file_search
  edit: createdirectory createjupyternotebook editnotebook
  write: createdirectory createjupyternotebook editnotebook
binding: edit write
# The editor puts a set before a tool, so `vscode/extensions` is no tool of a server.
other_sets: vscode browser runcommands runtasks runnotebooks new
sets:
  search: changes findTestFiles searchResults usages readFile read_file
  read: problems terminalLastCommand terminalSelection
  execute: getTerminalOutput runNotebooks runTask runTests testFailure
  runCommands: getTerminalOutput terminalLastCommand terminalSelection
  web: githubRepo
  vscode: askQuestions extensions openSimpleBrowser runCommand vscodeAPI
editor_only: fetch runtasks createandruntask listdirectory editnotebook
# The editor's tools that are less than an ability, and must go when that is denied.
uses:
  shell: 'execute/.*|run(Commands|Tasks|Tests|Notebooks)(/.*)?|terminalCommand'
  edit: 'edit/.*'
  write: 'edit/.*|new'
  read: 'read/.*'
  search: 'search/.*'
  web-fetch: 'web/.*'
  delegate: 'agent/.*'
# Copilot CLI's further tools. Listing one grants no ability on another host.
parts:
  shell: read_bash write_bash stop_bash list_bash
  delegate: read_agent write_agent list_agents
  copilot:sql: sql
  copilot:session_store_sql: session_store_sql
  copilot:skill: skill
  copilot:fetch_copilot_cli_documentation: fetch_copilot_cli_documentation
# A tool, and the names for it that only other hosts know.
of_other_hosts:
  execute: run_shell_command exec_command
  read: read_many_files
  search: LS search_file_content
  web: google_web_search
  todo: write_todos TodoRead
  vscode/askQuestions: AskUserQuestion

editor_agents: agent ask edit plan
# These run in place of a file of the same name.
reserved: explore task general-purpose rubber-duck code-review research security-review
agents: ["*", agent, ask, edit, plan, explore, task, general-purpose, rubber-duck, code-review,
  research, security-review]

# `inherit` passes: finding no such model, Copilot does just that.
bad_models:
  '(claude-[a-z]+-\d)-(\d)(?:-\d{8})?':
    "which is Anthropic's id, not Copilot's. Did you mean '{}.{}'?"
  '.*[|,].*': "which Copilot takes for one model's name. Name one."
  '(?i:sonnet|opus|haiku|fable)|claude-.*-\d{8}':
    "which is Claude Code's name for it. Write one from Copilot's model picker."

# A new file has these, or as a sub-agent it would be given no instruction file.
new_keys: {include-custom-instructions: true}
subagents_need: "include-custom-instructions"
files:
  '\.github/hooks/[^/]+\.json':
    is_strict: true
  '\.github/mcp\.json':
    servers: mcpServers.*
  '\.vscode/mcp\.json':
    servers: servers.*
    if_it_has:
      mcpServers: "is the key of other hosts. VS Code starts only those under `servers`."
  '\.vscode/settings\.json':
    if_it_holds: '"chat.tools.'
events: >-
  sessionStart sessionEnd userPromptSubmitted preToolUse postToolUse postToolUseFailure agentStop
  subagentStart subagentStop errorOccurred preCompact permissionRequest notification
  SessionStart SessionEnd UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop
  SubagentStart SubagentStop ErrorOccurred PreCompact PermissionRequest Notification
blocking_events: preToolUse PreToolUse permissionRequest PermissionRequest
defaults: {shell: ask, edit: ask, write: ask, web-fetch: ask, "mcp:*": ask}
lists: {allowed-tools: allow}
rule_tools:
  shell: shell
  bash: shell
  Bash: shell
  write: edit write
  Write: write
  edit: edit
  Edit: edit
modes:
  - {at: chat.tools.autoApprove, is: true, gives: {"*": allow}}
  - {at: chat.tools.global.autoApprove, is: true, gives: {"*": allow}}
import_mark: '(?<!\S)@([\w./-]*\w)'
import_hops: 5
loads:
  - {names: [AGENTS.md, CLAUDE.md], nested: true, imports: true}
  - {names: [GEMINI.md], nested: true}
  - {names: [.github/copilot-instructions.md, .claude/CLAUDE.md], imports: true}
  - {names: [".github/instructions/**/*.instructions.md"], scope: applyTo}
  - {names: [".claude/rules/**/*.md"], scope: paths}
  - {names: [".claude/skills/*/SKILL.md", ".agents/skills/*/SKILL.md"], when: request}
guard:
  names_agent: true
  hook:
    file: ".github/hooks/eidos.json"
    item: "{\n  \"version\": 1,\n  \"hooks\": {\"preToolUse\": [{\"type\": \"command\", \"bash\": COMMAND}]}\n}\n"
  # It names only a sub-agent, and not one that was chosen with --agent.
  own_hook: "preToolUse"
  own_item: {type: command, bash: COMMAND}
  advice: "Copilot CLI runs the hook only in a trusted folder; --yolo alone skips it."
