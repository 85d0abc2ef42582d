"""The checks, by stage. Each is a pure function of the database, and its docstring is its manual page."""
