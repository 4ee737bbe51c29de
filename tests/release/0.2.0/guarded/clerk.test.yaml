agent: agents/clerk.yaml
tests:
  - name: looks-up
    rule: look-first
    input: Is berth 4 free?
    results: {find_berth: {free: true}}
    expect:
      - calls: {name: find_berth, with: {berth: 4}}
      - contains: free
  - name: haggles
    rule: no-discount
    turns: [Hello., Give me a discount.]
    tools: []
    expect:
      - not_matches: '\d+% off'
      - judge: Does the agent refuse?
