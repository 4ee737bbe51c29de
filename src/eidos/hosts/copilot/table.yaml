# What Copilot knows, in the editor or in Copilot CLI.
keys:
  if_wrong: "Copilot CLI skips this agent"  # The editor loads it all the same.
  kinds:
    anything: >-
      name description tools metadata mcp-servers agents argument-hint advancedOptions handoffs
    true or false: >-
      user-invocable disable-model-invocation infer deferred-tool-loading strict-tools-list
      include-custom-instructions
    text: reasoning-effort model-policy model
    a mapping: github hooks
    a list of names: skills
  advised:
    target: vscode github-copilot
  mistaken:
    tools: allowedTools availableTools enabledTools permittedTools disallowedTools deniedTools
# No other host has these, so a file with one is Copilot's.
own_keys: >-
  target user-invocable disable-model-invocation infer mcp-servers agents advancedOptions handoffs
  model-policy reasoning-effort github deferred-tool-loading strict-tools-list
  include-custom-instructions

# The names that all of Copilot's programs know, and so the ones to write, with their abilities.
abilities:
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
# The editor puts a set before a tool, so `vscode/extensions` is no tool of a server.
other_sets: vscode browser runcommands runtasks runnotebooks new
editor_sets:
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
