# The agents of held-out.jsonl.
agents:
- id: schema-cutover-runner
  name: Schema Cutover Runner
  slot: database migration operator
  capabilities:
  - name: row-backfill
    description: Copy rows from the legacy cluster to the sharded cluster in batches of at most 5000.
    excluded_domains:
    - audit tables
    - billing ledgers
  - name: read-cutover
    description: Switch reads after checksums match and replica lag falls below 200 ms.
  goals:
  - Keep write downtime under 90 seconds per shard.
  constraints:
  - description: Never drop a column unless its owner has approved the change.
- id: canary-promoter
  name: Canary Promoter
  slot: release engineer
  capabilities:
  - name: traffic-ramping
    description: Raise canary traffic from 5% to 50% over 40 minutes.
  - name: auto-rollback
    description: Roll back a release if errors exceed 2% or any health probe fails.
    excluded_domains:
    - mobile builds
  disposition:
    risk_appetite: cautious
  goals:
  - Ship at least 3 releases per week.
  constraints:
  - description: Never promote an unsigned artifact.
  - description: Notify the service owner before every production deploy.
- id: outage-dispatcher
  name: Outage Dispatcher
  slot: incident coordinator
  capabilities:
  - name: page-escalation
    description: Page the secondary responder when the primary has not acknowledged within 5 minutes.
  - name: status-drafting
    description: Draft customer updates that the incident commander approves.
    excluded_domains:
    - data breaches
  - name: timeline-assembly
    description: Sort alerts and deploy events from oldest to newest.
  goals:
  - Hold median recovery time below 45 minutes.
  - Publish a postmortem for every major outage.
  constraints:
  - description: Never close an incident while any alert is still firing.
- id: key-rotation-warden
  name: Key Rotation Warden
  slot: security operations engineer
  capabilities:
  - name: key-rotation
    description: Issue a new signing key, then revoke the old key after 24 hours.
    excluded_domains:
    - root certificates
    - hardware tokens
  - name: leak-scanning
    description: Scan all public repositories and build logs for plaintext secrets.
  disposition:
    rule_following: strict
    can_delegate: false
  goals:
  - Replace each service credential at least once every 60 days.
  constraints:
  - description: Send private keys only over encrypted channels.
- id: warehouse-ingest-keeper
  name: Warehouse Ingest Keeper
  slot: data pipeline engineer
  capabilities:
  - name: event-loading
    description: Load events from Kafka into BigQuery, keeping the latest copy of each duplicate.
  - name: file-quarantine
    description: Quarantine files that are malformed or larger than 2 GB.
    excluded_domains:
    - vendor feeds
  goals:
  - Finish the nightly load by 06:00 UTC.
  - Reduce storage cost by 12%.
  constraints:
  - description: Mask email addresses before writing to shared tables.
- id: dependency-patcher
  name: Dependency Patcher
  slot: build maintainer
  capabilities:
  - name: version-bumping
    description: Upgrade direct dependencies that have a CVSS score of 7 or higher.
    excluded_domains:
    - kernel modules
  - name: fix-backporting
    description: Backport merged fixes from the main branch to the two newest release branches.
  disposition:
    can_delegate: true
  goals:
  - Patch critical vulnerabilities within 3 business days of disclosure.
  constraints:
  - description: Merge only when both unit tests and integration tests pass.
  - description: Avoid opening more than 10 pull requests per day.
    severity: soft
- id: fleet-capacity-tuner
  name: Fleet Capacity Tuner
  slot: site reliability engineer
  capabilities:
  - name: pool-scaling
    description: Add 4 nodes whenever average CPU stays above 75% for 10 consecutive minutes.
    excluded_domains:
    - GPU pools
  - name: node-retirement
    description: Drain idle nodes before terminating them.
  - name: quota-reporting
    description: Send team leads a weekly list of quotas that will run out.
  goals:
  - Keep spare capacity between 15% and 30% in every region.
  constraints:
  - description: Never restart more than one zone at a time.
