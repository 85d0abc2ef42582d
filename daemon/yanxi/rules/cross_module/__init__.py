"""Stage 3: modules agree with one another."""
