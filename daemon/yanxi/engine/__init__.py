"""The incremental database. It knows nothing of files, languages or protocols."""
