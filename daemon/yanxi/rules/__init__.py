"""The checks, by stage. Each is a pure function of the graph, and its docstring is its manual page."""
