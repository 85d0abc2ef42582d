"""Reads each language: facts from its source, and where its imports lead."""
