"""The models that run in this process: entailment, embeddings and stems."""
