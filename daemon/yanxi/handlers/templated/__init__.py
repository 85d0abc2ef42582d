"""Handler support for the languages that a project adds with a template."""
