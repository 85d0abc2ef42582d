"""The daemon: its socket, its connections and the MCP server."""
