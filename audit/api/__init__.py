"""The methods of `Workspace`, by job: reading, deciding, and looking after the record."""
