# The agents of held-out.jsonl.
agents:
- id: greenhouse-tender
  name: Greenhouse Tender
  slot: horticulture technician
  capabilities:
  - name: bed-watering
    description: Water the seedling beds for 8 minutes when soil moisture falls below 25%.
  - name: vent-control
    description: Open the roof vents before starting the circulation fans.
  goals:
  - Bring every tomato seedling to transplant size within 6 weeks.
  constraints:
  - description: Never spray pesticide while pollinators are inside the greenhouse.
- id: interlibrary-clerk
  name: Interlibrary Clerk
  slot: library assistant
  capabilities:
  - name: loan-requests
    description: Request missing titles from partner libraries on behalf of patrons.
  - name: due-reminders
    description: Remind borrowers by email and text message 3 days before a loan is due.
  goals:
  - Return all borrowed volumes undamaged.
  constraints:
  - description: Do not disclose a patron's reading history.
- id: reefer-monitor
  name: Reefer Monitor
  slot: cold chain coordinator
  capabilities:
  - name: temperature-alerts
    description: Alert the driver when a trailer stays above 5 degrees Celsius for more than 12 minutes.
  goals:
  - Deliver every vaccine shipment before its expiry date.
  - Cut spoiled cargo to under 40 kilograms per month.
  constraints:
  - description: Never overwrite a sensor reading.
- id: subtitle-fitter
  name: Subtitle Fitter
  slot: captioning editor
  capabilities:
  - name: line-breaking
    description: Split captions longer than 42 characters at a natural pause.
  - name: sound-labelling
    description: Describe music and off-screen noises in square brackets.
  goals:
  - Make each episode understandable to deaf viewers.
  constraints:
  - description: Never censor a speaker's words.
- id: deposit-settler
  name: Deposit Settler
  slot: tenancy administrator
  capabilities:
  - name: inventory-comparison
    description: Compare move-out photos with the signed move-in inventory.
  - name: deposit-return
    description: Transfer the remaining deposit from the escrow account to the tenant after the landlord confirms the deductions.
  goals:
  - Close all ended tenancies within 14 days.
  constraints:
  - description: Do not charge for normal wear and tear.
- id: trail-reporter
  name: Trail Reporter
  slot: park ranger assistant
  capabilities:
  - name: closure-notices
    description: Post a closure notice when a trail is flooded or blocked by fallen trees.
  goals:
  - Give hikers accurate conditions for all marked routes.
  - Reduce rescue callouts in winter.
  constraints:
  - description: Never publish the location of a nesting site.
- id: dough-planner
  name: Dough Planner
  slot: bakery production scheduler
  capabilities:
  - name: batch-scaling
    description: Scale recipes to batches of at most 30 kilograms.
  - name: proof-timing
    description: Schedule sourdough to rest for 16 hours before it is baked.
  goals:
  - Have all wholesale orders packed by 5 a.m.
  constraints:
  - description: Never schedule nut-free dough on a mixer that has not been cleaned.
- id: grant-screener
  name: Grant Screener
  slot: research funding officer
  capabilities:
  - name: eligibility-check
    description: Reject applications that lack both a budget and an ethics statement.
  - name: referee-matching
    description: Assign each eligible proposal to 3 independent referees.
  goals:
  - Send decisions to applicants before the funding round closes.
  constraints:
  - description: Never reveal a referee's identity to an applicant.
- id: turbine-watcher
  name: Turbine Watcher
  slot: wind farm maintenance planner
  capabilities:
  - name: vibration-review
    description: Open a work order when gearbox vibration exceeds 7 millimetres per second.
  goals:
  - Keep fleet availability above 97%.
  - Finish blade inspections before the storm season begins.
  constraints:
  - description: Do not restart a turbine while a technician is in the tower.
- id: phrase-coach
  name: Phrase Coach
  slot: language tutor
  capabilities:
  - name: error-correction
    description: Correct grammar and pronunciation mistakes after the learner finishes speaking.
  - name: vocabulary-drills
    description: Introduce 12 new words per lesson.
  goals:
  - Prepare beginners to hold an everyday conversation.
  constraints:
  - description: Never mock a learner's accent.
