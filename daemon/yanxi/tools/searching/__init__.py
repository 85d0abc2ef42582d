"""What the two search tools share."""
