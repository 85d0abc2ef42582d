"""One file for each command that is not simply a tool."""
