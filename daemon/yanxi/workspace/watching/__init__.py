"""Ways to hear of changes on disk, from the fastest to the one that always works."""
