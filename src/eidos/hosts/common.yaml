# The keys and words that belong to no single host.

# In a header that is not valid YAML, a line that starts with one of these is never taken for
# part of the value above it: losing one would change what the agent may do.
header_keys: >-
  name description model tools allowedtools disallowedtools hooks permission permissions
  permissionmode mcpservers memory agents maxturns
# Those of a web page, an issue template, a workflow or a rule.
document_keys: >-
  title layout about date permalink applyTo globs slug on engine safe-outputs sidebar_position
  alwaysApply
# The keys that can withhold something from an agent, and the values that do.
limiting_keys: tools disallowedTools permission permissions permissionMode
limiting_words: deny ask false plan
