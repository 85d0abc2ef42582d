"""Test runs: calls a module's handlers in a child process, for `yanxi validate` and on save."""
