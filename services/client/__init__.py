"""The HTTP client, following a command, and the MCP server."""
