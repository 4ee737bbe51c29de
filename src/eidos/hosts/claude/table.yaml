# What Claude Code knows, from its documentation.
keys:
  kinds:
    anything: >-
      name description tools model skills hooks experimental disallowedTools maxTurns mcpServers
      background initialPrompt omitClaudeMd autoCompactWindow
  advised:
    permissionMode: default manual acceptEdits auto dontAsk bypassPermissions plan
    effort: low medium high xhigh max
    memory: user project local
    color: red blue green yellow purple orange pink cyan magenta
    isolation: worktree
  mistaken:
    tools: allowedTools availableTools enabledTools permittedTools
    disallowedTools: deniedTools disabledTools
# No other host has these, so a file with one is Claude Code's.
own_keys: >-
  disallowedTools permissionMode maxTurns effort mcpServers memory background isolation
  initialPrompt omitClaudeMd autoCompactWindow
# The keys that a plugin's agent cannot have, and what to do instead.
not_in_plugins:
  permissionMode: "Limit it with `tools`"
  hooks: "Put them in the plugin's hooks/hooks.json"
  mcpServers: "Put them in the plugin's .mcp.json"

abilities:
  read: Read
  search: Grep Glob
  edit: Edit NotebookEdit MultiEdit
  write: Write
  shell: Bash PowerShell Monitor
  web-fetch: WebFetch
  web-search: WebSearch
  delegate: Agent Task
  todo: TodoWrite TaskCreate TaskGet TaskList TaskUpdate
# An ability's main tool, then those that give only part of it.
lesser:
  search: Grep Glob
  edit: Edit NotebookEdit
  shell: Bash Monitor
tools: >-
  Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EndConversation
  EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool
  LSP Monitor NotebookEdit PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger
  ReportFindings ScheduleWakeup SendFeedback SendMessage SendUserFile ShareOnboardingGuide Skill
  StructuredOutput SubagentHandback Task TaskCreate TaskGet TaskList TaskOutput TaskStop
  TaskUpdate TeamCreate TeamDelete TodoWrite ToolSearch WaitForMcpServers WebFetch WebSearch
  Workflow Write
# A tool, and the retired ones whose job it does.
retired:
  Glob: LS
  Edit: MultiEdit
  Read: NotebookRead BashOutput
  TaskList: TodoRead
  Skill: SlashCommand
  TaskStop: KillBash KillShell
main_agent_only: >-
  AskUserQuestion EndConversation EnterPlanMode ExitPlanMode ScheduleWakeup WaitForMcpServers
  Workflow
# A tool, and a pattern for a word in another host's name for it.
alike:
  Bash: 'shell|terminal|exec(ute)?|commands?'
  WebSearch: '(web|google|internet) search'
  WebFetch: 'fetch|web|browse'
  Edit: 'edit|replace|patch'
  Write: 'write|create file'
  Read: 'read|view'
  Glob: 'glob|list (dir|directory|files)|ls'
  Grep: 'search|grep|codebase'

agents: Explore Plan Bash general-purpose statusline-setup claude-code-guide fork
commands: >-
  add-dir agents batch branch btw bug claude-api clear code-review color compact config context
  copy cost debug desktop diff doctor effort exit export extra-usage fast feedback fork goal help
  hooks ide init insights install-github-app install-slack-app keybindings login logout loop mcp
  memory mobile model output-style permissions plan plugin plugins pr-comments privacy-settings
  release-notes reload-plugins reload-skills remote-control remote-env rename resume review rewind
  run sandbox schedule security-review simplify skills stats status statusline tasks
  terminal-setup theme todos update-config upgrade usage verify vim voice
