"""One scan, from files to a published index: sources, store, provenance, checks."""
