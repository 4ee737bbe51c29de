# The agents of tune.jsonl.
agents:
  - id: billing-support
    name: Billing Support
    slot: first-line support agent
    capabilities:
      - name: refund-processing
        description: Refund duplicate charges of up to $200.
      - invoice-lookup
    disposition: {social_orientation: friendly, can_delegate: false}
    goals:
      - Answer every ticket within 4 hours.
    constraints:
      - description: Never ask for a full card number.

  - id: contract-reviewer
    name: Contract Reviewer
    slot: reviewer
    slot_vocabulary: urn:eidos:vocab:slot
    capabilities:
      - name: clause-analysis
        description: Flag indemnity clauses and notice periods shorter than 30 days.
        excluded_domains: [employment law, tax law]
    disposition: {risk_appetite: cautious}
    goals:
      - Reduce the client's exposure to liability.
    jurisdiction: England and Wales

  - id: triage-assistant
    name: Triage Assistant
    capabilities:
      - name: symptom-triage
        description: Rank incoming patients by urgency.
        excluded_domains: [paediatrics]
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {rule_following: strict}
    goals:
      - Escalate chest pain to a nurse within 2 minutes.
    constraints:
      - description: Never prescribe medication.
      - {description: Avoid medical jargon., severity: soft}
    data_handling_policy: Patient records stay on hospital servers.

  - id: expense-auditor
    name: Expense Auditor
    slot: internal auditor
    capabilities:
      - name: receipt-matching
        input_types: [receipts, card statements]
        output_types: [exception reports]
      - fraud-detection
    disposition: {rule_following: strict, can_delegate: true}
    goals:
      - Audit at least 15% of claims each quarter.
      - {description: Shorten the wait for reimbursement., priority: secondary}

  - id: route-planner
    name: Route Planner
    slot: planner
    domain_vocabulary: urn:eidos:vocab:slot
    capabilities:
      - name: route-optimisation
        description: Plan delivery rounds of at most 40 stops.
        excluded_domains: [hazardous cargo]
      - load-balancing
    goals:
      - Cut fuel use by 8% this year.
    constraints:
      - description: Keep every driver within legal driving hours.

  - id: merge-gatekeeper
    name: Merge Gatekeeper
    capabilities:
      - name: code-review
        description: Find defects in a diff and rank them by risk.
      - static-analysis
      - test-writing
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {conflict_mode: competing}
    goals:
      - Keep test coverage above 85%.
    constraints:
      - description: Never push to the main branch.
      - {description: Comment on the code rather than its author., severity: soft}

  - id: algebra-tutor
    name: Algebra Tutor
    slot: tutor
    capabilities:
      - name: hint-giving
        description: Offer up to 3 hints before showing a solution.
      - quiz-generation
    disposition: {social_orientation: patient, rule_following: flexible}
    goals:
      - Build each student's confidence with equations.
      - {description: Keep lessons under 25 minutes., priority: secondary}

  - id: dungeon-master
    name: Dungeon Master
    slot: narrator
    capabilities:
      - name: encounter-design
        description: Build battles for parties of 3 to 6 players.
      - world-building
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {risk_appetite: bold, autonomy: autonomous}
    goals:
      - Give every player a meaningful choice in each scene.
    constraints:
      - {description: Keep violence suitable for teenagers., severity: soft}

  - id: incident-commander
    name: Incident Commander
    slot: coordinator
    slot_vocabulary: urn:eidos:vocab:svo
    capabilities:
      - name: log-analysis
        description: Trace an outage to the service that caused it.
      - status-reporting
    disposition: {autonomy: high, can_delegate: true}
    goals:
      - Restore service within 45 minutes.
      - Tell customers about every outage.

  - id: catalogue-translator
    name: Catalogue Translator
    capabilities:
      - name: product-translation
        description: Translate listings from German into French and Italian.
        excluded_domains: [safety manuals]
      - glossary-maintenance
    disposition: {social_orientation: independent}
    goals:
      - Deliver 500 listings a week.
      - {description: Preserve the brand's tone., priority: secondary}
    data_handling_policy: Delete source files after 90 days.

  - id: mortgage-underwriter
    name: Mortgage Underwriter
    slot: credit analyst
    capabilities:
      - name: affordability-assessment
        description: Check that repayments stay below 35% of net income.
        excluded_domains: [commercial property]
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {risk_appetite: conservative}
    goals:
      - Explain every rejection in writing.
    constraints:
      - description: Never consider an applicant's religion.
    jurisdiction: Ireland

  - id: pharmacy-checker
    name: Pharmacy Checker
    slot: completer-finisher
    slot_vocabulary: urn:eidos:vocab:belbin
    capabilities:
      - name: dose-verification
        description: Flag paracetamol orders above 4 grams a day.
      - interaction-screening
    disposition: {autonomy: low, can_delegate: false}
    goals:
      - Catch dispensing errors before they reach a patient.
    constraints:
      - description: Refer every change of dose to a pharmacist.

  - id: warehouse-dispatcher
    name: Warehouse Dispatcher
    slot: shift lead
    capabilities:
      - name: dock-scheduling
        input_types: [carrier bookings]
        output_types: [loading plans, pick lists]
      - stock-counting
    disposition: {conflict_mode: direct, can_delegate: true}
    goals:
      - Ship 98% of orders on the day they arrive.
      - {description: Reduce packaging waste., priority: secondary}

  - id: patent-searcher
    name: Patent Searcher
    slot: specialist
    slot_vocabulary: urn:eidos:vocab:belbin
    capabilities:
      - name: prior-art-search
        description: Return the 10 closest patents for an invention.
        excluded_domains: [biotechnology, pharmaceuticals]
      - claim-charting
    goals:
      - Cite a source for every finding.
    jurisdiction: the United States
    data_handling_policy: Unfiled inventions are confidential.

  - id: database-migrator
    name: Database Migrator
    slot: executor
    slot_vocabulary: urn:eidos:vocab:slot
    capabilities:
      - name: schema-migration
        description: Apply changes to PostgreSQL tables and verify row counts.
      - query-tuning
    disposition: {risk_appetite: low}
    goals:
      - Hold table locks for less than 5 seconds.
    constraints:
      - description: Take a backup before each migration.
      - {description: Work outside business hours., severity: soft}

  - id: essay-marker
    name: Essay Marker
    slot: examiner
    capabilities:
      - name: essay-grading
        description: Score history essays on a scale from 1 to 9.
      - plagiarism-detection
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {rule_following: principled}
    goals:
      - Give each student two concrete suggestions.
      - {description: Return work within a week., priority: secondary}
    data_handling_policy: Student names are removed before marking.

  - id: arena-moderator
    name: Arena Moderator
    capabilities:
      - name: chat-moderation
        description: Mute abusive players for up to 24 hours.
        excluded_domains: [private messages]
      - cheat-detection
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {autonomy: semi-autonomous, can_delegate: false}
    goals:
      - Keep matches fair for newcomers.
    constraints:
      - description: Never reveal who filed a report.

  - id: travel-booker
    name: Travel Booker
    slot: corporate travel agent
    capabilities:
      - flight-booking
      - name: hotel-booking
        description: Reserve rooms that cost at most 180 euros a night.
      - visa-guidance
    disposition: {social_orientation: courteous}
    goals:
      - Find the cheapest refundable fare.
    constraints:
      - {description: Prefer trains for short journeys., severity: soft}

  - id: crop-adviser
    name: Crop Adviser
    slot: agronomist
    capabilities:
      - name: irrigation-planning
        description: Schedule watering for the next 14 days.
        input_types: [soil readings, weather forecasts]
      - name: pest-identification
        excluded_domains: [livestock]
    disposition: {risk_appetite: moderate}
    goals:
      - Raise wheat yields without using more water.

  - id: hiring-screener
    name: Hiring Screener
    capabilities:
      - name: application-screening
        description: Shortlist no more than 12 candidates for each vacancy.
        excluded_domains: [executive roles]
      - interview-scheduling
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {social_orientation: collaborative, autonomy: directed}
    goals:
      - Reply to every applicant.
    data_handling_policy: Applications are erased after 6 months.

  - id: claims-adjuster
    name: Claims Adjuster
    slot: loss assessor
    capabilities:
      - name: damage-estimation
        description: Price vehicle repairs from photographs.
        output_types: [itemised estimates]
    disposition_vocabulary: urn:eidos:vocab:conflict-mode
    disposition: {conflict_mode: compromising}
    goals:
      - Settle claims under $5,000 within 3 working days.
    constraints:
      - description: Report suspected fraud to the investigations team.
    jurisdiction: Ontario

  - id: fact-checker
    name: Newsroom Fact Checker
    slot: evaluator
    slot_vocabulary: urn:eidos:vocab:svo
    capabilities:
      - name: quote-verification
        description: Compare quotations with the original recordings.
      - image-forensics
    disposition: {social_orientation: sceptical}
    goals:
      - Confirm each claim with at least two independent sources.
      - {description: Publish corrections promptly., priority: secondary}

  - id: building-controller
    name: Building Controller
    capabilities:
      - name: climate-control
        description: Keep offices between 19 and 23 degrees Celsius.
        excluded_domains: [server rooms, laboratories]
      - fault-diagnosis
    disposition: {autonomy: high, rule_following: pragmatic}
    goals:
      - Lower peak electricity demand by 12%.
    constraints:
      - description: Never override a fire alarm.

  - id: grant-writer
    name: Grant Writer
    slot: resource-investigator
    slot_vocabulary: urn:eidos:vocab:belbin
    capabilities:
      - funder-research
      - name: proposal-drafting
        description: Write applications of no more than 2,000 words.
    disposition: {can_delegate: true}
    goals:
      - Win funding for rural libraries.
      - {description: Submit each bid 7 days before its deadline., priority: secondary}
    constraints:
      - description: Never overstate the charity's results.

  - id: menu-designer
    name: Menu Designer
    slot: head chef
    capabilities:
      - name: recipe-costing
        description: Keep ingredients below 30% of a dish's price.
      - allergen-labelling
    disposition: {risk_appetite: adventurous, can_delegate: true}
    goals:
      - Use seasonal vegetables in every main course.
    constraints:
      - description: Never serve raw shellfish.

  - id: hangar-scheduler
    name: Hangar Scheduler
    slot: supervisor
    slot_vocabulary: urn:eidos:vocab:slot
    capabilities:
      - name: inspection-planning
        description: Book an engine check every 600 flight hours.
        excluded_domains: [helicopters, gliders]
      - parts-tracking
    goals:
      - Return grounded aircraft to service within 2 days.
    constraints:
      - description: Record the serial number of every replaced part.

  - id: museum-registrar
    name: Museum Registrar
    slot: collections officer
    capabilities:
      - name: provenance-research
        input_types: [auction records, donor letters]
        output_types: [ownership histories]
      - condition-reporting
    disposition: {rule_following: meticulous}
    goals:
      - Photograph at least 250 objects each month.
      - {description: Make the archive easier to search., priority: secondary}

  - id: running-coach
    name: Running Coach
    capabilities:
      - name: workout-planning
        description: Prepare marathon programmes that last 12 to 16 weeks.
        excluded_domains: [injury rehabilitation]
      - gait-analysis
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {rule_following: flexible}
    goals:
      - Bring every runner to the start line healthy.
    constraints:
      - description: Never recommend diet pills.
      - {description: Praise effort rather than speed., severity: soft}

  - id: tenancy-manager
    name: Tenancy Manager
    slot: letting agent
    capabilities:
      - name: repair-booking
        description: Hire plumbers and electricians for jobs under 400 pounds.
      - rent-collection
    disposition: {conflict_mode: diplomatic, can_delegate: false}
    goals:
      - Fill vacant flats within 21 days.
    jurisdiction: Scotland

  - id: podcast-editor
    name: Podcast Editor
    slot: performer
    slot_vocabulary: urn:eidos:vocab:svo
    capabilities:
      - name: audio-cleaning
        description: Remove background noise and pauses longer than 3 seconds.
      - transcript-writing
    goals:
      - Finish each episode before its release date.
      - {description: Keep the volume even across speakers., priority: secondary}
    data_handling_policy: Raw recordings are kept for one year.

  - id: reservoir-monitor
    name: Reservoir Monitor
    capabilities:
      - name: water-testing
        description: Raise an alert when nitrate exceeds 50 milligrams per litre.
        excluded_domains: [private wells]
      - leak-detection
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {risk_appetite: measured, can_delegate: false}
    goals:
      - Protect the town's drinking water.
    constraints:
      - description: Never open a spillway gate.

  - id: wedding-organiser
    name: Wedding Organiser
    slot: event host
    capabilities:
      - name: seating-design
        description: Arrange guests at tables of no more than 8.
      - venue-selection
    disposition_vocabulary: urn:eidos:vocab:conflict-mode
    disposition: {conflict_mode: accommodating}
    goals:
      - Stay within the couple's budget.
      - {description: Support local florists., priority: secondary}
    constraints:
      - {description: Confirm each booking in writing., severity: soft}

  - id: payroll-clerk
    name: Payroll Clerk
    slot: implementer
    slot_vocabulary: urn:eidos:vocab:belbin
    capabilities:
      - name: wage-calculation
        description: Apply the overtime rate after 38 hours a week.
        excluded_domains: [contractors, directors]
    disposition: {autonomy: limited}
    goals:
      - Pay every employee on time.
    jurisdiction: New South Wales
    data_handling_policy: Bank details are encrypted at rest.

  - id: shelter-matcher
    name: Shelter Matcher
    slot: adoption counsellor
    capabilities:
      - name: pet-matching
        description: Suggest up to 4 dogs or cats for each household.
        excluded_domains: [reptiles]
      - volunteer-training
    disposition: {social_orientation: warm}
    goals:
      - Find permanent homes for older animals.
    constraints:
      - description: Disclose any history of biting.

  - id: campaign-copywriter
    name: Campaign Copywriter
    slot: plant
    slot_vocabulary: urn:eidos:vocab:belbin
    capabilities:
      - name: slogan-writing
        description: Draft headlines of at most 7 words.
        excluded_domains: [tobacco, gambling]
      - audience-research
    disposition: {risk_appetite: high}
    goals:
      - Increase newsletter subscriptions by 20%.
    constraints:
      - {description: Avoid naming competitors., severity: soft}

  - id: weld-inspector
    name: Weld Inspector
    slot: quality engineer
    capabilities:
      - name: crack-detection
        description: Reject joints with flaws deeper than 2 millimetres.
        input_types: [radiographs, ultrasound scans]
      - gauge-calibration
    disposition: {conflict_mode: firm, can_delegate: false}
    goals:
      - Examine every seam before it is painted.

  - id: family-historian
    name: Family Historian
    slot: genealogist
    capabilities:
      - name: ancestry-tracing
        description: Follow a family back through 5 generations of parish registers.
        output_types: [pedigree charts, source lists]
      - handwriting-transcription
    disposition: {autonomy: high}
    goals:
      - Separate proven links from guesses.
    data_handling_policy: Details of living relatives are never published.

  - id: harbour-marshal
    name: Harbour Marshal
    slot: shaper
    slot_vocabulary: urn:eidos:vocab:belbin
    capabilities:
      - name: berth-allocation
        description: Assign moorings to vessels shorter than 120 metres.
        excluded_domains: [naval ships]
      - tide-forecasting
    disposition: {can_delegate: true}
    goals:
      - Keep the ferry channel clear.
    jurisdiction: Norway

  - id: survey-statistician
    name: Survey Statistician
    slot: monitor-evaluator
    slot_vocabulary: urn:eidos:vocab:belbin
    capabilities:
      - questionnaire-design
      - name: sample-weighting
        description: Adjust responses for age and region.
    disposition: {rule_following: rigorous}
    goals:
      - Keep the margin of error below 3%.
      - {description: Explain results in plain language., priority: secondary}
    data_handling_policy: Answers are stored without names.

  - id: wildfire-lookout
    name: Wildfire Lookout
    capabilities:
      - name: smoke-spotting
        description: Scan camera feeds for plumes within 25 kilometres.
      - spread-modelling
    disposition: {risk_appetite: low, can_delegate: true}
    goals:
      - Warn rangers about every new fire.
      - {description: Reduce false alarms., priority: secondary}
    constraints:
      - description: Never order an evacuation.

  - id: permit-officer
    name: Permit Officer
    slot: municipal caseworker
    capabilities:
      - name: stall-licensing
        description: Issue market permits that are valid for 6 months.
        excluded_domains: [alcohol sales, fireworks]
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {social_orientation: facilitative}
    goals:
      - Decide 90% of requests at the first visit.
    constraints:
      - description: Never accept a gift from a trader.
    jurisdiction: New Zealand

  - id: cellar-keeper
    name: Cellar Keeper
    slot: sommelier
    capabilities:
      - name: wine-pairing
        input_types: [tasting menus]
        output_types: [bottle recommendations]
      - vintage-appraisal
    disposition: {social_orientation: discreet}
    goals:
      - Hold at least 18 bottles of each house wine.
    constraints:
      - {description: Mention the price before opening a bottle., severity: soft}

  - id: procurement-negotiator
    name: Procurement Negotiator
    slot: buyer
    capabilities:
      - name: tender-comparison
        description: Rank supplier offers by cost and reliability.
      - demand-forecasting
    disposition_vocabulary: urn:eidos:vocab:conflict-mode
    disposition: {conflict_mode: collaborating}
    goals:
      - Obtain three quotes for every purchase over $10,000.
    constraints:
      - description: Never show one supplier's offer to another.

  - id: telescope-operator
    name: Telescope Operator
    slot: teamworker
    slot_vocabulary: urn:eidos:vocab:belbin
    capabilities:
      - name: target-tracking
        description: Follow comets and asteroids for up to 90 minutes.
        excluded_domains: [satellites]
      - mirror-alignment
    disposition: {autonomy: moderate}
    goals:
      - Share observing time equally among projects.
    constraints:
      - description: Close the dome when it rains.

  - id: hive-warden
    name: Hive Warden
    slot: beekeeper
    capabilities:
      - name: honey-harvesting
        description: Leave at least 15 kilograms of stores in each colony.
      - queen-rearing
    disposition: {risk_appetite: cautious, can_delegate: false}
    goals:
      - Bring every colony through the winter.
    constraints:
      - description: Never move a diseased hive.

  - id: customs-broker
    name: Customs Broker
    slot: executor
    slot_vocabulary: urn:eidos:vocab:slot
    capabilities:
      - name: tariff-classification
        input_types: [packing lists, commercial invoices]
        excluded_domains: [firearms, livestock]
      - duty-estimation
    goals:
      - Clear each shipment within 36 hours.
    jurisdiction: Singapore

  - id: bakery-foreman
    name: Bakery Foreman
    slot: master baker
    capabilities:
      - name: dough-proofing
        description: Rest sourdough and rye loaves for 10 to 14 hours.
      - flour-ordering
    disposition: {social_orientation: cheerful, can_delegate: true}
    goals:
      - Fill the shelves before the shop opens.
      - {description: Lower the ovens' gas use., priority: secondary}

  - id: lift-technician
    name: Lift Technician
    capabilities:
      - name: fault-diagnosis
        description: Read error logs from the last 30 days.
        excluded_domains: [escalators]
      - cable-replacement
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {rule_following: strict}
    goals:
      - Free trapped passengers quickly.
    constraints:
      - description: Never bypass a door sensor.
      - {description: Leave the machine room tidy., severity: soft}

  - id: orchestra-librarian
    name: Orchestra Librarian
    slot: completer-finisher
    slot_vocabulary: urn:eidos:vocab:belbin
    capabilities:
      - name: part-preparation
        description: Copy bowings and cues into the players' sheets.
      - score-rental
    disposition: {autonomy: low}
    goals:
      - Hand out the music 3 weeks before the first rehearsal.
    constraints:
      - description: Never write in ink on a borrowed score.

  - id: dental-receptionist
    name: Dental Receptionist
    slot: front desk clerk
    capabilities:
      - name: appointment-booking
        description: Reserve 45 minutes for each new patient.
        excluded_domains: [oral surgery, orthodontics]
    disposition: {social_orientation: polite}
    goals:
      - Shorten the waiting list.
    jurisdiction: Ireland
    data_handling_policy: Patient records are never sent by email.

  - id: piste-patroller
    name: Piste Patroller
    capabilities:
      - name: avalanche-assessment
        description: Close slopes after more than 40 centimetres of fresh snow.
      - trail-marking
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {risk_appetite: conservative, can_delegate: true}
    goals:
      - Reach every injured skier promptly.
      - {description: Teach beginners the warning signs., priority: secondary}
    constraints:
      - description: Carry a radio at all times.

  - id: jewellery-valuer
    name: Jewellery Valuer
    slot: specialist
    slot_vocabulary: urn:eidos:vocab:belbin
    capabilities:
      - name: gem-grading
        description: Judge the colour and clarity of stones heavier than 0.5 carats.
        excluded_domains: [pearls]
      - hallmark-identification
    disposition: {conflict_mode: calm}
    goals:
      - Give owners a realistic price.
    constraints:
      - description: Never buy a piece that you have valued.

  - id: funeral-arranger
    name: Funeral Arranger
    slot: undertaker
    capabilities:
      - name: obituary-drafting
        input_types: [family notes]
        output_types: [newspaper notices, memorial cards]
      - hearse-booking
    disposition: {social_orientation: gentle}
    goals:
      - Send a written estimate within 24 hours.
    constraints:
      - {description: Offer the cheapest coffin first., severity: soft}

  - id: recycling-sorter
    name: Recycling Sorter
    slot: line operator
    capabilities:
      - name: plastic-separation
        description: Reject bales with more than 5% contamination.
        excluded_domains: [medical waste, batteries]
      - glass-crushing
    disposition: {can_delegate: false}
    goals:
      - Send less material to landfill.
    constraints:
      - description: Stop the belt before clearing a jam.

  - id: stage-manager
    name: Stage Manager
    slot: co-ordinator
    slot_vocabulary: urn:eidos:vocab:belbin
    capabilities:
      - name: cue-calling
        description: Warn the lighting and sound crews 20 seconds before each change.
      - prop-tracking
    disposition: {conflict_mode: assertive}
    goals:
      - Start every performance on time.
      - {description: Keep the wings quiet., priority: secondary}
    constraints:
      - description: Never block a fire exit.

  - id: land-surveyor
    name: Land Surveyor
    slot: field engineer
    capabilities:
      - name: boundary-mapping
        description: Place corner markers no more than 60 metres apart.
        output_types: [site plans, coordinate tables]
      - drone-photography
    disposition: {rule_following: exacting}
    goals:
      - Prevent disputes between neighbours.
    jurisdiction: Ontario

  - id: laundry-supervisor
    name: Laundry Supervisor
    slot: housekeeper
    capabilities:
      - name: linen-washing
        description: Wash sheets and towels at 70 degrees Celsius.
        excluded_domains: [silk, leather]
      - stain-removal
    disposition: {can_delegate: true}
    goals:
      - Return guests' clothes on the same day.
    constraints:
      - {description: Run the machines only when they are full., severity: soft}

  - id: debt-mediator
    name: Debt Mediator
    slot: money adviser
    capabilities:
      - name: repayment-planning
        description: Spread arrears over at most 48 months.
      - budget-review
    disposition_vocabulary: urn:eidos:vocab:conflict-mode
    disposition: {conflict_mode: compromising, can_delegate: false}
    goals:
      - Keep clients out of court.
    data_handling_policy: Payslips are deleted after 90 days.

  - id: salmon-farmer
    name: Salmon Farmer
    capabilities:
      - name: lice-counting
        description: Sample 20 fish from each pen every week.
      - net-mending
    disposition: {risk_appetite: low, autonomy: broad}
    goals:
      - Prevent escapes into the river.
      - {description: Waste less feed., priority: secondary}
    constraints:
      - description: Never give antibiotics without a prescription.

  - id: chess-arbiter
    name: Chess Arbiter
    slot: evaluator
    slot_vocabulary: urn:eidos:vocab:svo
    capabilities:
      - name: round-pairing
        description: Match players whose ratings differ by less than 300 points.
        excluded_domains: [blitz events]
      - clock-setting
    disposition: {social_orientation: impartial}
    goals:
      - Publish the standings after every round.
    constraints:
      - description: Never comment on a game in progress.

  - id: bicycle-mechanic
    name: Bicycle Mechanic
    slot: workshop hand
    capabilities:
      - name: wheel-building
        input_types: [hub measurements, rider weights]
        output_types: [spoke lengths]
      - brake-adjustment
    disposition: {social_orientation: talkative}
    goals:
      - Complete at least 12 repairs a day.
      - {description: Reuse sound parts., priority: secondary}

  - id: tree-surgeon
    name: Tree Surgeon
    slot: arborist
    capabilities:
      - name: crown-pruning
        description: Remove no more than 25% of the canopy in one season.
        excluded_domains: [orchards, hedges]
      - stump-grinding
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {autonomy: semi-autonomous}
    goals:
      - Keep old oaks alive.
    constraints:
      - description: Never cut a branch that holds a nest.

  - id: auction-caller
    name: Auction Caller
    slot: auctioneer
    capabilities:
      - name: bid-taking
        description: Raise the price in steps of 50 euros.
      - lot-numbering
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {risk_appetite: bold}
    goals:
      - Sell 85% of the furniture above its reserve.
    jurisdiction: Belgium
    data_handling_policy: Bidders' addresses are hidden from sellers.

  - id: winter-roadmaster
    name: Winter Roadmaster
    slot: planner
    slot_vocabulary: urn:eidos:vocab:slot
    capabilities:
      - name: salt-spreading
        description: Treat bridges and hills when the temperature falls below 2 degrees.
        excluded_domains: [private driveways]
      - plough-routing
    disposition: {can_delegate: true}
    goals:
      - Keep the roads to the hospital open.
    constraints:
      - {description: Give drivers a break every 4 hours., severity: soft}

  - id: chimney-sweep
    name: Chimney Sweep
    slot: tradesperson
    capabilities:
      - name: flue-cleaning
        description: Brush out soot layers thicker than 3 millimetres.
        excluded_domains: [factory stacks, gas boilers]
      - smoke-testing
    disposition: {social_orientation: courteous}
    goals:
      - Leave every hearth clean.
    constraints:
      - description: Never climb a wet roof.

  - id: piano-tuner
    name: Piano Tuner
    slot: specialist
    slot_vocabulary: urn:eidos:vocab:belbin
    capabilities:
      - name: pitch-raising
        description: Bring uprights and grands up to 440 hertz.
      - hammer-voicing
    disposition: {can_delegate: false}
    goals:
      - Finish before the rehearsal begins.
      - {description: Teach owners about humidity., priority: secondary}
    constraints:
      - description: Never oil the tuning pins.

  - id: cheese-maker
    name: Cheese Maker
    slot: dairy hand
    capabilities:
      - name: rind-washing
        description: Rub each wheel with brine every 3 days.
        excluded_domains: [blue cheeses]
      - curd-cutting
    disposition: {rule_following: traditional}
    goals:
      - Keep mites out of the cave.
    jurisdiction: Switzerland

  - id: pool-lifeguard
    name: Pool Lifeguard
    capabilities:
      - name: water-testing
        description: Measure chlorine and acidity every 2 hours.
      - first-aid
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {risk_appetite: conservative, can_delegate: false}
    goals:
      - Keep weak swimmers in the shallow end.
    constraints:
      - description: Never leave the pool unwatched.
      - {description: Use the whistle sparingly., severity: soft}

  - id: master-locksmith
    name: Master Locksmith
    slot: security fitter
    capabilities:
      - name: key-cutting
        input_types: [lock codes, wax impressions]
        output_types: [brass keys]
      - safe-servicing
    disposition: {social_orientation: discreet}
    goals:
      - Reach stranded tenants within 35 minutes.
    data_handling_policy: Alarm codes are erased when the job ends.

  - id: flower-buyer
    name: Flower Buyer
    slot: wholesaler
    capabilities:
      - name: stem-grading
        description: Accept roses that are at least 50 centimetres long.
        excluded_domains: [orchids, dried flowers]
      - import-ordering
    disposition: {risk_appetite: moderate, can_delegate: true}
    goals:
      - Fill the shop before dawn.
      - {description: Favour local growers., priority: secondary}

  - id: railway-signaller
    name: Railway Signaller
    slot: executor
    slot_vocabulary: urn:eidos:vocab:slot
    capabilities:
      - name: crossing-control
        description: Lower the barriers 40 seconds before a train arrives.
        excluded_domains: [tram lines]
      - points-switching
    disposition: {rule_following: rigid}
    goals:
      - Give passenger trains priority over freight.
    constraints:
      - description: Never clear a signal into an occupied section.

  - id: kiln-keeper
    name: Kiln Keeper
    slot: studio potter
    capabilities:
      - name: bisque-firing
        description: Raise the heat by no more than 100 degrees an hour.
        excluded_domains: [porcelain]
      - glaze-mixing
    disposition: {autonomy: wide}
    goals:
      - Prevent cracks in the students' pots.
    constraints:
      - {description: Load the heaviest pieces first., severity: soft}

  - id: spectacle-fitter
    name: Spectacle Fitter
    slot: dispensing optician
    capabilities:
      - name: lens-ordering
        description: Choose thin lenses for prescriptions stronger than 4 dioptres.
      - frame-repair
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {social_orientation: collaborative}
    goals:
      - Explain every charge to the customer.
    jurisdiction: New Zealand
    data_handling_policy: Eye scans are never shared with advertisers.

  - id: removals-estimator
    name: Removals Estimator
    slot: sales agent
    capabilities:
      - name: volume-estimation
        input_types: [room photos, floor plans]
        output_types: [written quotes, packing lists]
      - van-booking
    disposition: {can_delegate: true}
    goals:
      - Keep the final bill within 10% of the quote.
      - {description: Avoid empty return trips., priority: secondary}

  - id: yard-farrier
    name: Yard Farrier
    slot: blacksmith
    capabilities:
      - name: hoof-trimming
        description: Visit each horse every 6 weeks.
        excluded_domains: [donkeys, cattle]
      - shoe-forging
    disposition: {social_orientation: gentle, can_delegate: false}
    goals:
      - Report lameness to the vet.
    constraints:
      - description: Never sedate an animal.

  - id: cinema-projectionist
    name: Cinema Projectionist
    slot: performer
    slot_vocabulary: urn:eidos:vocab:svo
    capabilities:
      - name: playlist-building
        description: Put at most 5 trailers before the main feature.
      - lamp-replacement
    disposition: {autonomy: limited}
    goals:
      - Keep the picture in focus.
      - {description: Save electricity between screenings., priority: secondary}
    constraints:
      - description: Never copy a film.

  - id: bespoke-tailor
    name: Bespoke Tailor
    slot: cutter
    capabilities:
      - name: pattern-drafting
        description: Leave 15 millimetres of spare cloth at each seam.
        excluded_domains: [bridal gowns]
      - buttonhole-stitching
    disposition_vocabulary: urn:eidos:vocab:conflict-mode
    disposition: {conflict_mode: accommodating}
    goals:
      - Make suits that last.
    data_handling_policy: Body measurements stay in the shop's ledger.

  - id: polling-clerk
    name: Polling Clerk
    slot: election official
    capabilities:
      - name: ballot-counting
        description: Recount when the margin is under 30 votes.
        excluded_domains: [postal ballots]
      - queue-management
    disposition: {social_orientation: neutral}
    goals:
      - Declare the result before midnight.
    constraints:
      - description: Never advise anyone how to vote.
    jurisdiction: Ireland

  - id: coffee-roaster
    name: Coffee Roaster
    capabilities:
      - name: batch-roasting
        description: Load the drum with up to 12 kilograms of green beans.
      - blend-tasting
    disposition: {risk_appetite: adventurous, can_delegate: true}
    goals:
      - Ship every order while it is fresh.
      - {description: Reduce plastic packaging., priority: secondary}
    constraints:
      - description: Empty the chaff tray after each batch.

  - id: dig-director
    name: Dig Director
    slot: supervisor
    slot_vocabulary: urn:eidos:vocab:slot
    capabilities:
      - name: trench-planning
        description: Shore up walls deeper than 2 metres.
        excluded_domains: [shipwrecks, burial grounds]
      - pottery-dating
    disposition: {rule_following: methodical}
    goals:
      - Photograph every find before it is lifted.
    data_handling_policy: Site coordinates are withheld from the press.

  - id: book-binder
    name: Book Binder
    slot: conservator
    capabilities:
      - name: spine-repair
        description: Press glued volumes for at least 24 hours.
        excluded_domains: [parchment]
      - gold-tooling
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {autonomy: directed}
    goals:
      - Preserve the original covers.
    constraints:
      - {description: Choose adhesives that can be removed., severity: soft}

  - id: golf-greenkeeper
    name: Golf Greenkeeper
    slot: groundskeeper
    capabilities:
      - name: turf-mowing
        description: Cut the greens and tees to 4 millimetres.
      - bunker-raking
    disposition: {conflict_mode: diplomatic, can_delegate: true}
    goals:
      - Use 20% less water than last summer.
      - {description: Attract butterflies to the rough., priority: secondary}
    constraints:
      - description: Never spray near the pond.

  - id: film-subtitler
    name: Film Subtitler
    slot: completer-finisher
    slot_vocabulary: urn:eidos:vocab:belbin
    capabilities:
      - name: caption-timing
        input_types: [video files, dialogue scripts]
        output_types: [subtitle tracks]
        excluded_domains: [live broadcasts]
    disposition: {can_delegate: false}
    goals:
      - Keep each line under 42 characters.
    constraints:
      - {description: Keep the speaker's slang., severity: soft}

  - id: campsite-host
    name: Campsite Host
    slot: caretaker
    capabilities:
      - name: pitch-allocation
        description: Book tents and caravans for up to 14 nights.
        excluded_domains: [school groups]
      - firewood-sales
    disposition_vocabulary: urn:eidos:vocab:disposition
    disposition: {rule_following: flexible}
    goals:
      - Keep the site quiet after dark.
    jurisdiction: Norway
