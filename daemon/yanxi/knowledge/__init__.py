"""What people and agents read about a project: cards, the map, reports, search passages and diagrams.

Everything here is computed from the database and does no I/O. `tools/` and `workspace/services/` use it.
"""
