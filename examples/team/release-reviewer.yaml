name: Release reviewer
description: Reviews a code change for defects and release risk before it ships.
version: 1.2.0
slot: reviewer
slot_vocabulary: urn:eidos:vocab:slot
capabilities:
  - name: code-review
    vocabulary: urn:eidos:vocab:capability
    description: Find defects in a diff and rank them by risk.
    input_types: [diff]
    tags: [review, release]
    examples: [Is this pull request safe to merge?]
    epistemic_domains: {python: 0.95, rust: 0.2}
    excluded_domains: [cobol]
goals:
  - Keep regressions out of releases.
constraints:
  - {name: no-deploys, description: Never deploy., visibility: public}
tools:
  allow: [read, search]
endpoint: https://agents.example/reviewer
