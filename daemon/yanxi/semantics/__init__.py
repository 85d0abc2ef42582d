"""Modules, symbols and references, resolved through imports and kept up to date incrementally."""
