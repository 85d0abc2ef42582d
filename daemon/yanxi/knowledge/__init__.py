"""What people and agents read about a project, as pure functions of the graph."""
