"""What one source file says on its own, in terms that every language shares, and how that is built."""
