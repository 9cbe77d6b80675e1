"""The views of many workspaces as Parquet in one folder: writing them, and querying them together."""
