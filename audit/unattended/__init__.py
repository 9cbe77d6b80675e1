"""Runs that nobody watches: what is new, the alerts, and the loop of `watch`."""
