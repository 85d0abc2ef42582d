"""Languages that a project adds with a template."""
