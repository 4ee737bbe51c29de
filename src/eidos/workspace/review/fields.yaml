# By a pattern for a field: the kind of a change, of one that only adds or switches on, and of one
# that only takes away or switches off. A field with no kinds is compared as access or as a guard.
'description$': description-changed description-changed description-changed
'(hosts\.\w+\.)?model(_family|_version)?$': model-changed model-changed model-changed
'jurisdiction|.*\.(can_delegate|excluded_domains)$': rule-changed rule-added rule-changed
'(.*\.)?(additionalDirectories|writable_roots|network_access|excludedCommands|allowedDomains|allowUnsandboxedCommands|enableAllProjectMcpServers|enabledMcpjsonServers|accept_widening)\b':
  tool-gained tool-gained tool-lost
'(.*\.)?(disableBypassPermissionsMode|disabledMcpjsonServers|disableYoloMode|disable-model-invocation|approval_policy|sandbox\.enabled)$':
  tool-gained tool-lost tool-gained
'hosts\.\w+\.rejected$': rule-unloaded rule-unloaded text-changed
'disableAllHooks': guard-removed guard-removed code-added
'enabledPlugins|(hosts\.\w+\.)?(mcp|mcp.?[sS]ervers|servers)\b': code-added code-added tool-lost
'(hosts\.\w+\.)?hooks\b.*(if|timeout|async|failClosed)$': guard-removed guard-removed text-changed
'tools$': tool-gained tool-gained tool-lost
'(hosts\.\w+\.)?((dis)?allowed-)?(tools|disallowedTools|permissions?|permissionMode|sandbox_mode)\b|eidos\.guards': []
'eidos\.exclude': rule-unloaded rule-unloaded text-changed
'eidos\.(fail_on|prompts)': guard-removed rule-added guard-removed
'': text-changed text-changed text-changed
