"""One project on disk: watching it, feeding the graph, and every write."""
