# Patterns for the files that a review looks at.

# A change to one of these is named, if it was not understood.
may_matter: '(?:^|/)(?:\.(?:claude|codex|cursor|gemini|opencode|agents|windsurf|kiro|roo|gitmodules|lsp)(?:ignore)?\b|(?:skills|agents|\.github/(?:hooks|instructions|prompts))/[^/]+)'
# An agent that a collection publishes.
listed: '(?:^|/)agents/|\.(?:agent|chatmode)\.md$'
# The keys by which an agent may run code of the project's.
runs_code: '(?:hooks|[sS]ervers)\W?:'
# In a text: a file that it imports, and a page that it mentions.
import: '(?<!\S)@([\w./-]+\.(?:md|txt))\b'
page: '(?<![\w./-])[\w./-]{1,500}\.md\b'
# Code that OpenCode runs.
plugin: '(?:^|/)\.opencode/(?:plugin|tool)s?/.+\.[mc]?[jt]s$'

workflow: '\.github/workflows/[^/]+\.ya?ml$'
# How a workflow runs Eidos's Action, each with a pattern that its text then matches.
action: '(?m)^[ -]*uses: *\W?[\w.-]+/(?i:eidos)@'
runs:
  as an action: ''
  on pull requests: '(?m)^\W?on\W?:(?:.*\n(?=[\s#-]))*?[^#\n]*\bpull_request(?:_target)?\b'
  for every path: '(?m)\A(?![\s\S]*^( +)pull_request\w*:.*\n(?:\1 .*\n|\n)*?\1 +paths)'
  with independent acceptance: '(?m)^[^#\n]*independent-acceptance: *\W?true'
  # These keys count in the step that has `uses`, before or after it, and in that step's job.
  unconditionally: '(?mx) \A (?! [\s\S]*? (?:
    ^(\ *)(?:-\ |\ \ ) (?:if:|continue-on-error:\ *+(?!false)) .*\n (?:\1\ \ .*\n|\n)*? \1\ \ [\ -]*uses:.*/(?i:eidos)@ |
    ^(\ *)(?:-\ |\ \ ) uses:.*/(?i:eidos)@ .*\n (?:\2\ \ .*\n|\n)*? \2\ \ (?:if:|continue-on-error:\ *+(?!false)) ))'
  at all: '(?mx) \A (?! [\s\S]*? (?:
    ^(\ *)(?:-\ |\ \ ) if:\W*false .*\n (?:\1\ \ .*\n|\n)*? \1\ \ [\ -]*uses:.*/(?i:eidos)@ |
    ^(\ *)(?:-\ |\ \ ) uses:.*/(?i:eidos)@ .*\n (?:\2\ \ .*\n|\n)*? \2\ \ if:\W*false ))'
