"""Mechanical fixes for findings, as new text for files. They know nothing of the protocol."""
