"""Words, dates and values; embeddings and entailment."""
