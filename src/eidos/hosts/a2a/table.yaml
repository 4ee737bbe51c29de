name: "a2a"
product: "A card"
suffixes: .json .jsonc
folders: .well-known/agents .well-known
file_names: ["*agent-card.json", "*agent_card.json"]
path: ".well-known/agents/{}.json"
stores_id: false
needs_folder: false
shows_name: true
has_allow_list: false

# The keys of a card, in any version of the protocol.
required: >-
  name description version supportedInterfaces capabilities defaultInputModes defaultOutputModes
  skills
optional: >-
  provider documentationUrl iconUrl securitySchemes signatures securityRequirements url
  protocolVersion preferredTransport security additionalInterfaces
  supportsAuthenticatedExtendedCard authentication
# Those of its parts that an SDK may have dumped in snake_case.
inner: >-
  inputModes outputModes pushNotifications stateTransitionHistory extendedAgentCard protocolBinding
# No other format has these, so a file with one is a card.
own_keys: >-
  supportedInterfaces protocolVersion preferredTransport defaultInputModes defaultOutputModes
# A capability's fields, and a skill's keys for them.
skill:
  name: "id"
  title: "name"
  description: "description"
  tags: "tags"
  examples: "examples"
  input_types: "inputModes"
  output_types: "outputModes"
# A security scheme's `type` before 1.0, and its key since.
schemes:
  apikey: "apiKeySecurityScheme"
  http: "httpAuthSecurityScheme"
  oauth2: "oauth2SecurityScheme"
  openidconnect: "openIdConnectSecurityScheme"
  mutualtls: "mtlsSecurityScheme"
