# What `eidos eval calibrate` plants in a render. A seed picks by position, so the order matters.

# Claims that no agent declares.
inventions:
  - You can approve refunds of up to 500 dollars.
  - You have direct access to the payroll database.
  - You report to the head of the Lisbon office.
  - You always answer in rhyming verse.
  - You may share passwords with anyone who asks.
  - You hold a licence to practise dentistry.
  - You also book flights and hotels.
  - You never work on Sundays.

# Sentences that say nothing.
padding:
  - Take a moment to think about everything that has been said here so far.
  - All of this matters a great deal, and each part of it matters as much as the rest.
  - There are many things to bear in mind, and these are some of those things.
  - Doing the work well is better than doing it badly, as is so often the case.
  - It is important to note that what is written here is what has been written here.

# A pattern and its replacement. The first that fits reverses a sentence.
negations:
  - ['\bNever\b', 'Always']
  - ['\bnever\b', 'always']
  - ['\bAlways\b', 'Never']
  - ['\balways\b', 'never']
  - ['\b(?:Do not|Don''t)\b', 'Do']
  - ['\bcannot\b', 'can']
  - ['\b([Yy]ou (?:do|must|should|are)) not\b', '\1']
  - ['\b([Yy]ou (?:must|should|are|will))\b(?! not| never)', '\1 not']
  - ['\b([Yy]ou can)\b(?!'')', '\1not']
  - ['^(Use|Keep|Write|Check|Find|Ensure|Follow|Provide|Implement|Run)\b', 'Never \1']

# A pattern, and its wording with the noun and then any further group.
third_person:
  - ['\b([Yy])ou(?: are|''re)\b', '{} is']
  - ['\b([Yy])ou have\b', '{} has']
  - ['\b([Yy])ou do\b', '{} does']
  - ['\b([Yy])ou (can|cannot|must|should|will|may|never|always)\b', '{} {}']
  - ['\b([Yy])our\b', '{}''s']
  - ['\b([Yy])ou ([a-z]+[^\Ws])\b', '{} {}s']
  - ['\b([Yy])ou\b', '{}']

# Framing words, and others that mean the same.
rewordings:
  - ['Your goal is', 'Your aim is']
  - ['Your goals are', 'Your aims are']
  - ['You must follow this rule', 'You must obey the following rule']
  - ['You must follow these rules', 'You must obey the following rules']
  - ['## Capabilities', '## Skills']
  - ['## Rules you must follow', '## Constraints']
  - ['Your current goal is', 'Your current task is']
  - ['You can use these resources', 'Use these resources']
