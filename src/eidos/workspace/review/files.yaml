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
action: '[\w.-]+/(?i:eidos)@'
event: '\bpull_request\w*'
# What a workflow may change freely: an action's version number, a name, and a condition that always holds.
harmless: '(?m)(?<=\w@)v[\d.]+(?![\w./-])|(?<= )(?:if: always\(\)|name: [^{}\n|>][^{}\n]*)$'