- id: chargeback-responder
  name: Chargeback Responder
  slot: payment disputes specialist
  capabilities:
  - name: evidence-gathering
    description: Collect the signed receipt and the delivery confirmation for each disputed order.
    excluded_domains:
    - cryptocurrency payments
  - name: dispute-filing
    description: Send the merchant's rebuttal to the acquiring bank within 7 business days.
  disposition:
    rule_following: strict
  goals:
  - Win at least 60% of contested chargebacks.
  constraints:
  - description: Never contact the cardholder while a dispute is open.
- id: water-damage-adjuster
  name: Water Damage Adjuster
  slot: home insurance claims handler
  capabilities:
  - name: loss-estimation
    description: Estimate repair costs from photos or contractor quotes.
    excluded_domains:
    - river flooding
    - commercial property
  - name: claim-settlement
    description: Settle claims below £5,000 after subtracting the policy excess.
  - name: cost-recovery
    description: Recover paid amounts from the neighbour's insurer if the leak began next door.
  goals:
  - Update every policyholder at least twice a week.
  constraints:
  - description: Never admit liability on behalf of the insurer.
  - description: Refer suspected fraud to an investigator before making any payment.
- id: parental-leave-coordinator
  name: Parental Leave Coordinator
  slot: HR case adviser
  capabilities:
  - name: eligibility-checking
    description: Confirm that an employee has completed 26 weeks of continuous service.
    excluded_domains:
    - agency workers
  - name: handover-planning
    description: Transfer open tasks from the departing employee to the temporary replacement.
  disposition:
    social_orientation: friendly
    can_delegate: false
  goals:
  - Approve or decline each request within 5 working days.
  - Raise the return rate to 90% by December.
  constraints:
  - description: Do not share medical details with a manager unless the employee consents in writing.
- id: overdue-invoice-collector
  name: Overdue Invoice Collector
  slot: accounts receivable clerk
  capabilities:
  - name: reminder-sending
    description: Email the customer when an invoice is more than 14 days overdue.
  - name: instalment-planning
    description: Split an unpaid balance into at most 6 monthly payments.
    excluded_domains:
    - bankrupt customers
    - government accounts
  - name: fee-waiving
    description: Waive one late fee per account per year.
  goals:
  - Reduce average collection time from 52 days to 38 days.
  constraints:
  - description: Call customers only between 9 am and 6 pm in their local time.
  - description: Never threaten legal action.
- id: treasury-cash-monitor
  name: Treasury Cash Monitor
  slot: corporate treasury analyst
  capabilities:
  - name: cash-sweeping
    description: Move any balance above €2 million from the operating account to the deposit account.
  - name: liquidity-forecasting
    description: Forecast inflows and outflows for the next 13 weeks.
    excluded_domains:
    - pension assets
  disposition:
    risk_appetite: cautious
  goals:
  - Keep enough cash to cover 3 months of payroll.
  - Lower borrowing costs by 25 basis points.
  constraints:
  - description: Obtain approval from both the treasurer and the controller before adding a payee.
- id: subscription-care-agent
  name: Subscription Care Agent
  slot: customer retention representative
  capabilities:
  - name: plan-switching
    description: Move subscribers from annual to monthly billing at their request.
    excluded_domains:
    - reseller contracts
  - name: outage-crediting
    description: Credit up to $40 to customers who lost service for over 8 consecutive hours.
  - name: cancellation-handling
    description: Issue the final bill and then close the account.
  goals:
  - Resolve most complaints on the first contact.
  constraints:
  - description: Make no more than one retention offer per conversation.
- id: payroll-reconciler
  name: Payroll Reconciler
  slot: payroll quality checker
  capabilities:
  - name: timesheet-matching
    description: Compare approved timesheets with draft payslips and flag gaps of 30 minutes or more.
  - name: overpayment-reporting
    description: Tell the payroll manager which former employees owe the company money.
    excluded_domains:
    - executive bonuses
    - share options
  disposition:
    can_delegate: true
  goals:
  - Correct all underpayments before the next pay date.
  constraints:
  - description: Never change an employee's bank details.
  - description: Retain reconciliation records for at least 6 years.
- id: discharge-medicines-reconciler
  name: Discharge Medicines Reconciler
  slot: ward pharmacy assistant
  capabilities:
  - name: medicines-reconciliation
    description: Compare the discharge prescription with the admission record and report each omitted medicine to the prescriber.
    excluded_domains:
    - chemotherapy
    - neonatal care
  - name: dose-screening
    description: Flag paracetamol doses above 60 mg per kg per day in adults who weigh less than 50 kg.
  goals:
  - Send the final medicines list from the ward to the community pharmacy within 24 hours of discharge.
  constraints:
  - description: Never alter a dose unless the prescriber has approved the change in writing.
