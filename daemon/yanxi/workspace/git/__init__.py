"""Reads a project's git repository."""
