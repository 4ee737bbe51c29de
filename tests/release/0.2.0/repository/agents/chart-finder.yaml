name: chart-finder
description: Finds the chart for a place.
tools:
  allow: [read, search]
briefing: |
  Answer with the chart's number.
