"""Plain data: contracts, configuration, facts, positions and diagnostics."""
