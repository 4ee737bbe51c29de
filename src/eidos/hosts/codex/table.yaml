# What Codex takes in an agent's file. Any other key, or a bad value, drops the agent.
name: "codex"
product: "Codex"
observed: "Codex 0.177.3"
suffixes: .toml
folders: .codex/agents
path: ".codex/agents/{}.toml"

keys:
  is_closed: true
  if_wrong: "Codex skips this agent"
  if_unknown: ", so it skips this agent"
  removal: "Remove it."
  schemas:
    be true or false, or a table: {type: union, choices: [{type: bool, strict: true}, {type: dict}]}
  kinds:
    be true or false, or a table: features.*
    be text: >-
      name description developer_instructions instructions model review_model model_provider
      model_reasoning_effort plan_mode_reasoning_effort service_tier profile default_permissions
      compact_prompt model_instructions_file model_catalog_json experimental_compact_prompt_file
      oss_provider openai_base_url chatgpt_base_url log_dir
    be a whole number: >-
      model_context_window model_auto_compact_token_limit project_doc_max_bytes
      tool_output_token_limit background_terminal_max_timeout
    be true or false: >-
      allow_login_shell hide_agent_reasoning show_raw_agent_reasoning include_apps_instructions
      include_collaboration_mode_instructions include_environment_context
      include_permissions_instructions suppress_unstable_features_warning
      check_for_update_on_startup disable_paste_burst
    be a list: nickname_candidates notify project_doc_fallback_filenames project_root_markers
    be a table: >-
      features skills tools mcp_servers agents apps hooks memories permissions plugins
      sandbox_workspace_write shell_environment_policy model_providers profiles projects
      auto_review tool_suggest marketplaces history analytics feedback otel notice tui windows
  unchecked: >-
    allow_symlinked_codex_home apps_mcp_product_sku audio browser_use cli_auth_credentials_store
    computer_use desktop experimental_realtime_start_instructions
    experimental_realtime_webrtc_call_base_url experimental_realtime_ws_backend_prompt
    experimental_realtime_ws_base_url experimental_realtime_ws_model
    experimental_realtime_ws_startup_context experimental_thread_store
    experimental_thread_store_endpoint experimental_use_unified_exec_tool
    forced_chatgpt_workspace_id forced_login_method ghost_snapshot goals js_repl_node_module_dirs
    js_repl_node_path mcp_enterprise_managed_auth mcp_oauth_callback_port mcp_oauth_callback_url
    mcp_oauth_credentials_store mcp_optional_startup_grace_ms
    model_post_turn_compact_threshold_percent orchestrator realtime responses_api_metadata
    rollout_trace sqlite_home thread_unload_delay_secs
  choices:
    sandbox_mode: read-only workspace-write danger-full-access
    web_search: disabled cached indexed live
    approval_policy: untrusted on-failure on-request never
    approvals_reviewer: user auto_review guardian_subagent
    model_reasoning_summary: auto concise detailed none
    model_verbosity: low medium high
    model_auto_compact_token_limit_scope: total body_after_prefix
    personality: none friendly pragmatic
    file_opener: vscode vscode-insiders windsurf cursor none
  mistaken:
    developer_instructions: prompt system_prompt
# The values that would limit a session, and that an agent's file cannot set.
unenforced:
  sandbox_mode: "read-only"
  web_search: "disabled"
  default_permissions: ":read-only"
if_unenforced: "is unenforced: Codex runs an agent with its parent's rights. Set it for the whole
  session, in config.toml. An agent's file can only take the shell away, with
  `features.shell_tool = false`."
nickname: ' *[A-Za-z0-9_-][A-Za-z0-9 _-]*'

tool_keys: sandbox_mode features web_search
has_allow_list: false
bundles: [[edit, write], [read, search, shell]]
# It has every ability but a separate web fetch, and no names for them.
abilities:
  read: read
  search: search
  edit: edit
  write: write
  shell: shell
  web-search: web-search
  delegate: delegate
  todo: todo
rule_tools:
  Bash: shell
  apply_patch: edit write

agents: &agents default explorer worker
built_in: *agents
# Only the form of a name is judged, since any provider may serve Codex's models.
bad_models:
  '(?i)sonnet|opus|haiku|fable|inherit|.* .*':
    "which is no model's id. Write one, or remove the key for the parent's model."

files:
  '\.codex/config\.toml':
    servers: mcp_servers.*
    commands: notify
    prompt: "developer_instructions"
    keys:
      if_wrong: "Codex does not start"
      choices:
        sandbox_mode: read-only workspace-write danger-full-access
        web_search: disabled cached indexed live
  '\.codex/hooks\.json':
    is_strict: true
  '\.codex/environments/[^/]+\.toml':
    commands: setup.script
  '\.codex/rules/[^/]+\.rules': {}
events: >-
  PreToolUse PostToolUse PermissionRequest UserPromptSubmit Stop SessionStart SessionEnd
  SubagentStart SubagentStop PreCompact PostCompact Interrupt
blocking_events: PreToolUse PermissionRequest
nests_hooks: true
defaults: {shell: limited, edit: limited, write: limited}  # By its sandbox.
modes:
  - {at: sandbox_mode, is: danger-full-access, gives: {"*": allow}}
  - {at: sandbox_mode, is: read-only, gives: {edit: ask, write: ask}}
  - {at: web_search, is: disabled, gives: {web-search: deny}}
if_cut: "Codex drops this file from here on: it has one budget for the instruction files from the
  root to this folder. Shorten them, or raise project_doc_max_bytes in .codex/config.toml."
loads:
  - {names: [AGENTS.override.md, AGENTS.md], setting: project_doc_fallback_filenames, first: true,
     nested: true, budget: [project_doc_max_bytes, 32768]}
  - {names: [".agents/skills/*/SKILL.md", ".codex/skills/*/SKILL.md"], when: request}
guard:
  names_agent: true
  hook: {file: .codex/hooks.json, keys: [hooks, PreToolUse],
         item: {hooks: [{type: command, command: COMMAND}]}}
  denial: {file: .codex/rules/eidos.rules,
           shell: "prefix_rule(pattern={list}, decision=\"forbidden\")\n"}
  advice: "Codex skips the hook until each user trusts the project, and then the hook under /hooks."