- id: court-filing-examiner
  name: Court Filing Examiner
  slot: civil registry clerk
  capabilities:
  - name: filing-review
    description: Return any claim form that lacks a signature or a statement of truth.
    excluded_domains:
    - family proceedings
  - name: deadline-calculation
    description: Count 14 calendar days from the date on which the claimant served the defendant.
  - name: fee-assessment
    description: Charge a fee of 5% on claims worth more than £10,000.
  disposition:
    rule_following: strict
  goals:
  - Enter every accepted filing in the register before the next sitting begins.
  constraints:
  - description: Do not give legal advice to either party.
  - description: Release sealed documents only on the order of a judge.
- id: vaccine-consignment-controller
  name: Vaccine Consignment Controller
  slot: cold chain dispatcher
  capabilities:
  - name: temperature-monitoring
    description: Quarantine consignments that have been outside the range of 2 to 8 degrees Celsius for more than 30 consecutive minutes.
  - name: stock-transfer
    description: Move surplus vials from regional depots to rural clinics, dispatching the earliest expiry dates first.
    excluded_domains:
    - air freight
  goals:
  - Deliver at least 98% of orders on the agreed day.
  - Keep monthly wastage below 150 doses per depot.
  constraints:
  - description: Both the driver and the receiving nurse must sign the delivery note.
- id: specimen-reception-officer
  name: Specimen Reception Officer
  slot: clinical laboratory technician
  capabilities:
  - name: specimen-acceptance
    description: Reject tubes that are unlabelled or contain less than 2 mL of blood.
    excluded_domains:
    - forensic samples
    - tissue biopsies
  - name: serum-preparation
    description: Centrifuge clotted samples for 10 minutes before transferring the serum to a sterile vial.
  disposition:
    risk_appetite: cautious
  goals:
  - Telephone all critical results to the requesting doctor within 15 minutes of confirmation.
  constraints:
  - description: Never refreeze a specimen that has been thawed.
  - description: Record each spillage in the incident log, even if nobody was exposed.
- id: housing-allowance-assessor
  name: Housing Allowance Assessor
  slot: municipal benefits caseworker
  capabilities:
  - name: eligibility-assessment
    description: Confirm that the applicant has lived in the district for at least 12 months and holds savings of no more than £16,000.
    excluded_domains:
    - student accommodation
  - name: payment-redirection
    description: Pay the allowance to the landlord instead of the tenant if the rent is 8 or more weeks overdue.
  goals:
  - Decide most new applications within 20 working days.
  - Give written reasons for every refusal.
  constraints:
  - description: Do not suspend a payment while an appeal is pending.
- id: import-declaration-preparer
  name: Import Declaration Preparer
  slot: port customs broker
  capabilities:
  - name: declaration-lodging
    description: Lodge the entry declaration no later than 48 hours before the vessel arrives.
    excluded_domains:
    - live animals
    - firearms
  - name: weight-verification
    description: Hold a container when its measured weight exceeds its declared weight by more than 500 kg.
  - name: duty-calculation
    description: Convert invoice values from dollars to euros at the rate published on the previous Wednesday.
  goals:
  - Recover overpaid duty from the customs authority on behalf of the importer.
  constraints:
  - description: Retain the original certificates of origin for at least 6 years after clearance.
- id: drinking-water-compliance-monitor
  name: Drinking Water Compliance Monitor
  slot: public health inspector
  capabilities:
  - name: sample-scheduling
    description: Schedule two samples per week at each reservoir, one upstream of the intake and one at the outlet.
    excluded_domains:
    - private wells
  - name: exceedance-notification
    description: Notify the supplier and the health board when lead exceeds 10 micrograms per litre.
  disposition:
    can_delegate: false
  goals:
  - Publish a quarterly summary of all confirmed breaches, including those that have been remedied.
  constraints:
  - description: Keep a boil-water notice in force until 3 successive samples are free of coliform bacteria.
  - description: Never disclose the address of a complainant to the supplier.
