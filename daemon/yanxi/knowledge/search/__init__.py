"""What is searched and how it is ranked. The index itself is kept by `workspace/searching/`."""
