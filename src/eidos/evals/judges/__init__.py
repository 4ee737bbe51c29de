"""The judges that come with Eidos. `eidos.evals.judging` has the protocol."""
