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
  Workflow TaskOutput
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
  advisor autofix-pr background cd chrome dataviz deep-research fewer-permission-prompts focus
  passes powerup recap subtask teleport tui ultraplan ultrareview web-setup

files:
  '\.claude/settings(?:\.local)?\.json':
    is_strict: true
    commands: >-
      statusLine.command fileSuggestion.command apiKeyHelper awsAuthRefresh awsCredentialExport
      otelHeadersHelper gcpAuthRefresh subagentStatusLine.command sandbox.ripgrep.command
      extraKnownMarketplaces.*.source
    if_it_has:
      mcpServers: "is not read here, so no server starts. Move it to .mcp.json."
      lspServers: "is not read here. Move it to a plugin's .lsp.json."
      allowedTools: "is not read here. Write `permissions.allow`."
      disallowedTools: "is not read here, and denies nothing. Write `permissions.deny`."
    keys:
      if_wrong: "Claude Code may skip the whole file"
      kinds:
        be a mapping: permissions hooks env sandbox statusLine
        be a list of names: >-
          permissions.allow permissions.ask permissions.deny permissions.additionalDirectories
      choices:
        permissions.defaultMode: >-
          default manual acceptEdits auto dontAsk bypassPermissions plan delegate
  '\.claude-plugin/\.mcp\.json|\.mcp\.\w+\.json':  # Where manifests often send for servers.
    servers: mcpServers.*
  '\.claude/mcp\.json':
    if_it_has:
      mcpServers: "is not read here, so no server starts. Move it to .mcp.json at the root."
  '\.mcp\.json':
    is_strict: true
    servers: mcpServers.* *
    if_it_has:
      servers: "is the key of VS Code. Claude Code starts only those under `mcpServers`."
    keys:
      if_wrong: "Claude Code skips this server"
      schemas:
        "have `command`, or `url` with `type`": {type: union, choices: [
          {type: typed-dict, fields: {command: &one {type: typed-dict-field, schema: {type: str}}}},
          {type: typed-dict, fields: {url: *one, type: *one}}]}
      kinds:
        "have `command`, or `url` with `type`": mcpServers.*
        be a list of names: mcpServers.*.args
  'hooks/hooks\.json':
    is_strict: true
    is_of_a_plugin: true
  '\.claude-plugin/plugin\.json':
    is_strict: true
    servers: mcpServers.*
    paths: >-
      agents agents.* commands commands.* skills skills.* hooks hooks.* mcpServers mcpServers.*
      outputStyles lspServers
    required:
      name: "is missing, and Claude Code loads no plugin without it. Add it."
    keys:
      if_wrong: "the plugin cannot be installed"
      schemas:
        name Markdown files, not a folder: {type: union, choices: [
          &file {type: str, pattern: '\.md$'}, {type: list, items_schema: *file}]}
      kinds:
        name Markdown files, not a folder: agents
        be a mapping: author
  '\.claude-plugin/marketplace\.json':
    is_strict: true
    paths: plugins.*.source
    commands: plugins.*.source metadata.pluginRoot
    required:
      name: &needed "is missing, and Claude Code adds no marketplace without it. Add it."
      owner: *needed
      plugins: *needed
events: >-
  PreToolUse UserPromptSubmit UserPromptExpansion Stop SubagentStop TeammateIdle TaskCreated
  TaskCompleted ConfigChange PostToolBatch PreCompact Elicitation ElicitationResult WorktreeCreate
  PermissionRequest PermissionDenied PostToolUse PostToolUseFailure StopFailure Notification
  SubagentStart SessionStart SessionEnd Setup CwdChanged DirectoryAdded FileChanged PostCompact
  WorktreeRemove InstructionsLoaded MessageDisplay
blocking_events: PreToolUse PermissionRequest
matched_events: PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied
nests_hooks: true
defaults: {
  shell: ask, edit: ask, write: ask, web-fetch: ask, web-search: ask, "mcp:*": ask,
  "claude:PowerShell": ask, "claude:Monitor": ask, "claude:NotebookEdit": ask }
lists: {
  permissions.allow: allow, permissions.ask: ask, permissions.deny: deny,
  allowed-tools: allow, disallowed-tools: deny }
rule_tools:
  Bash: shell
  Read: read
  Grep: search
  Edit: edit write
  Write: write
  WebFetch: web-fetch
  WebSearch: web-search
  Agent: delegate
  Task: delegate
  # A rule for one of these says nothing of the rest of its ability.
  PowerShell: claude:PowerShell
  Monitor: claude:Monitor
  NotebookEdit: claude:NotebookEdit
modes:
  - {at: permissions.defaultMode, is: bypassPermissions, gives: {"*": allow}}
  - {at: permissions.defaultMode, is: acceptEdits,
     gives: {edit: allow, write: allow, "claude:NotebookEdit": allow}}
  - {at: permissionMode, is: bypassPermissions, gives: {"*": allow}}
  - {at: permissionMode, is: acceptEdits, gives: {edit: allow, write: allow}}
  - {at: permissionMode, is: auto, gives: {shell: limited, edit: allow, write: allow}}
  - {at: sandbox.enabled, is: true, gives: {shell: limited}}
# A rule that limits nothing, the rule that would, and why.
dead_rules:
  - ['(?:Write|NotebookEdit|MultiEdit)\((?!\*\))(.+)\)', 'Edit({})', "only Read and Edit take a path"]
  - ['Glob\((?!\*\))(.+)\)', 'Read({})', "only Read and Edit take a path"]
  - ['(Read|Edit)\((/(?:etc|home|Users|root|usr|var|tmp|opt|s?bin|sys|proc|System)/.*)\)', '{}(/{})',
     "one slash starts at the project's root"]
  - ['Bash\(command:(.+)\)', 'Bash({})', "`command:` is taken for part of the command"]
inline_shell: '!(?:(?<!\S!)`(?=[^`\n]+`)|(?<=```!)(?<!\S```!)\r?\n)([^`]+)`'
import_mark: '(?<!\S)@((?:[^\s\\#]|\\ )+)'
import_hops: 4
loads:
  - {names: [CLAUDE.md, .claude/CLAUDE.md, AGENTS.md], first: true, nested: true, imports: true}
  - {names: [.claude/CLAUDE.md, CLAUDE.local.md], nested: true, imports: true}
  - {names: [".claude/rules/**/*.md"], nested: true, scope: paths, imports: true}
  - {names: [".claude/skills/*/SKILL.md", ".claude/output-styles/*.md"], when: request}
hides: "claudeMdExcludes"
guard:
  names_agent: true
  hook: {file: .claude/settings.json, keys: [hooks, PreToolUse],
         item: {hooks: [{type: command, command: COMMAND}]}}
  denial: {file: .claude/settings.json, keys: [permissions, deny],
           shell: "Bash({words} *)", edit: "Edit({path})", read: "Read({path})"}
