"""The write-time hook. It starts at every tool call, so it uses the standard library only, and little of that."""
