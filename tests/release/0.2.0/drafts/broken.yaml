name: Broken
capabilities: [{name: mooring, quality_hint: 90}]
