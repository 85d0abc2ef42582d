"""Stage 5: running handlers."""
