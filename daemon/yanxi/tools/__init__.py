"""The operations. Each is written once; its MCP tool, subcommand and editor command derive from it."""
