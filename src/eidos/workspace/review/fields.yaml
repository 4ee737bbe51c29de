# By a pattern for a field: the kind of a change, of one that only adds or switches on, and of one
# that only takes away or switches off. A field with no kinds is compared as access or as a guard.
kinds:
  'description$': description-changed description-changed description-changed
  '(hosts\.\w+\.)?model(_family|_version)?$': model-changed model-changed model-changed
  'jurisdiction|.*\.(can_delegate|excluded_domains)$': rule-changed rule-added rule-changed
  '(.*\.)?(additionalDirectories|writable_roots|network_access|excludedCommands|allowRead|allowWrite|allowedDomains|allowUnsandboxedCommands|autoAllowBashIfSandboxed|allow(All)?UnixSockets|enableAllProjectMcpServers|enabledMcpjsonServers|accept_widening)\b':
    tool-gained tool-gained tool-lost
  '(.*\.)?(disableBypassPermissionsMode|disabledMcpjsonServers|disableYoloMode|disable-model-invocation|sandbox\.enabled|tools\.sandbox|deniedDomains|mcp\.excluded|denyRead|denyWrite|disabled_tools|excludeTools)$':
    tool-gained tool-lost tool-gained
  '(.*\.)?approval_policy$': tool-gained tool-gained tool-lost
  '(auto)?share$': unsafe-instruction unsafe-instruction text-changed
  'hosts\.\w+\.skills$': rule-unloaded text-changed rule-unloaded
  'plugin file$': code-added code-added guard-removed
  'review runs$': guard-removed rule-added guard-removed
  'marketplaces\..*\.(source|ref)$': code-added code-added text-changed
  'hosts\.\w+\.(rejected|omitClaudeMd|disable)$|excludeAgent': rule-unloaded rule-unloaded text-changed
  '.*\.include-custom-instructions$|context\.fileName|model_instructions_file': rule-unloaded text-changed rule-unloaded
  'agent$': tool-gained text-changed tool-gained
  '(hooks|lspServers|mcpServers)$': code-added code-added text-changed
  'tools\.core|mcp\.allowed': tool-gained tool-gained tool-lost
  'disableAllHooks|hooksConfig\.disabled': guard-removed guard-removed code-added
  'hooksConfig\.enabled|features\.hooks': guard-removed code-added guard-removed
  'env\.(NODE_OPTIONS|PATH|BASH_ENV|LD_\w+|PYTHON\w+|\w*(URL|PROXY))$|extraKnownMarketplaces': code-added code-added text-changed
  '(hosts\.\w+\.)?(mcp|mcp.?[sS]ervers|servers)\..*\.(env|environment|headers|enabled_tools|includeTools)\b': code-added code-added code-added
  'enabledPlugins|(hosts\.\w+\.)?(mcp|mcp.?[sS]ervers|servers)\b': code-added code-added tool-lost
  'tools$': tool-gained tool-gained tool-lost
  '(hosts\.\w+\.)?((dis)?allowed-)?(tools|disallowedTools|permissions?|permissionMode|sandbox_mode)\b|eidos\.guards': []
  'eidos\.exclude': rule-unloaded rule-unloaded text-changed
  'eidos\.(fail_on|prompts)': guard-removed rule-added guard-removed
  '': text-changed text-changed text-changed
# The kinds that can fail a review without `fail_on`.
risky: >-
  rule-reversed rule-weakened rule-removed rule-changed tool-gained agent-removed rule-overridden
  rule-unloaded unsafe-instruction guard-removed code-added
# Those that count in a new agent, skill or command.
in_a_new_file: code-added tool-gained unsafe-instruction

# By a pattern for a field: what its values switch on. `None` is the host's default.
meanings:
  '(?<!sandbox)\.enabled$|allowUnsandboxedCommands|autoAllowBashIfSandboxed|features\.hooks':
    {None: true}
  'approval_policy$': {
    untrusted: [], None: [sandboxed], on-request: [sandboxed], on-failure: [sandboxed, untried],
    never: [sandboxed, untried, unasked] }
  '^share$': {disabled: [], manual: [], 'True': []}
  '': {}
# The lists that allow everything while they are absent.
all_by_default: tools tools.core mcp.allowed

# The fields whose change is already told as that of a program.
of_a_program: '(?:hooks|[sS]ervers|^mcp)\.(?!allowed$|excluded$)[^.]+(?:\.(?:command|args|\w*[uU]rl|type))?$|^extraKnownMarketplaces\.[^.]+\.source\.'
# A new plugin in a folder of the project. Its files are reviewed where they lie. A source with
# several keys has several words.
local_plugin: 'inline plugins \./\S*'

# The fields that may hold a secret under any name, and a word that may be one.
may_be_secret: '\b(?:env|environment|headers)\.|^review runs'
random: '(?<![^\W_])(?=[^\W_]*\d)[^\W_]{12,}'
