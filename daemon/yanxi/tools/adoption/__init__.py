"""Turns an existing repository into a project: finds its modules and drafts their contracts."""
