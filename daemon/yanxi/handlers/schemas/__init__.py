"""JSON Schema: validation, example values and compatibility. Pure logic, with no I/O."""
