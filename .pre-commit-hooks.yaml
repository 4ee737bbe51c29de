# Both hooks read the repository's settings, since one changed file can affect every agent.
- id: eidos-check
  name: eidos check
  description: Report the problems of every agent, skill and rule file.
  entry: eidos check
  language: python
  pass_filenames: false
  always_run: true
- id: eidos-build
  name: eidos build --check
  description: Fail if a host's agent file differs from its descriptor.
  entry: eidos build --check
  language: python
  pass_filenames: false
  always_run: true
