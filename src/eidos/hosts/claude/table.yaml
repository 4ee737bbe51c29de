# What Claude Code knows, from its documentation.
name: "claude"
product: "Claude Code"
folders: .claude/agents
path: ".claude/agents/{}.md"
illegal: ':+|^-+'
if_illegal: "holds ':' or starts with '-', so Claude Code skips this agent. Rename it."

keys:
  required: name description
  unchecked: >-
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
own_keys: >-
  disallowedTools permissionMode maxTurns effort mcpServers memory background isolation
  initialPrompt omitClaudeMd autoCompactWindow
# The keys that a plugin's agent cannot have, and what to do instead.
not_in_plugins:
  permissionMode: "Limit it with `tools`"
  hooks: "Put them in the plugin's hooks/hooks.json"
  mcpServers: "Put them in the plugin's .mcp.json"

tool_keys: tools disallowedTools memory
tool_lists: tools disallowedTools
server_tool: 'mcp__((?:(?!__).)+)(?:__(.*))?'
server_spellings: mcp__{}__{} mcp__{}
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
lesser:
  search: glob
  edit: notebookedit
  shell: monitor
same_tools: [[Agent, Task], [Bash, PowerShell]]
tools: >-
  Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EndConversation
  EnterPlanMode EnterWorktree ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool
  LSP Monitor NotebookEdit PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger
  ReportFindings ScheduleWakeup SendFeedback SendMessage SendUserFile ShareOnboardingGuide Skill
  StructuredOutput SubagentHandback Task TaskCreate TaskGet TaskList TaskOutput TaskStop
  TaskUpdate TeamCreate TeamDelete TodoWrite ToolSearch WaitForMcpServers WebFetch WebSearch
  Workflow Write
retired: {
  LS: Glob, MultiEdit: Edit, NotebookRead: Read, BashOutput: Read, TodoRead: TaskList,
  SlashCommand: Skill, KillBash: TaskStop, KillShell: TaskStop }
# Only the main agent has these.
never_given: >-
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

aliases: sonnet opus haiku fable inherit
own_models: 'sonnet|opus|haiku|fable|inherit|claude-.*'
models: '(?i)(?:sonnet|opus|haiku|fable|inherit|default|best|opusplan|claude-[a-z\d@-]+)(?:\[1m\])?|arn:\S+|\S*anthropic\.claude-\S+|\$\S+'

agent_budget: 60000  # It warns at 15,000 tokens.
skill_budget: 40000  # 1% of the largest context.
agents: Explore Plan Bash general-purpose statusline-setup claude-code-guide fork
commands: >-
  add-dir agents batch branch btw bug claude-api clear code-review color compact config context
  copy cost debug desktop diff doctor effort exit export extra-usage fast feedback fork goal help
  hooks ide init insights install-github-app install-slack-app keybindings login logout loop mcp
  memory mobile model output-style permissions plan plugin plugins pr-comments privacy-settings
  release-notes reload-plugins reload-skills remote-control remote-env rename resume review rewind
  run sandbox schedule security-review simplify skills stats status statusline tasks
  terminal-setup theme todos update-config upgrade usage verify vim voice
