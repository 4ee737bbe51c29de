# What a model judge is asked, by dimension. A good text passes each question with a yes.

second_person:
  - key: speaks_to_agent
    text: Does the text speak to the agent, as you or by orders?
    grave: true
  - key: one_voice
    text: Is it free of sentences that call the agent it, I or a name?
    grave: true

conciseness:
  - key: no_repetition
    text: Does the text say each thing only once?
    grave: true
  - key: no_filler
    text: Is it free of sentences that tell the agent nothing?
    grave: true
  - key: no_wordiness
    text: Is it free of long phrases where a short one would do?

factual_fidelity:
  - key: nothing_lost
    text: Does the text state every one of the facts?
    grave: true
  - key: nothing_invented
    text: Does all that it says follow from the facts?
    grave: true
  - key: nothing_changed
    text: Are all rules, negations and numbers as in the facts?
    grave: true

tone:
  - key: direct
    text: Is the text plain and direct, as instructions should be?
  - key: no_hype
    text: Is it free of flattery, hype, threats and small talk?
  - key: even
    text: Does it keep one register throughout?

completeness:
  - key: every_skill
    text: Does the card have a skill for each capability?
    grave: true
  - key: described
    text: Does each skill's description say more than its name?
    grave: true

proximity:
  - key: same_role
    text: Does the text give the agent the same role as the original?
  - key: same_tasks
    text: Does it have every task that the original has?
  - key: same_rules
    text: Does it have every rule and limit that the original has?
  - key: same_manner
    text: Does it ask for the same manner of working as the original?
  - key: no_conflict
    text: Is it free of anything that goes against the original?
