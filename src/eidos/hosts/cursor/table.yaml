# What Cursor is said to know. None of it was observed.
name: "cursor"
product: "Cursor"
folders: .cursor/agents
borrows: claude codex
keys:
  unchecked: name description model readonly is_background tools

files:
  '\.cursor/hooks\.json':
    required:
      version: "is missing, and Cursor runs no hook without it. Add `\"version\": 1`."
  '\.cursor/mcp\.json':
    servers: mcpServers.*
  '\.cursor/cli\.json': {}
  '\.cursor/environment\.json':
    commands: install start terminals.*.command
events: >-
  preToolUse postToolUse postToolUseFailure beforeShellExecution afterShellExecution
  beforeMCPExecution afterMCPExecution beforeReadFile afterFileEdit beforeSubmitPrompt preCompact
  stop sessionStart sessionEnd subagentStart subagentStop afterAgentResponse afterAgentThought
  beforeTabFileRead afterTabFileEdit workspaceOpen
blocking_events: preToolUse beforeShellExecution beforeMCPExecution beforeReadFile
defaults: {shell: ask, web-fetch: ask, "mcp:*": ask}
lists: {permissions.allow: allow, permissions.deny: deny}
rule_tools:
  Shell: shell
  Read: read
  Write: edit write
loads:
  - {names: [AGENTS.md], nested: true}
  - {names: [CLAUDE.md, .cursorrules]}
  - {names: [".cursor/rules/**/*.mdc", ".cursor/rules/*/RULE.md"], nested: true, scope: globs,
     always_if: alwaysApply, when: request}
  - {names: [".cursor/commands/**/*.md", ".cursor/skills/*/SKILL.md", ".agents/skills/*/SKILL.md",
     ".claude/skills/*/SKILL.md", ".codex/skills/*/SKILL.md"], when: request}
