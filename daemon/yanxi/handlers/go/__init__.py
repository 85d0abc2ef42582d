"""Handler support for Go."""
