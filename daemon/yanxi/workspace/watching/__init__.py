"""File watchers, from the fastest to the one that always works, and what is inferred from their events."""
