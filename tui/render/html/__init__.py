"""Pages that stand alone: no script, no request, and stored text only ever as text."""
