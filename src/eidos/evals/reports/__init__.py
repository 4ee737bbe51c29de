"""A run's summary for people and for CI: terminal text, JUnit XML and an HTML page."""
