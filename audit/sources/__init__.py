"""One reader per format: files in, turns and memories out."""
