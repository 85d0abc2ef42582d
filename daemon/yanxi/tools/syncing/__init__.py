"""Brings contracts in line with the source, for `module_sync`, `yanxi sync` and the editor."""
