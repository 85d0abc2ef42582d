"""Stage 4: the source keeps the promises and conventions made for it."""
