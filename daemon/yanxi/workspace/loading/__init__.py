"""Reads a project's files into the database, and caches what was extracted from them."""
