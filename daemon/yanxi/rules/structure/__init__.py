"""Stage 1: each module has a sound contract and source."""
