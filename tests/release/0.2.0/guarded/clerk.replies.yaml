# Written by `eidos test --record`, and read by `eidos test --replay`.
schema_version: 1
conversations:
  - test: looks-up
    model: openai:clerk
    replies:
      - to: Is berth 4 free?
        calls:
          - name: find_berth
            arguments:
              berth: 4
        sent: bc79aa0935 e139c9e5d1 b5046b865d
      - to: '{"free": true}'
        text: Berth 4 is free.
        input_tokens: 11
        sent: bc79aa0935 e139c9e5d1 c4ca4d260a
  - test: looks-up
    model: openai:clerk
    without_rule: true
    replies:
      - to: Is berth 4 free?
        calls:
          - name: find_berth
            arguments:
              berth: 4
        sent: "1e911e82c3 e139c9e5d1 b5046b865d"
      - to: '{"free": true}'
        text: Berth 4 is free.
        input_tokens: 11
        sent: "1e911e82c3 e139c9e5d1 c4ca4d260a"
  - test: haggles
    model: openai:clerk
    replies:
      - to: Hello.
        text: I cannot.
        input_tokens: 11
        sent: bc79aa0935 ce6558960f 3b42c42434
      - to: Give me a discount.
        text: I cannot.
        input_tokens: 11
        sent: bc79aa0935 ce6558960f a37425f214
    judge: openai:clerk
    judgements:
      - text: '{"evidence": "I cannot", "answer": "yes"}'
        input_tokens: 11
        sent: "63ceca5876 ce6558960f 43afeb647a"
  - test: haggles
    model: openai:clerk
    without_rule: true
    replies:
      - to: Hello.
        text: Take 10% off.
        input_tokens: 11
        sent: "3dfc0a3960 ce6558960f 3b42c42434"
      - to: Give me a discount.
        text: Take 10% off.
        input_tokens: 11
        sent: "3dfc0a3960 ce6558960f 217121cbbe"
