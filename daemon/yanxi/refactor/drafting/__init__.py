"""Drafts a contract for a folder that has none, for `yanxi init`, adoption and the quick fix."""
