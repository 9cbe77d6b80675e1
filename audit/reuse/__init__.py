"""Lets a scan take over the last one's result for each memory that no change has touched."""
