"""Plain data that every other package uses: contracts, settings, positions, findings and JSON text."""
