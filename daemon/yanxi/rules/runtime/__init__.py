"""Stage 5: what running the handlers showed."""
