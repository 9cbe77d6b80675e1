"""Puts the hook into a runtime's settings, and takes it out again."""
