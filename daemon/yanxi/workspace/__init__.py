"""One project on disk: watching its files, loading them into the database, and every write to it."""
