"""Stage 2: a contract agrees with its own module."""
