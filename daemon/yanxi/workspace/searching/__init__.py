"""The search index on disk, and the child processes that fill it."""
