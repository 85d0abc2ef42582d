"""The `yanxi` command: thin clients, and the commands that the daemon runs for them."""
