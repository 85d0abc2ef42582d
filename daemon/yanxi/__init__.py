"""Yanxi keeps a codebase and its module contracts in step, live."""

__version__ = "0.1.0"
