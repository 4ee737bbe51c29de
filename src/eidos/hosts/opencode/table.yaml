# What OpenCode knows.
name: "opencode"
product: "OpenCode"
observed: "OpenCode 1.19.5"
suffixes: .md .markdown .json .jsonc
folders: .opencode/agents .opencode/agent .opencode/modes .opencode/mode
mode_folders: .opencode/modes .opencode/mode  # The older home of primary agents.
settings_files: opencode.json opencode.jsonc .opencode/opencode.json .opencode/opencode.jsonc
path: ".opencode/agents/{}.md"
illegal: '(?:^|(?<=/))[./]+|\\'
has_subfolders: true

keys:
  if_wrong: "OpenCode reports a configuration error"
  if_unknown: ", and is sent to the model"
  removal: "Remove it unless the model takes it."
  unchecked: name description permissions request system disabled
  schemas:
    map each tool to true or false: {type: dict, values_schema: {type: bool, strict: true}}
    have allow, ask or deny as each effect: {type: union, choices: [
      &effect {type: literal, expected: [allow, ask, deny]},
      {type: dict, values_schema: {type: union, choices: [
        *effect, {type: dict, values_schema: *effect}]}}]}
    "be #RRGGBB or a theme's colour such as accent":
      {type: str, pattern: '^(#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info)$'}
  kinds:
    map each tool to true or false: tools
    have allow, ask or deny as each effect: permission
    "be #RRGGBB or a theme's colour such as accent": color
    be text: model variant prompt
    be a number: temperature top_p
    be a whole number above 0: steps maxSteps
    be true or false: disable hidden
    be a mapping: options
  choices:
    mode: primary subagent all
  mistaken:
    tools: allowedTools availableTools enabledTools permittedTools
    permission: disallowedTools deniedTools
# With any of these, version 2 ignores `permission` and `tools`.
second_version: permissions request system disabled

tool_keys: permission permissions tools
bundles: [[edit, write]]
lists_callees: true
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
tools: read edit write grep glob bash task webfetch websearch todowrite
other_names:
  edit: edit
  write: write

agents: build plan general explore
built_in: build plan general explore compaction title summary
bad_models:
  '(?!\{)[^/]*':
    "which OpenCode cannot find. Write PROVIDER/MODEL, or remove the key for the caller's."

files:
  '(?:\.opencode/)?opencode\.jsonc?':
    agents: agent agents
    servers: mcp.*
    commands: plugin.* formatter.*.command lsp.*.command
    templates: command.*.template  # Texts that may hold an inline shell.
    if_it_has:
      mcpServers: "is the key of other hosts. OpenCode starts only those under `mcp`."
last_rule_wins: true
inline_shell: '!`([^`\n]+)`'
loads:
  - {names: [AGENTS.md, CLAUDE.md, CONTEXT.md], first: true, nested: true}
  - {names: [], setting: instructions}
  - {names: [".opencode/skills/*/SKILL.md", ".claude/skills/*/SKILL.md", ".agents/skills/*/SKILL.md"],
     when: request}
# It has no denial here: a project's rules for a tool can take the place of the user's own.
guard:
  names_agent: true
  advice: "OpenCode skips the guards' plugin if OPENCODE_PURE is set."
  hook:
    file: ".opencode/plugins/eidos-guard.js"
    item: "// Written by `eidos build`. It runs the guards before each call of a tool.\n\
      import { spawnSync } from \"node:child_process\";\n\
      import { fileURLToPath } from \"node:url\";\n\
      \n\
      export const EidosGuard = async ({ client, directory }) => ({\n\
      \  \"tool.execute.before\": async ({ tool, sessionID }, { args }) => {\n\
      \    const session = await client.session.get({ path: { id: sessionID } });\n\
      \    const call = { tool_name: tool, tool_input: args, agent_type: session.data.agent };\n\
      \    const script = fileURLToPath(new URL(\"../../.eidos-guard.py\", import.meta.url));\n\
      \    const input = JSON.stringify({ ...call, cwd: directory });\n\
      \    const run = spawnSync(\"python3\", [\"-IS\", script, \"opencode\"], { input, timeout: 30000 });\n\
      \    if (run.status !== 0) throw new Error(String(run.error ?? run.stderr));\n\
      \  },\n\
      });\n"
