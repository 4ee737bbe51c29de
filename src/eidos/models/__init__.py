"""Chat backends, and the local entailment and embedding models."""
