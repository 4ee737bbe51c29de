constraints:
  - Never guess a depth.
