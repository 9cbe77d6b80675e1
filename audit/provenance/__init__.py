"""Links from each memory down to its evidence."""
