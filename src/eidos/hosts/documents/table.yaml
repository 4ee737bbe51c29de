# Every format of documents. `like` names one that it starts from; see `DocumentFormat` for the rest.
command:
  kind: "command"
  folders: .cursor/commands .windsurf/workflows
rules:
  kind: "rules"
  names: .cursorrules .windsurfrules .clinerules
  folders: .windsurf/rules .kiro/steering .clinerules .junie
prompt:  # An application's own, which the settings name.
  kind: "rules"
memory:
  kind: "memory"
  names: AGENTS.md AGENTS.override.md
skill:
  kind: "skill"
  product: "any host"
  keys: >-
    name description license compatibility metadata allowed-tools when_to_use argument-hint
    arguments disable-model-invocation user-invocable disallowed-tools model effort context agent
    background hooks paths shell
  mistaken: {tools: allowed-tools}
  flags: disable-model-invocation user-invocable
stray-skill:
  kind: "rules"
  beside: .claude/skills .agents/skills .github/skills
  if_it_has:
    description: "A skill is a folder, so no host loads this file. Move it to {}/SKILL.md."
misnamed-skill:
  kind: "rules"
  if_unloaded: "Hosts load a skill only from a file named SKILL.md. Rename this one."

claude-memory:
  kind: "memory"
  host: "claude"
  names: CLAUDE.md CLAUDE.local.md
  has_imports: true
claude-skill:
  like: "skill"
  host: "claude"
  product: "Claude Code"
  flags: disable-model-invocation user-invocable background
  choices:
    context: fork
    effort: low medium high xhigh max
    shell: bash powershell
  tool_lists: allowed-tools disallowed-tools
  loose_keys: argument-hint
  has_imports: true
claude-command:  # A skill in one file.
  like: "claude-skill"
  kind: "command"
  folders: .claude/commands
claude-rules:
  kind: "rules"
  host: "claude"
  product: "Claude Code"
  folders: .claude/rules
  keys: paths
  mistaken: {globs: paths, applyTo: paths}
claude-stray-rules:
  kind: "rules"
  endings: /.claude/rules.md /.claude/instructions.md
  if_unloaded: "Claude Code never reads this file. Move it into .claude/rules/, or import it."
claude-style:
  kind: "rules"
  host: "claude"
  folders: .claude/output-styles

copilot-memory:
  kind: "memory"
  host: "copilot"
  names: copilot-instructions.md
copilot-skill:
  like: "skill"
  host: "copilot"
  if_a_list:
    argument-hint: "is a list, for which Copilot CLI drops the skill. Put it in quotes."
  product: "Copilot"
copilot-prompt:
  kind: "command"
  host: "copilot"
  product: "Copilot"
  endings: .prompt.md
  keys: name description argument-hint agent mode model tools
  mistaken: {allowed-tools: tools}
  tool_lists: tools
copilot-rules:
  kind: "rules"
  host: "copilot"
  product: "Copilot"
  endings: .instructions.md
  keys: name description applyTo excludeAgent
  mistaken: {globs: applyTo, paths: applyTo}
copilot-stray-rules:
  kind: "rules"
  beside: .github/instructions
  if_it_has:
    applyTo:
      "Copilot on GitHub knows a rule file by its ending. Rename this one {}.instructions.md."

cursor-rules:
  kind: "rules"
  host: "cursor"
  product: "Cursor"
  if_unloaded: "Cursor loads a rule only from an .mdc file in .cursor/rules. Rename this one."
  folders: .cursor/rules
  keys: description globs alwaysApply
  mistaken: {paths: globs, applyTo: globs}
  flags: alwaysApply
  loose_keys: description globs
opencode-command:
  kind: "command"
  host: "opencode"
  product: "OpenCode"
  folders: .opencode/command .opencode/commands
  keys: description agent model subtask
gemini-memory:
  kind: "memory"
  host: "gemini"
  names: GEMINI.md
  has_imports: true
gemini-command:
  kind: "command"
  host: "gemini"
  folders: .gemini/commands
  is_toml: true
  required:
    prompt: "is missing, and Gemini CLI skips a command without it. Add it."
codex-command:
  kind: "command"
  host: "codex"
  folders: .codex/prompts
