"""Memory kept as Markdown."""
