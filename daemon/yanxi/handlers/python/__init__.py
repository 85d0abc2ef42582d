"""Handler support for Python."""
