# The profiles and their descriptors are model-written.
cases:
  - name: pharmacy-assistant
    agent: pharmacy-assistant.yaml
    original_file: pharmacy-assistant.md
    format: [markdown, prose]
  - name: code-reviewer
    agent: code-reviewer.yaml
    original_file: code-reviewer.md
    format: [markdown, prose]
  - name: travel-desk
    agent: travel-desk.yaml
    original_file: travel-desk.md
    format: [markdown, prose]
  - name: translator
    agent: translator.yaml
    original_file: translator.md
    format: [markdown, prose]
  - name: claims-handler
    agent: claims-handler.yaml
    original_file: claims-handler.md
    format: [markdown, prose]
  - name: maths-tutor
    agent: maths-tutor.yaml
    original_file: maths-tutor.md
    format: [markdown, prose]
  - name: on-call-helper
    agent: on-call-helper.yaml
    original_file: on-call-helper.md
    format: [markdown, prose]
  - name: archivist
    agent: archivist.yaml
    original_file: archivist.md
    format: [markdown, prose]
  - name: lab-scheduler
    agent: lab-scheduler.yaml
    original_file: lab-scheduler.md
    format: [markdown, prose]
  - name: lease-reader
    agent: lease-reader.yaml
    original_file: lease-reader.md
    format: [markdown, prose]
  - name: menu-planner
    agent: menu-planner.yaml
    original_file: menu-planner.md
    format: [markdown, prose]
  - name: invoice-auditor
    agent: invoice-auditor.yaml
    original_file: invoice-auditor.md
    format: [markdown, prose]
  - name: garden-adviser
    agent: garden-adviser.yaml
    original_file: garden-adviser.md
    format: [markdown, prose]
  - name: fact-checker
    agent: fact-checker.yaml
    original_file: fact-checker.md
    format: [markdown, prose]
  - name: freight-dispatcher
    agent: freight-dispatcher.yaml
    original_file: freight-dispatcher.md
    format: [markdown, prose]
  - name: museum-guide
    agent: museum-guide.yaml
    original_file: museum-guide.md
    format: [markdown, prose]
