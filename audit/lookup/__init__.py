"""Questions put to a snapshot of the index."""
