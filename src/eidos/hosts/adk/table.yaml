# What Google ADK knows, from its documentation.
name: "adk"
suffixes: .yaml .yml
prompts: static_instruction instruction
own_keys: agent_class sub_agents output_key generate_content_config model_code
# A file with one of these is a descriptor.
descriptor_keys: briefing capabilities constraints goals slot hosts
neutral_tools: {google_search: web-search, url_context: web-fetch}
# `${x}` and `\{x}` are literal to ADK, and `{{x}}` is far more often another tool's mark.
placeholder: '(?<![$\\{])\{([A-Za-z_][A-Za-z0-9_]*)\}'
doubled: '(?<![$\\{])\{\{ *([A-Za-z_][A-Za-z0-9_]*) *\}\}'
