"""The audit as an MCP server. Only `server.py` needs the SDK, which is an extra."""
