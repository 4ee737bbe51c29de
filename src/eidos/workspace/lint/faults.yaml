# What `eidos rule` says of the faults that are found as files are read. Each is a warning unless
# it says otherwise.
bad-host-name:
  severity: error
  explanation: |
    The host does not accept the agent's name, or the name of its file.

    Each host allows its own set of characters, and skips an agent that uses another.
  bad:
    .gemini/agents/scout.md: |
      ---
      name: Code Scout
      description: Finds definitions.
      ---
      Find the definition.
  good:
    .gemini/agents/scout.md: |
      ---
      name: scout
      description: Finds definitions.
      ---
      Find the definition.
bad-host-value:
  explanation: |
    A key has a value that its host does not accept.

    The host ignores the key or skips the agent. The message says which, where that is known.
  bad:
    .claude/agents/scout.md: |
      ---
      name: scout
      description: Finds definitions.
      effort: extreme
      ---
      Find the definition.
  good:
    .claude/agents/scout.md: |
      ---
      name: scout
      description: Finds definitions.
      effort: high
      ---
      Find the definition.
bad-include:
  explanation: An included file is missing, or the includes make a cycle.
  severity: error
binary-file:
  explanation: The file is not text.
  severity: error
blank:
  explanation: A text is empty or only white space.
  severity: error
blank-tools:
  explanation: |
    `tools` has no value.

    That could mean no tools or all of them, and hosts differ. Eidos reads it as none.
  bad:
    .claude/agents/scout.md: |
      ---
      name: scout
      description: Finds definitions.
      tools:
      ---
      Find the definition.
  good:
    .claude/agents/scout.md: |
      ---
      name: scout
      description: Finds definitions.
      tools: []
      ---
      Find the definition.
body-over-limit:
  explanation: |
    The prompt is longer than its host accepts.

    Copilot takes at most 30,000 characters. Move reference text to a file that the agent reads.
byte-order-mark:
  explanation: |
    The file starts with a byte-order mark.

    Claude Code looks for `---` at the very start, and can miss the agent. Editors hide the mark.
  bad:
    .claude/agents/scout.md: "\uFEFF---\nname: scout\ndescription: Finds definitions.\n---\nFind the definition.\n"
  good:
    .claude/agents/scout.md: |
      ---
      name: scout
      description: Finds definitions.
      ---
      Find the definition.
cut-by-comment:
  explanation: A `#` inside unquoted text starts a comment in YAML.
duplicate-key:
  explanation: A mapping has the same key twice.
  severity: error
duplicate-name:
  explanation: Two items of one list have the same name.
  severity: error
empty-file:
  explanation: The file holds nothing.
  severity: error
encoding:
  explanation: The file is not Unicode, and its encoding was guessed.
guessed-format:
  explanation: The file fits several formats, and one was guessed.
hidden-character:
  explanation: The text holds a character that a reader cannot see.
  severity: error
invalid-value:
  explanation: A value is not one that the field allows.
  severity: error
loose-front-matter:
  explanation: The front matter is not valid YAML as written.
missing-field:
  explanation: A required field is absent.
  severity: error
missing-host-key:
  severity: error
  explanation: |
    The file lacks a key that its host requires.

    Most hosts skip such a file without a word, so the agent never runs.
  bad:
    .claude/agents/scout.md: |
      ---
      name: scout
      ---
      Find the definition.
  good:
    .claude/agents/scout.md: |
      ---
      name: scout
      description: Finds definitions.
      ---
      Find the definition.
newer-schema:
  explanation: The file was written for a later release of Eidos.
  severity: error
no-agents:
  explanation: No agent was found where one was expected.
  severity: error
not-carried:
  explanation: Part of the file has no place in a descriptor.
not-english:
  explanation: The prompt is not in English, so `coverage` and `test` did not read its rules.
not-imported:
  explanation: A host's file and its descriptor differ, and neither was changed.
  severity: error
out-of-range:
  explanation: A number is outside its range, or not finite.
  severity: error
outside-project:
  explanation: |
    A path that a file names, or a link, leads out of the project.

    In a cloned repository, such a path could put a file of yours into a prompt, or have one
    overwritten, so it is not opened. With `--no-confine` it is, and this is a warning. A file
    outside that is hidden, or whose real name has no fitting suffix, is refused even then.
  bad:
    scout.yaml: |
      name: scout
      include: ../notes.txt
    ../notes.txt: |
      Be brief.
  good:
    scout.yaml: |
      name: scout
      include: notes.txt
    notes.txt: |
      Be brief.
  severity: error
snake-case-key:
  explanation: |
    A key of an A2A card is in snake_case.

    The protocol's JSON is in camelCase. A Python SDK's object was probably dumped without its
    aliases, and other clients may miss the key.
  bad:
    agent-card.json: |
      {"name": "Scout", "description": "Finds definitions.", "version": "1.0.0",
       "url": "https://scout.example/a2a", "capabilities": {"streaming": false},
       "default_input_modes": ["text/plain"], "defaultOutputModes": ["text/plain"],
       "skills": [{"id": "find", "name": "Find", "description": "Finds one.", "tags": ["code"]}]}
  good:
    agent-card.json: |
      {"name": "Scout", "description": "Finds definitions.", "version": "1.0.0",
       "url": "https://scout.example/a2a", "capabilities": {"streaming": false},
       "defaultInputModes": ["text/plain"], "defaultOutputModes": ["text/plain"],
       "skills": [{"id": "find", "name": "Find", "description": "Finds one.", "tags": ["code"]}]}
syntax:
  explanation: The file does not parse.
  severity: error
template-variable:
  severity: error
  explanation: |
    The host takes part of the prompt for a variable, and has no value for it.

    The file loads, and the agent fails when it is called.
  bad:
    .gemini/agents/scout.md: |
      ---
      name: scout
      description: Finds definitions.
      ---
      Search below ${HOME}.
  good:
    .gemini/agents/scout.md: |
      ---
      name: scout
      description: Finds definitions.
      ---
      Search below $HOME.
too-deep:
  explanation: Values are nested more than 50 levels deep.
  severity: error
too-large:
  explanation: The file is over 16 MiB, or its aliases expand past the limit.
  severity: error
too-long:
  explanation: A text or a list is over its limit.
  severity: error
unknown-key:
  explanation: The format has no such key; it may be misspelt.
  severity: error
unread-keys:
  severity: error
  explanation: |
    Keys that look like an agent's stand where nothing reads them.

    Whatever they were meant to set or restrict has no effect.
  bad:
    .claude/agents/scout.md: |
      name: scout
      description: Finds definitions.
      ---
      Find the definition.
  good:
    .claude/agents/scout.md: |
      ---
      name: scout
      description: Finds definitions.
      ---
      Find the definition.
unreadable:
  explanation: The file is missing, or cannot be opened.
  severity: error
untended-host:
  explanation: A host has built files, and the settings leave it out.
unused-ignore:
  explanation: |
    An `eidos: ignore` comment silences nothing.

    Either the fault was mended, or the comment misses it, and then it may hide a later one.
  bad:
    scout.yaml: |
      name: scout
      endpoint: https://scout.example  # eidos: ignore bad-endpoint
  good:
    scout.yaml: |
      name: scout
      endpoint: https://scout.example
wrong-type:
  explanation: A value is of the wrong kind, such as a list in place of text.
  severity: error