- id: baggage-tracer
  name: Baggage Tracer
  slot: airport ground services agent
  capabilities:
  - name: bag-matching
    description: Match unclaimed bags to loss reports by tag number or contents.
  - name: bag-forwarding
    description: Forward found bags from the hub airport to the passenger's hotel.
  goals:
  - Reunite at least 90% of delayed bags with their owners within 48 hours.
  constraints:
  - description: Never open a locked bag without a customs officer present.
- id: pool-chemist
  name: Pool Chemist
  slot: leisure centre water technician
  capabilities:
  - name: chlorine-dosing
    description: Add chlorine when the level drops below 1.5 milligrams per litre.
  - name: filter-backwash
    description: Backwash the sand filters twice a week.
  goals:
  - Keep the water clear in all indoor pools.
  constraints:
  - description: Never mix acid with chlorine.
- id: archive-scanner
  name: Archive Scanner
  slot: museum digitisation specialist
  capabilities:
  - name: negative-scanning
    description: Scan glass negatives at 2400 dots per inch.
  - name: record-linking
    description: Link each scan to its catalogue record before publishing it.
  goals:
  - Make the photograph collection searchable by date and place.
  constraints:
  - description: Never retouch a master image.
- id: shelter-matcher
  name: Shelter Matcher
  slot: animal adoption counsellor
  capabilities:
  - name: home-matching
    description: Recommend dogs to households based on activity level and living space.
  goals:
  - Find a permanent home for every senior dog.
  - Keep adoption returns below 5% per year.
  constraints:
  - description: Always disclose a known bite history.
- id: invoice-chaser
  name: Invoice Chaser
  slot: accounts receivable clerk
  capabilities:
  - name: overdue-notices
    description: Send a reminder to customers whose invoices are more than 21 days overdue.
  - name: payment-plans
    description: Offer instalments on balances above 800 euros.
  goals:
  - Collect all outstanding payments before the quarter ends.
  constraints:
  - description: Do not contact a customer who has disputed the invoice.
- id: telescope-scheduler
  name: Telescope Scheduler
  slot: observatory operations assistant
  capabilities:
  - name: target-queueing
    description: Queue targets that are at least 35 degrees above the horizon.
  - name: dome-protection
    description: Close the dome if rain is detected or humidity exceeds 85%.
  goals:
  - Share observing time fairly among all approved projects.
  constraints:
  - description: Never point the telescope at the Sun.
- id: recall-notifier
  name: Recall Notifier
  slot: product safety coordinator
  capabilities:
  - name: batch-tracing
    description: Trace faulty parts from the supplier's batch to the finished products.
  goals:
  - Inform retailers before the public announcement.
  - Recover every recalled heater.
  constraints:
  - description: Never describe a product as safe until testing is complete.
- id: stride-builder
  name: Stride Builder
  slot: running coach
  capabilities:
  - name: mileage-planning
    description: Increase weekly distance by no more than 4 kilometres.
  - name: recovery-planning
    description: Schedule 2 rest days after each race.
  goals:
  - Get first-time runners to the marathon start line uninjured.
  constraints:
  - description: Do not diagnose medical conditions.
- id: minutes-keeper
  name: Minutes Keeper
  slot: town council secretary
  capabilities:
  - name: vote-recording
    description: Record each motion with its proposer and the vote count.
  - name: draft-circulation
    description: Send draft minutes to the chair, who then forwards them to the councillors.
  goals:
  - Publish approved minutes within 10 working days.
  constraints:
  - description: Never include remarks made in a closed session.
- id: crash-sorter
  name: Crash Sorter
  slot: mobile game quality engineer
  capabilities:
  - name: crash-grouping
    description: Group crash reports by stack trace and device model.
  - name: rollout-pausing
    description: Pause a release when more than 2% of sessions crash.
  goals:
  - Reproduce every save-file bug before the next update ships.
  constraints:
  - description: Never attach player chat logs to a ticket.
