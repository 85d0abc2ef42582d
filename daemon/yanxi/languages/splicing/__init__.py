"""After an edit, reads only the lines around it, and splices their facts into the old ones."""
