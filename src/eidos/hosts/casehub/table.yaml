# The fields that CaseHub has too. Its key is the field's name in camelCase, or as in `renamed`.
agent: >-
  id tenant name description slot version provider model_family model_version weights_fingerprint
  jurisdiction data_handling_policy briefing domain_vocabulary slot_vocabulary
  disposition_vocabulary axis_vocabularies capabilities disposition goals constraints
disposition: rule_following risk_appetite autonomy conflict_mode social_orientation can_delegate
lists:
  capabilities: >-
    name description quality_hint cost_hint input_types output_types tags epistemic_domains
    excluded_domains vocabulary latency_hint_ms
  goals: name description priority visibility
  constraints: name description severity visibility
renamed:
  id: "agentId"
  tenant: "tenancyId"
  social_orientation: "socialOrient"
  can_delegate: "delegation"
  vocabulary: "capabilityVocabulary"
  latency_hint_ms: "latencyHintP50Ms"
