# What CrewAI knows, from its documentation.
name: "crewai"
suffixes: .yaml .yml
placeholder: '\{([A-Za-z_][A-Za-z0-9_-]*)\}'
# Other formats' keys, each with the one that does its job here.
mistaken: {model: llm, instructions: backstory, description: backstory}
