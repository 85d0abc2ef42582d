"""Stage 6: what has changed since the baseline, and whom that breaks."""
