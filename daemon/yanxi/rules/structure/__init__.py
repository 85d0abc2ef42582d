"""Stage 1: each module has a valid contract, and source."""
