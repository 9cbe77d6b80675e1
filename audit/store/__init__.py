"""The state folder: a rebuildable index and an irreplaceable record."""
