"""Forgetting: which memories to retire, by importance and by use."""
