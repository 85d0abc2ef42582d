"""The incremental database, which knows nothing of source code."""
